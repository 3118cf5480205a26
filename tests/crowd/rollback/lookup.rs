//! Names, entities and handles mean what they meant at the checkpoint.

use fastrand::Rng;
use fsm_runtime::{Error, Orphans};

use super::{
    Census, Checkpoint, LOADED_FLAT, LOADED_NESTED, NESTED, Runtime, TEMPLATES, census, crowd,
    flat, runtime, tick,
};
use crate::parse;

/// Goes back over a change, and then forward over it.
fn assert_undone(runtime: &mut Runtime, change: impl FnOnce(&mut Runtime)) {
    let before = (runtime.checkpoint().unwrap(), census(runtime));
    change(runtime);
    let after = (runtime.checkpoint().unwrap(), census(runtime));
    assert_ne!(before.1, after.1);
    for (checkpoint, expected) in [&before, &after, &before] {
        runtime.roll_back(checkpoint);
        assert_eq!(&census(runtime), expected);
    }
}

#[test]
fn machines_that_started_since_are_gone_and_their_names_are_free() {
    for uses in TEMPLATES {
        let mut runtime = crowd(100, &TEMPLATES);
        let start = |runtime: &mut Runtime| {
            runtime.init("boss", uses, &mut ()).unwrap();
            runtime.init_as(7, "legs", uses, &mut ()).unwrap();
            runtime.init_as(500, "ai", uses, &mut ()).unwrap();
        };
        assert_undone(&mut runtime, start);
        assert!(!runtime.contains("boss") && !runtime.contains((7, "legs")));
        assert_eq!([7, 500].map(|entity| runtime.machines_on(&entity).count()), [1, 0]);
        start(&mut runtime);
    }
}

#[test]
fn machines_that_ended_since_are_back_under_their_names_and_handles() {
    let mut runtime = crowd(100, &TEMPLATES);
    let door = "{ initial: a, states: [{ name: a, transitions: [{ after: 1, to: b }] }, { name: b, final: true }] }";
    runtime.set_template("test:fsm door", parse(door)).unwrap();
    let door = runtime.init("door", "test:fsm door", &mut ()).unwrap();
    assert_undone(&mut runtime, |runtime| {
        tick(runtime, 1);
        runtime.cancel((1, "ai"), &mut ()).unwrap();
        runtime.remove_entity(&2);
        assert_eq!(runtime.len(), 98);
    });
    assert!(runtime.contains(door));
    assert!(runtime.init("door", LOADED_FLAT, &mut ()).is_err());
    tick(&mut runtime, 1);
    assert!(!runtime.contains("door"));
}

#[test]
fn a_slot_and_the_place_of_a_name_that_were_taken_over_are_given_back() {
    for uses in TEMPLATES {
        let mut runtime = runtime();
        runtime.init_as(1, "old", uses, &mut ()).unwrap();
        assert_undone(&mut runtime, |runtime| {
            runtime.remove_entity(&1);
            runtime.init_as(2, "new", uses, &mut ()).unwrap();
        });
        let asked = [(1, "old"), (1, "new"), (2, "old"), (2, "new")];
        assert_eq!(asked.map(|target| runtime.contains(target)), [true, false, false, false]);
    }
}

#[test]
fn pools_that_were_made_since_are_gone() {
    let mut runtime = runtime();
    assert_undone(&mut runtime, |runtime| {
        for uses in TEMPLATES {
            runtime.init(uses, uses, &mut ()).unwrap();
        }
    });
    let mut twin = super::runtime();
    for runtime in [&mut runtime, &mut twin] {
        for uses in TEMPLATES.into_iter().rev() {
            runtime.init(uses, uses, &mut ()).unwrap();
        }
    }
    assert_eq!(census(&runtime), census(&twin));
}

#[test]
fn a_pool_that_was_dropped_is_back_in_place_of_its_successor() {
    for successor in TEMPLATES.into_iter().filter(|&uses| uses != LOADED_FLAT) {
        let mut runtime = crowd(1, &[LOADED_FLAT]);
        assert_undone(&mut runtime, |runtime| {
            runtime.remove_template(LOADED_FLAT).unwrap();
            runtime.remove_entity(&0);
            runtime.init_as(0, "ai", successor, &mut ()).unwrap();
        });
        assert_eq!(runtime.machine((0, "ai")).unwrap().template(), LOADED_FLAT);
        runtime.init("another", LOADED_FLAT, &mut ()).unwrap();
    }
}

#[test]
fn a_hot_reload_is_undone_for_old_machines_and_for_new_ones() {
    let (mut runtime, mut twin) = (crowd(100, &TEMPLATES), crowd(100, &TEMPLATES));
    assert_undone(&mut runtime, |runtime| {
        runtime.remove_entity(&3);
        runtime.reload_template(LOADED_FLAT, parse(NESTED), Orphans::Restart, &mut ()).unwrap();
        runtime.reload_template(LOADED_NESTED, flat(9), Orphans::Restart, &mut ()).unwrap();
        tick(runtime, 3);
    });
    for runtime in [&mut runtime, &mut twin] {
        for uses in TEMPLATES {
            runtime.init(uses, uses, &mut ()).unwrap();
        }
        tick(runtime, 20);
    }
    assert_eq!(census(&runtime), census(&twin));
}

#[test]
fn restoring_a_snapshot_is_undone() {
    let mut other = crowd(200, &[LOADED_NESTED, LOADED_FLAT]);
    other.remove_entity(&50);
    let snapshot = other.snapshot().unwrap();
    assert_undone(&mut crowd(100, &TEMPLATES), |runtime| runtime.restore(&snapshot).unwrap());
}

const ENTITIES: u32 = 120;
const NAMES: [&str; 3] = ["ai", "legs", "arms"];

fn random_call(runtime: &mut Runtime, random: &mut Rng) -> Result<(), Error<u32>> {
    let (entity, name) = (random.u32(..ENTITIES), NAMES[random.usize(..3)]);
    let uses = TEMPLATES[random.usize(..4)];
    match random.u8(..16) {
        0..4 => _ = runtime.init_as(entity, name, uses, &mut ())?,
        4 => _ = runtime.init(name, uses, &mut ())?,
        5 => runtime.cancel(name, &mut ())?,
        6 | 7 => runtime.cancel((entity, name), &mut ())?,
        8 => _ = runtime.remove_entity(&entity),
        9 => _ = runtime.suspend_entity(&entity),
        10 => _ = runtime.resume_entity(&entity),
        11 => _ = runtime.set_template(LOADED_FLAT, flat(random.u32(1..9)))?,
        12 => _ = runtime.reload_template(LOADED_FLAT, parse(NESTED), Orphans::Cancel, &mut ())?,
        _ => tick(runtime, 1),
    }
    Ok(())
}

fn assert_no_ghosts(runtime: &Runtime) {
    let local = (0..ENTITIES).flat_map(|entity| NAMES.map(|name| runtime.contains((entity, name))));
    let found = local.chain(NAMES.map(|name| runtime.contains(name)));
    assert_eq!(found.filter(|&is_found| is_found).count(), runtime.len());
}

#[test]
fn two_runtimes_jump_at_random_between_each_others_checkpoints() {
    for seed in 0..2 {
        let random = &mut Rng::with_seed(seed);
        let mut runtimes = [crowd(ENTITIES, &TEMPLATES), runtime()];
        let mut saved: [(Checkpoint, Option<Census>); 4] = Default::default();
        for _ in 0..200 {
            let runtime = &mut runtimes[random.usize(..2)];
            (0..random.u8(..12)).for_each(|_| _ = random_call(runtime, random));
            match &mut saved[random.usize(..4)] {
                (checkpoint, Some(expected)) if random.bool() => {
                    runtime.roll_back(checkpoint);
                    assert_eq!(&census(runtime), expected, "with the seed {seed}");
                    assert_no_ghosts(runtime);
                }
                (checkpoint, expected) => {
                    runtime.checkpoint_into(checkpoint).unwrap();
                    *expected = Some(census(runtime));
                }
            }
        }
    }
}
