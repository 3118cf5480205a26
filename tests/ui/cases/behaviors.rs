//! The rules of behaviors, and the Rust in them.

#![deny(deprecated)]

use std::rc::Rc;

use fsm_runtime::fsm;

struct World {
    name: String,
}

fsm! {
    Rules for World {
        initial: A,
        endless: true,
        subtrees: [{ name: Pace, sequence: [|_| true, { subtree: Pace }] }],
        states: [
            { name: A, behavior: { parallel: [
                { sequnce: [|_| true] },
                { selector: [] },
                { subtree: Pace },
                { subtree: Race },
                { utility: [{ score: { input: |_| 1.0, curve: logstic }, do: |_| true }] },
                { plan: [{ gives: fad, do: |_| true }], facts: [{ name: fed, when: |_| true }], goals: [fed] },
            ] }, transitions: [{ condition: success, choose: [{ to: A }, { to: Asleap }] }] },
            { name: Asleep, final: true },
        ],
    }
}

fsm! {
    Unreachable for World {
        initial: A,
        endless: true,
        states: [{ name: A, behavior: { parallel: [
            { selector: [{ wait: 2 }, |_| true] },
            { plan: [{ gives: fed, do: |_| true }], facts: [{ name: fed, when: |_| true }], goals: [{ not: fed }] },
        ] } }],
    }
}

fsm! {
    Unbound for World {
        initial: A,
        endless: true,
        inputs: { "hunger": |_| 1.0 },
        states: [{ name: A, behavior: { utility: [{ score: "hungr", do: { task: "hunt" } }] } }],
    }
}

fsm! {
    Types for World {
        initial: A,
        endless: true,
        states: [{ name: A, behavior: { sequence: [
            |cx| cx.name.len(),
            { utility: [{ score: |cx| cx.name.clone(), do: |_| true }] },
            { task: |_| 3 },
            { task: |_| async { 3_u8 } },
            { task: |_| std::future::ready(Rc::new(1)), then: |_, _| true },
        ] } }],
    }
}

fsm! {
    Borrowing for World {
        initial: A,
        endless: true,
        states: [{ name: A, behavior: { task: |cx| async { cx.name.is_empty() } } }],
    }
}

fn main() {}
