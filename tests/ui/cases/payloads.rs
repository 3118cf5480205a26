//! The rules that only concern Rust.

use fsm_runtime::fsm;

fsm! {
    Boss for u32 {
        initial: Calm,
        endless: true,
        signals: [Hit { damage: u32 }, Heal(u32), Heal],
        data: u32 = |cx| 1,
        states: [
            { name: Calm, on_tick: |cx, extra| {}, on_enter: { raise: Hit }, transitions: [
                { on: Hit, when: |_, damage, kind| true, to: Angry },
                { on: Heal, to: Angry },
            ] },
            { name: Angry, transitions: [{ after: 1, to: Calm }] },
        ],
    }
}

fsm! {
    Grudge for () {
        initial: Angry,
        endless: true,
        signals: [Hit(u32)],
        states: [
            { name: Angry, data: u32 = |_, damage| *damage, transitions: [{ on: Hit, to: Angry }] },
        ],
    }
}

fsm! {
    Swapped for () {
        initial: Calm,
        signals: [Hit { from: u32, damage: u32 }],
        states: [
            { name: Calm, transitions: [{ on: Hit, when: |_, damage| *damage > 5, to: Down }] },
            { name: Down, final: true },
        ],
    }
}

fsm! {
    Patient for () {
        initial: Busy,
        signals: [Say { volume: u8, text: String }, Heal(u32)],
        states: [
            { name: Busy, defer: [Say, Heal], transitions: [{ after: 1, to: Idle }] },
            { name: Idle, transitions: [{ on: Say, to: Down }, { on: Heal, to: Down }] },
            { name: Down, final: true },
        ],
    }
}

fn main() {}
