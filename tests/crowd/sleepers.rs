//! A large crowd of which few are due on each tick.

use fsm_runtime::{Error, Runtime, State, fsm};

/// The entities, in the order in which they were served.
type Served = Vec<u32>;

const BLOCK: u32 = 1024;
const SIZE: u32 = 20 * BLOCK + 100;
const NAP: u64 = 300;
/// Its hook panics.
const CURSED: u32 = 5 * BLOCK + 1;

fsm! {
    Sleeper for Served {
        entity: u32,
        commands: { "note": |cx| {
            let entity = cx.fsm.entity().unwrap();
            cx.push(entity);
            assert_ne!(entity, CURSED);
        } },
        initial: Light,
        allow: [unreachable-state],
        states: [
            { name: Light, transitions: [{ after: NAP, to: Awake, action: "note" }] },
            { name: Deep, transitions: [{ after: NAP, to: Awake, action: "note" }] },
            { name: Dreaming, transitions: [{ after: NAP, to: Awake, action: "note" }] },
            { name: Awake, final: true },
        ],
    }
}

/// An entity's state, as an index, and the tick on which it wakes. All of one block wake at once, between blocks in which few do.
fn plan(entity: u32) -> (usize, u64) {
    let random = fsm_runtime::drive::derive_seed(7, entity.into());
    let tick = if entity / BLOCK == 11 { 40 } else { 1 + (random >> 8) % NAP };
    ((random % 3) as usize, tick)
}

#[test]
fn they_are_served_by_block_then_by_state_and_then_by_slot_even_past_a_panic() {
    let (mut runtime, mut served) = (Runtime::<Served, u32>::new(), Served::new());
    for entity in 0..SIZE {
        let (state, tick) = plan(entity);
        let sleeper = Sleeper::setup().in_states([(SleeperState::ALL[state], NAP - tick)]);
        runtime.init_as(entity, "ai", sleeper, &mut served).unwrap();
    }
    let mut failures = Vec::new();
    for _ in 0..NAP {
        failures.extend(runtime.tick(&mut served).err().into_iter().flatten());
    }

    let mut expected: Vec<_> = (0..SIZE).collect();
    expected.sort_by_key(|&entity| (plan(entity).1, entity / BLOCK, plan(entity).0));
    assert!(served == expected);
    let [failure] = &failures[..] else { panic!("{failures:?}") };
    assert!(matches!(failure.error, Error::Panicked(_)));
    assert_eq!((failure.machine.entity, failure.tick), (Some(CURSED), plan(CURSED).1));
    assert_eq!(runtime.len(), 0);
}
