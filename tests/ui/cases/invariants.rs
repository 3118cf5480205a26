//! A `never` that can hold stops the build, and the machine's types are still there.

use fsm_runtime::fsm;

const SWING: u32 = 20;

struct World {
    player_is_near: bool,
}

fsm! {
    Knight for World {
        initial: Alive,
        endless: true,
        never: [{ all: [{ in: Dead }, { in: Attacking }] }],
        states: [{ name: Alive, parallel: true, states: [
            { name: Body, initial: Well, states: [
                { name: Well, transitions: [{ on: Hit, to: Dead }] },
                { name: Dead, transitions: [{ after: 100, to: Well }] },
            ] },
            { name: Arms, initial: Resting, states: [
                { name: Resting, transitions: [{ on: Swing, when: { in: Well }, to: Attacking }] },
                { name: Attacking, transitions: [{ after: SWING, to: Resting }] },
            ] },
        ] }],
    }
}

fsm! {
    Hunter for World {
        initial: Hiding,
        endless: true,
        never: [{ in: Chasing }, { name: "never tires", in: Tired }, { in: Hiding, longer_than: 90 }],
        states: [
            { name: Hiding, transitions: [{ when: |cx| cx.player_is_near, to: Chasing }] },
            { name: Chasing, transitions: [{ after: SWING, to: Tired }] },
            { name: Tired, transitions: [{ after: 100, to: Hiding }] },
        ],
    }
}

fsm! {
    Confused for World {
        initial: End,
        never: [|cx| cx.player_is_near, { in: Edn }],
        states: [{ name: End, final: true }],
    }
}

fn main() {
    let mut world = World { player_is_near: false };
    Knight::start(&mut world).emit(KnightSignal::Hit, &mut world);
}
