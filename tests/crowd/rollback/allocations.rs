//! Once its buffers have grown, going back and forth leaves the allocator alone.

use allocation_counter::measure;

use super::{Checkpoint, Runtime, TEMPLATES, crowd, tick};

const RING: usize = 4;
const CROWD: u32 = 150;

/// A hash table that is over half full may grow once more, at a moment that its random seed decides.
fn roomy_crowd(templates: &[&str]) -> Runtime {
    let mut runtime = crowd(CROWD, templates);
    let before = runtime.checkpoint().unwrap();
    for extra in CROWD..3 * CROWD {
        runtime.init_as(extra, "ai", templates[0], &mut ()).unwrap();
        runtime.init(&extra.to_string(), templates[0], &mut ()).unwrap();
    }
    runtime.roll_back(&before);
    runtime
}

/// Plays a frame for each place of the ring and goes back to the first, time after time. Returns
/// what `checkpoint_into` and `roll_back` each allocated after the warm-up.
fn steady_state(mut runtime: Runtime, frame: impl Fn(&mut Runtime, u32)) -> [u64; 2] {
    let mut ring: [Checkpoint; RING] = Default::default();
    let mut play = |counts: [u64; 2], _| {
        let mut saving = 0;
        for checkpoint in &mut ring {
            tick(&mut runtime, 1);
            let now = runtime.now().try_into().unwrap();
            frame(&mut runtime, now);
            saving += measure(|| runtime.checkpoint_into(checkpoint).unwrap()).count_total;
        }
        [counts[0] + saving, counts[1] + measure(|| runtime.roll_back(&ring[0])).count_total]
    };
    (0..300).fold([0; 2], &mut play);
    (0..100).fold([0; 2], &mut play)
}

fn assert_none(frame: impl Fn(&mut Runtime, u32, &str)) {
    let counts = TEMPLATES
        .map(|uses| steady_state(roomy_crowd(&[uses]), |runtime, now| frame(runtime, now, uses)));
    assert_eq!(counts, [[0; 2]; 4], "for {TEMPLATES:?}");
}

/// Removes the machines that `now` picks out if they are there, and otherwise starts them.
fn toggle_entities(runtime: &mut Runtime, now: u32, uses: &str, names: &[&str]) {
    for entity in [now % 3, 100 + now % 5, CROWD + now % 7] {
        if runtime.remove_entity(&entity) == 0 {
            for name in names {
                runtime.init_as(entity, name, uses, &mut ()).unwrap();
            }
        }
    }
}

#[test]
fn a_crowd_that_only_ticks() {
    assert_none(|_, _, _| ());
}

#[test]
fn machines_that_come_and_go() {
    assert_none(|runtime, now, uses| toggle_entities(runtime, now, uses, &["ai"]));
}

#[test]
fn entities_with_several_machines_that_come_and_go() {
    assert_none(|runtime, now, uses| toggle_entities(runtime, now, uses, &["ai", "legs", "arms"]));
}

#[test]
fn global_machines_whose_names_never_come_back() {
    let name = |now| format!("a name that is too long to be stored inline, {now}");
    assert_none(|runtime, now, uses| {
        runtime.init(&name(now), uses, &mut ()).unwrap();
        if now > 5 {
            runtime.cancel(&name(now - 5), &mut ()).unwrap();
        }
    });
}

#[test]
fn a_burst_of_names_that_is_rolled_back() {
    let (mut runtime, mut burst) = (roomy_crowd(&TEMPLATES), Checkpoint::default());
    let calm = runtime.checkpoint().unwrap();
    for name in 0..100 {
        runtime.init(&name.to_string(), TEMPLATES[name % 4], &mut ()).unwrap();
    }
    runtime.checkpoint_into(&mut burst).unwrap();
    let mut spare = burst.clone();
    let mut swing = || {
        for checkpoint in [&calm, &burst] {
            runtime.roll_back(checkpoint);
            runtime.checkpoint_into(&mut spare).unwrap();
        }
    };
    (0..10).for_each(|_| swing());
    assert_eq!(measure(|| (0..10).for_each(|_| swing())).count_total, 0);
}

#[test]
fn memory_stays_flat_while_machines_are_started_and_rolled_back() {
    let mut runtime = roomy_crowd(&TEMPLATES);
    let before = runtime.checkpoint().unwrap();
    let mut churn = |entities: std::ops::Range<u32>| {
        for entity in entities {
            runtime.remove_entity(&(entity % CROWD));
            for uses in TEMPLATES {
                runtime.init_as(entity, uses, uses, &mut ()).unwrap();
            }
            runtime.roll_back(&before);
        }
    };
    churn(1000..2000);
    let growth = measure(|| churn(2000..4000)).bytes_current;
    assert!(growth < 8192, "it grew by {growth} bytes");
}
