//! Random play, against what the owners' own `on_enter` and `on_exit` say should be alive.

use std::collections::BTreeSet;

use super::Arena;

const SIGNALS: [&str; 10] = ["a", "a", "a", "b", "c", "rest", "reset", "alarm", "nap", "back"];

/// Gives all that was said.
fn play(seed: u64, is_compiled: bool) -> Vec<String> {
    let (mut arena, mut random) = (Arena::new(is_compiled), fastrand::Rng::with_seed(seed));
    arena.runtime.init_as(1, "boss", "test:fsm hive", &mut arena.world).unwrap();
    let mut said = Vec::new();
    for _ in 0..120 {
        match random.u8(..12) {
            0..=3 => said.extend(arena.tick()),
            4 if let Some((state, egg)) = random.choice(&arena.world.hatched).cloned() => {
                arena.world.hatched.remove(&(state.clone(), egg));
                let is_heard = ["legs", "arms"].contains(&&*state)
                    && arena.runtime.machine((1, "boss")).unwrap().is_in(&state);
                let expected = Vec::from_iter(is_heard.then(|| format!("1 {state}")));
                assert_eq!(arena.emit((egg, "egg"), "die"), expected, "seed {seed}");
            }
            5 => {
                let snapshot = arena.runtime.snapshot().unwrap();
                arena.runtime = super::changes::restored(&snapshot, is_compiled).runtime;
            }
            6 => {
                let (before, world) = (arena.runtime.checkpoint().unwrap(), arena.world.clone());
                arena.boss("reset");
                arena.runtime.roll_back(&before);
                arena.world = world;
            }
            _ => said.extend(arena.boss(SIGNALS[random.usize(..SIGNALS.len())])),
        }
        let eggs = arena.runtime.machines_of("test:fsm pet").filter_map(|it| it.entity().copied());
        let expected: BTreeSet<_> = arena.world.hatched.iter().map(|&(_, egg)| egg).collect();
        assert_eq!(eggs.collect::<BTreeSet<_>>(), expected, "seed {seed}");
    }
    said
}

#[test]
fn a_child_lives_exactly_as_long_as_the_visit_of_its_state() {
    for seed in 0..30 {
        assert_eq!(play(seed, true), play(seed, false), "seed {seed}");
    }
}
