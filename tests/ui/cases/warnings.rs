//! Warnings are the compiler's own, so only `deny` makes this fail.

use fsm_runtime::fsm;

fsm! {
    Sloppy for () {
        initial: Both,
        states: [
            { name: Both, parallel: true, transitions: [
                { on: Stop, to: End },
                { on: Stop, to: Both },
                { after: 20s, to: End },
            ], states: [
                { name: Left, initial: A, transitions: [{ when: |_| true, internal: true, to: A }],
                  states: [{ name: A, on_enter: { raise: Stpo } }] },
                { name: Right, initial: B, states: [{ name: B }] },
            ] },
            { name: Lost, final: false, final: true },
            { name: End, final: true, on_tick: |_| {} },
        ],
    }
}

fsm! {
    Misspelt for () {
        initial: Calm,
        signals: [Heal(u32)],
        states: [{ name: Calm, transitions: [{ on: Hael, to: End }] }, { name: End, final: true }],
    }
}

fsm! {
    Windows for () {
        initial: Jab,
        signals: { Block: { force: int } },
        states: [
            { name: Jab, transitions: [
                { on: Punch, if: ticks >= 18 && ticks <= 12, to: End },
                { on: Kick, if: ticks >= 30, to: End },
                { after: 20, to: End },
            ] },
            { name: End, final: true },
        ],
    }
}

fsm! {
    Allowed for () {
        initial: End,
        allow: [unreachable-state],
        states: [{ name: End, final: true }, { name: Lost, final: true }],
    }
}

fsm! {
    #[deny(deprecated)]
    Strict for () { initial: End, states: [{ name: End, final: true }, { name: Lost, final: true }] }
}

fn main() {}
