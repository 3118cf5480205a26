//! Generated code draws no lint in a strict crate. `cargo clippy` is the larger half of this test.

#![deny(warnings, clippy::pedantic, clippy::nursery)]
#![deny(unused, rust_2018_idioms, clippy::allow_attributes, clippy::missing_docs_in_private_items)]
#![forbid(missing_docs, missing_debug_implementations, unreachable_pub, unsafe_code, dead_code)]
#![forbid(unused_qualifications, unused_results, unused_lifetimes, single_use_lifetimes)]
#![forbid(trivial_casts, trivial_numeric_casts, unnameable_types, non_camel_case_types)]

use fsm_runtime::{Progress, fsm};

/// A public context.
#[derive(Debug)]
pub struct World<'a>(pub &'a mut u32);

/// A private one.
struct Secret(u32);

/// A delay.
const WAIT: u64 = 3;

fsm! {
    pub Everything<T> for World<'_> where T: Clone + Default {
        initial: Both,
        data: T,
        error: std::fmt::Error,
        signals: [Hit { damage: u32 }, Give(T)],
        on_cancel: |_| Err(std::fmt::Error),
        states: [
            { name: Both, parallel: true, data: f32, transitions: [
                { on: Pause, push: "1" },
                { condition: "done", to: "self" },
            ], states: [
                { name: Left, initial: A, states: [
                    { name: A, on_tick: |cx| { *cx.0 += 1; }, transitions: [
                        { on: Hit, when: |cx, damage| *damage > *cx.0, to: B },
                        { after: WAIT, when: { any: [{ chance: 0.5 }, { not: { in: C } }] }, to: B },
                        { on: Give, internal: true, action: |cx, gift| cx.fsm.data.clone_from(gift) },
                    ] },
                    { name: B, data: u32 = |cx| *cx.0, final: true },
                    { name: Memory, history: deep },
                ] },
                { name: Right, initial: C, states: [
                    { name: C, transitions: [
                        { becomes: |cx| *cx.0 > 1, to: D },
                        { every: |cx| *cx.0, internal: true, action: { raise: Pause } },
                    ] },
                    { name: D, final: true },
                ] },
            ] },
            { name: "1", transitions: [{ on: Back, pop: true }, { on: Again, to: Memory }] },
            { name: "self", final: true },
        ],
    }
}

fsm! {
    /// A public machine with a private context.
    #[fsm(machine(derive(serde::Serialize)))]
    pub Exposed for Secret {
        initial: A,
        states: [{ name: A, on_enter: |cx| cx.0 += 1, final: true }],
    }
}

fsm! {
    Private for () {
        initial: A,
        signals: [Unsent { unread: u8 }],
        states: [
            { name: A, data: u8, transitions: [{ on: Unsent, when: |_cx, _unread| true, to: B }, { on: Go, to: B }] },
            { name: B, data: u8, final: true },
        ],
    }
}

fsm! {
    pub Behaving<T> for World<'_> where T: Clone + Default {
        initial: A,
        endless: true,
        data: T,
        error: std::fmt::Error,
        commands: { "add"(u32): |cx, amount| *cx.0 += amount },
        inputs: { "count": |cx| *cx.0 },
        tasks: { "ask"(u32): |_, number| std::future::ready(*number) => |cx, answer| *cx.0 = answer },
        subtrees: [{ name: Rest, cooldown: |cx| *cx.0, do: { wait: WAIT } }],
        states: [
            { name: A, data: u8, behavior: { sequence: [
                { utility: [
                    { score: [|_| 0.5, { input: "count", curve: logistic, range: [10, -3], at: 1 }], do: { subtree: Rest } },
                    { weight: 0.123_456_7, do: "add 1" },
                ], among: 2, margin: 0.1 },
                { task: |_| async { 1 }, then: |cx, answer| *cx.0 = answer, on_interrupt: "add 2" },
                { task: "ask 3" },
                { task: |_| async {} },
                { parallel: [{ repeat: 2, do: |_| true }, { timeout: 100_000, do: |_| Progress::Running }], needs: 1 },
                { reactive: true, selector: [{ condition: { in: B } }, |_| Err::<(), _>(std::fmt::Error), { raise: Go }] },
                { plan: [{ gives: some, cost: 100_000, do: "add 1" }], facts: [{ name: some, when: |cx| *cx.0 > 0 }], goals: [some] },
            ] }, transitions: [{ condition: success, choose: [{ to: B, weight: 2 }, { to: C }] }] },
            { name: B, behavior: { condition: |_| true },
              transitions: [{ on: Go, choose: [{ to: A, score: "count" }, { internal: true, weight: 0.5 }] }] },
            { name: C, behavior: { until_fail: { invert: { condition: { chance: 0.5 } } } } },
        ],
    }
}

#[test]
fn the_machines_run() {
    let mut secret = Secret(0);
    assert_eq!((Exposed::start(&mut secret).state(), secret.0), (ExposedState::A, 1));
    assert!(Private::start(&mut ()).is_running());
    assert!(Everything::<u8>::start(&mut World(&mut 0)).is_ok());
    assert!(Behaving::<u8>::start(&mut World(&mut 0)).is_ok());
}

/// A private type of arguments.
#[derive(Clone, Copy)]
enum Size {
    /// The only one.
    Small = 1,
}

fsm_runtime::fsm_vocabulary! {
    /// A public vocabulary.
    pub Counting for World<'_> {
        entity: u32,
        error: std::fmt::Error,
        types: { Size: { "small": Size::Small }, Secret(u32): Secret },
        commands: {
            "grow"(Size, Secret): |cx, (size, by)| *cx.0 += *size as u32 * by.0,
            "fail"(Vec<String>): |_, _| Err::<(), _>(std::fmt::Error),
        },
        predicates: { "big": |cx| *cx.0 > 9 },
        inputs: { "count": |cx| *cx.0 },
    }
}

fsm_runtime::fsm_vocabulary! { Unused for Secret { commands: { "rest": |_| {} } } }

fsm! {
    pub Counter for World<'_> {
        vocabulary: Counting,
        initial: A,
        states: [{ name: A, on_enter: "grow small 2", transitions: [{ when: "big", to: B }] }, { name: B, final: true }],
    }
}
