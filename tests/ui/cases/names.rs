//! One build reports every mistake, and the machine can still be used.

use fsm_runtime::fsm;

fsm! {
    Guard for u32 {
        initial: Idel,
        states: [
            { name: Idle, on_entr: |_| {}, transitions: [
                { on: See, to: Alret },
                { on: Hear },
                { condition: "manual", to: Alert },
            ] },
            { name: Alert, final: "no", transitions: [
                { after: -1, to: Idle },
                { when: { chance: 1.5 }, to: Idle },
                { when: { in: Ded }, to: Dead },
            ] },
            { name: Alert },
            { name: Dead, final: true },
        ],
    }
}

fsm! { Unstarted for () { states: [{ name: End, final: true }] } }

fsm! {
    Clash for () {
        initial: "turn_on",
        states: [
            { name: "turn_on", transitions: [{ after: 1, to: "Turn On" }] },
            { name: "Turn On", final: true },
        ],
    }
}

fn main() {
    let mut guard = Guard::start(&mut 0);
    guard.emit(GuardSignal::See, &mut 0);
    assert!(guard.is_in(GuardState::Alert));
}
