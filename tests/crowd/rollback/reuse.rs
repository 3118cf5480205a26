//! What can be done with a checkpoint, and what cannot be in one.

use fsm_runtime::{Error, fsm};

use super::{Census, Checkpoint, Runtime, TEMPLATES, census, crowd, runtime, tick};

/// A runtime in mid-game and its checkpoint.
fn mid_game() -> (Runtime, Checkpoint) {
    let mut runtime = crowd(100, &TEMPLATES);
    runtime.set_period(TEMPLATES[1], 3.try_into().unwrap());
    tick(&mut runtime, 4);
    runtime.suspend_entity(&5);
    runtime.remove_entity(&6);
    let checkpoint = runtime.checkpoint().unwrap();
    (runtime, checkpoint)
}

fn future(runtime: &mut Runtime) -> Census {
    runtime.resume_entity(&5);
    for uses in TEMPLATES {
        runtime.init(uses, uses, &mut ()).unwrap();
    }
    tick(runtime, 20);
    census(runtime)
}

#[test]
fn it_gives_the_same_future_time_after_time() {
    let (mut runtime, checkpoint) = mid_game();
    let expected = future(&mut runtime);
    for seed in 0..3 {
        runtime.set_seed(seed);
        runtime.roll_back(&checkpoint);
        assert_eq!((runtime.now(), checkpoint.now()), (4, 4));
        assert_eq!(future(&mut runtime), expected);
    }
}

#[test]
fn a_clone_outlives_its_original() {
    let (mut runtime, mut original) = mid_game();
    let mut clones = [original.clone(), crowd(300, &[TEMPLATES[3]]).checkpoint().unwrap()];
    clones[1].clone_from(&original);
    let expected = future(&mut runtime);
    runtime.checkpoint_into(&mut original).unwrap();
    for clone in &clones {
        runtime.roll_back(clone);
        assert_eq!(future(&mut runtime), expected);
    }
}

#[test]
fn another_runtime_carries_on_from_it() {
    let (mut first, checkpoint) = mid_game();
    let expected = future(&mut first);
    drop(first);
    for mut other in [runtime(), crowd(100, &TEMPLATES), crowd(300, &[TEMPLATES[3], TEMPLATES[0]])]
    {
        other.roll_back(&checkpoint);
        assert_eq!(future(&mut other), expected);
    }
}

#[test]
fn runtimes_that_made_as_many_changes_are_not_taken_for_each_other() {
    let [mut first, second] = [1, 2].map(|entity| {
        let mut runtime = runtime();
        runtime.init_as(entity, "ai", TEMPLATES[0], &mut ()).unwrap();
        runtime
    });
    first.roll_back(&second.checkpoint().unwrap());
    assert_eq!(census(&first), census(&second));
}

#[test]
fn the_default_one_empties_a_runtime() {
    let (mut runtime, _) = mid_game();
    runtime.roll_back(&Checkpoint::default());
    assert_eq!((runtime.len(), runtime.now(), runtime.contains((1, "ai"))), (0, 0, false));
}

#[derive(Default)]
struct Unique;

fsm! {
    Hoarder for () {
        initial: Keeping,
        endless: true,
        data: Unique,
        states: [{ name: Keeping, transitions: [{ after: 1, to: Keeping }] }],
    }
}

fsm! {
    Borrower for () {
        initial: Keeping,
        endless: true,
        states: [{ name: Keeping, data: Unique, transitions: [{ after: 1, to: Keeping }] }],
    }
}

#[test]
fn data_that_is_not_clone_is_refused_and_the_checkpoint_is_kept() {
    let (mut runtime, mut checkpoint) = mid_game();
    let before = census(&runtime);
    tick(&mut runtime, 1);
    runtime.init("hoarder", Hoarder::TEMPLATE, &mut ()).unwrap();
    let error = runtime.checkpoint_into(&mut checkpoint).unwrap_err();
    let expected = "`Hoarder` cannot be in a checkpoint: its data is not `Clone`; \
        a generic machine needs that bound in its header";
    assert_eq!(error.to_string(), expected);
    runtime.roll_back(&checkpoint);
    assert_eq!(census(&runtime), before);
}

#[test]
fn a_states_data_that_is_not_clone_is_refused_only_while_such_a_machine_runs() {
    let mut runtime = runtime();
    runtime.init("borrower", Borrower::TEMPLATE, &mut ()).unwrap();
    assert!(matches!(runtime.checkpoint(), Err(Error::NotClone(name)) if name == "Borrower"));
    runtime.cancel("borrower", &mut ()).unwrap();
    let without = runtime.checkpoint().unwrap();
    for _ in 0..2 {
        runtime.init("borrower", Borrower::TEMPLATE, &mut ()).unwrap();
        tick(&mut runtime, 2);
        runtime.roll_back(&without);
        assert!(runtime.is_empty());
    }
}
