//! Snapshots and recordings, in each encoding.

#![no_main]

mod formats;
mod world;

use std::cell::RefCell;
use std::hint::black_box;

use fsm_runtime::save::{EntitySnapshot, MachineSnapshot, Recording, Snapshot};
use fsm_runtime::{Checkpoint, Error, MachineView};

use self::formats::decode;
use self::world::Runtime;

/// How many of a recording's calls are played.
const CALLS: usize = 64;

thread_local! {
    /// Going back to this is much faster than loading the templates for each input.
    static START: RefCell<(Runtime, Checkpoint<(), u32>)> = {
        let runtime = world::populated();
        let start = runtime.checkpoint().expect("the data is `Clone`");
        RefCell::new((runtime, start))
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for machine in decode::<MachineSnapshot>(bytes) {
        attempt(|runtime| runtime.restore_machine_as(1, "new", &machine).map(drop));
    }
    for machines in decode::<EntitySnapshot>(bytes) {
        // The second entity has a machine already, whose name may be in the way.
        for entity in [2, 3] {
            attempt(|runtime| runtime.restore_entity(entity, &machines).map(drop));
        }
    }
    for snapshot in decode::<Snapshot>(bytes) {
        attempt(|runtime| runtime.restore(&snapshot));
    }
    for recording in decode::<Recording>(bytes) {
        attempt(|runtime| replay(runtime, &recording));
    }
});

/// A replay that diverges has been accepted, and must leave a runtime that works.
fn replay(runtime: &mut Runtime, recording: &Recording) -> Result<(), Error<u32>> {
    let mut replay = runtime.replay(recording)?;
    let end = (0..CALLS).map(|_| replay.step(&mut ())).find(|step| !matches!(step, Ok(true)));
    black_box(end.and_then(Result::err).map(|error| error.to_string()));
    Ok(())
}

fn attempt(restore: impl FnOnce(&mut Runtime) -> Result<(), Error<u32>>) {
    START.with_borrow_mut(|(runtime, start)| {
        let before = checksum(runtime);
        match restore(runtime) {
            Ok(()) => exercise(runtime),
            Err(error) => assert_eq!(checksum(runtime), before, "refused with: {error}"),
        }
        runtime.roll_back(start);
        assert_eq!(checksum(runtime), before, "after rolling back");
    });
}

fn exercise(runtime: &mut Runtime) {
    assert_saves_again(runtime);
    for entity in 1..=3 {
        runtime.resume_entity(&entity);
    }
    for uses in [world::COMPILED, world::LOADED] {
        let _ = runtime.init(uses, uses, &mut ());
    }
    for signal in ["Go", "Pause", "Go", "Go"] {
        play(runtime, signal);
    }
    assert_saves_again(runtime);
}

/// A template that came with the save may fault, so failures are no finding.
fn play(runtime: &mut Runtime, signal: &'static str) {
    for _ in 0..2 {
        let _ = runtime.tick(&mut ());
    }
    let handles: Vec<_> = runtime.machines().map(|machine| machine.handle()).collect();
    for handle in handles {
        let _ = runtime.emit(handle, signal, &mut ());
    }
    runtime.machines().for_each(|machine| assert_sound(runtime, &machine));
}

fn assert_sound(runtime: &Runtime, machine: &MachineView<'_, (), u32>) {
    assert!(machine.is_in(machine.state()), "{machine:?} is not in its own state");
    black_box(machine.ticks_until_due());
    let found = match machine.entity() {
        Some(&entity) => runtime.machine((entity, machine.name())),
        None => runtime.machine(machine.name()),
    };
    assert_eq!(found.expect("its name is known").handle(), machine.handle());
}

fn assert_saves_again(runtime: &mut Runtime) {
    let (before, snapshot) = (checksum(runtime), runtime.snapshot().expect("it saves"));
    if let Err(error) = runtime.restore(&snapshot) {
        // A save can begin just short of a bound that would take a game millennia to reach.
        let is_past_bound = ["2^63", "can have lasted"].map(|it| error.to_string().contains(it));
        assert!(is_past_bound.contains(&true), "what was saved is refused: {error}");
    }
    assert_eq!(checksum(runtime), before, "after restoring {snapshot:?}");
}

fn checksum(runtime: &Runtime) -> u64 {
    runtime.checksum().expect("the data can be saved")
}
