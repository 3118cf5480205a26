//! What people write who come from another library, or who have not met a rule of this one.

use fsm_runtime::fsm;

fsm! {
    Door for () {
        initial: Shut,
        states: [
            { name: Shut, entry: |_| {}, transitions: [
                { event: Push, to: Open },
                { on: Kick, guard: |_| true, target: Open },
            ] },
            { name: Open, final: true },
        ],
    }
}

fsm! {
    Bell for () {
        initial: Still,
        states: [
            { name: Still, on_tick: |cx| cx.fsm.emit(BellSignal::Ring), transitions: [{ on: Ring, to: Rung }] },
            { name: Rung, final: true },
        ],
    }
}

fsm! {
    Nameless for Vec<u32> {
        initial: Done,
        states: [{ name: Done, final: true, on_enter: [
            |cx| { let id = cx.fsm.entity(); cx.extend(id) },
            |cx| cx.fsm.init_as(7, "bell", Bell::TEMPLATE),
            |cx| cx.fsm.emit((7, "bell"), "ring"),
        ] }],
    }
}

fsm! {
    Eager for () {
        initial: Done,
        states: [{ name: Done, final: true, on_enter: [async |_| {}, |_| async {}] }],
    }
}

fsm! {
    Matched for () {
        initial: Shut,
        states: [{ name: Shut, data: |_| 7, transitions: [{ on: Key, to: Open }] }, { name: Open, final: true }],
    }
}

fn main() {}
