//! The warnings that exploring finds. Only `deny` makes this fail.
#![deny(deprecated)]

use fsm_runtime::fsm;

fsm! {
    Stuck for () {
        initial: Room,
        states: [
            { name: Room, initial: Held, transitions: [{ on: Open, when: { in: Held }, to: Out }],
              states: [{ name: Held, transitions: [{ on: Drop, to: Lost }] }, { name: Lost }] },
            { name: Out, final: true },
        ],
    }
}

fsm! {
    Fuse for () {
        initial: Wet,
        states: [
            { name: Wet, transitions: [{ on: Light, to: Lit }] },
            { name: Lit, transitions: [{ when: { in: Wet }, to: Out }, { after: 80, to: Out }] },
            { name: Out, final: true },
        ],
    }
}

fsm! {
    Rally for () {
        initial: Ping,
        endless: true,
        states: [
            { name: Ping, transitions: [{ on: Hit, action: { raise: Hit }, to: Pong }] },
            { name: Pong, transitions: [{ on: Hit, action: { raise: Hit }, to: Ping }] },
        ],
    }
}

fsm! {
    Jittery for bool {
        initial: Patrol,
        endless: true,
        states: [
            { name: Patrol, transitions: [{ when: |near| **near, to: Chase }] },
            { name: Chase, transitions: [{ when: |near| **near, to: Patrol }] },
        ],
    }
}

fsm! {
    Clocks for () {
        initial: Both,
        endless: true,
        never: [{ all: [{ in: Tick }, { in: Tock }] }],
        states: [{ name: Both, parallel: true, states: [
            { name: Left, initial: Fast, states: [
                { name: Fast, transitions: [{ after: 1999993, to: Tick }] },
                { name: Tick, transitions: [{ after: 1, to: Fast }] },
            ] },
            { name: Right, initial: Slow, states: [
                { name: Slow, transitions: [{ after: 1999994, to: Tock }] },
                { name: Tock, transitions: [{ after: 1, to: Slow }] },
            ] },
        ] }],
    }
}

fsm! {
    Allowed for () {
        initial: On,
        endless: true,
        allow: [signal-loop],
        states: [{ name: On, transitions: [{ on: Again, action: { raise: Again }, to: On }] }],
    }
}

fn main() {}
