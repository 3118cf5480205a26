//! The policy rules are errors.

use fsm_runtime::fsm;

fsm! {
    Loop for () { initial: A, states: [{ name: A, transitions: [{ after: 1, to: A }] }] }
}

fsm! {
    Trap for () {
        initial: A,
        states: [
            { name: A, transitions: [{ on: Fall, to: Pit }, { on: Leave, to: End }] },
            { name: Pit, transitions: [{ after: 1, to: Pit }] },
            { name: End, final: true, transitions: [{ on: Again, to: A }] },
        ],
    }
}

fsm! {
    Endless for () {
        initial: A,
        endless: true,
        states: [{ name: A, transitions: [{ on: Go, to: Stuck }] }, { name: Stuck }],
    }
}

fsm! {
    Stunned for () {
        initial: Body,
        endless: true,
        states: [{ name: Body, parallel: true, states: [
            { name: Legs, initial: Walk, transitions: [{ on: Hit, to: Stun }],
              states: [{ name: Walk }, { name: Stun }] },
            { name: Arms },
        ] }],
    }
}

fn main() {}
