//! An old version's pool shrinks as its machines stop, and those that are left notice nothing.

use std::num::NonZeroU32;

use fastrand::Rng;
use fsm_runtime::{Error, Handle};

use crate::formats::{Format, edited};
use crate::game::{Game, LOADED, SENTRY, World, mob, new_game, parse, run};

const USES: &str = LOADED[1].0;
const MOBS: u32 = 60;
/// More than an entity usually has.
const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

/// Sentries that take turns, of which some are global and some suspended.
fn crowd() -> (Game, Vec<Handle>) {
    let (mut game, mut handles, world) = (new_game(), Vec::new(), World::default());
    game.set_period(USES, NonZeroU32::new(7).unwrap());
    for id in 0..MOBS {
        handles.extend(NAMES.map(|it| game.init_as(mob(id), it, USES, &mut &world).unwrap()));
        handles.push(game.init(&id.to_string(), USES, &mut &world).unwrap());
    }
    (0..MOBS).step_by(5).for_each(|id| _ = game.suspend_entity(&mob(id)));
    (game, handles)
}

fn replace(game: &mut Game) {
    game.set_template(USES, parse(&SENTRY.replace("march", "stroll"))).unwrap();
}

fn slots(game: &Game) -> usize {
    let pool = &serde_json::to_value(game.snapshot().unwrap()).unwrap()["pools"][0];
    ["machines", "free"].iter().filter_map(|it| pool[it].as_array()).map(Vec::len).sum()
}

/// Stops nearly all of the machines, a third at a time, and tells all that can be seen meanwhile.
fn thin_out(game: &mut Game, handles: &[Handle], between: impl Fn(&mut Game)) -> Vec<String> {
    let (mut rng, world) = (Rng::with_seed(1), World::default());
    for _ in 0..9 {
        for &handle in handles.iter().filter(|_| rng.u8(..3) == 0) {
            world.note(format!("{:?}", game.cancel(handle, &mut &world)));
        }
        world.note(run(game, 9).join("\n"));
        between(game);
        for machine in game.machines() {
            let (name, handle) = (machine.name(), machine.handle());
            let found = machine.entity().map_or(game.machine(name), |&it| game.machine((it, name)));
            assert_eq!(found.unwrap().handle(), handle);
            assert_eq!(game.machine(handle).unwrap().name(), name);
            world.note(format!("{handle:?} {} {}", machine.state(), machine.is_suspended()));
        }
    }
    (0..MOBS).for_each(|id| _ = game.resume_entity(&mob(id)));
    [world.take_log(), run(game, 30)].concat()
}

fn assert_unnoticed(between: impl Fn(&mut Game)) {
    let ((mut current, handles), (mut old, _)) = (crowd(), crowd());
    replace(&mut old);
    assert_eq!(thin_out(&mut old, &handles, between), thin_out(&mut current, &handles, |_| {}));
    assert!(!old.is_empty() && slots(&old) < 4 * old.len() && slots(&current) == handles.len());
}

#[test]
fn names_handles_and_turns_stay() {
    assert_unnoticed(|_| {});
}

#[test]
fn it_can_be_saved_at_any_size() {
    for format in Format::ALL {
        assert_unnoticed(|game| {
            let (checksum, save) = (game.checksum().unwrap(), game.snapshot().unwrap());
            game.restore(&format.read(&format.write(&save)).unwrap()).unwrap();
            assert_eq!((game.checksum().unwrap(), game.snapshot().unwrap()), (checksum, save));
        });
    }
}

#[test]
fn it_can_be_rolled_back_and_forth() {
    let (mut game, handles) = crowd();
    replace(&mut game);
    let before = game.checkpoint().unwrap();
    let seen = thin_out(&mut game, &handles, |_| {});
    game.roll_back(&before);
    let there_and_back = |game: &mut Game| {
        let now = game.checkpoint().unwrap();
        game.roll_back(&before);
        game.roll_back(&now);
    };
    assert_eq!(thin_out(&mut game, &handles, there_and_back), seen);
}

#[test]
fn it_can_be_replayed() {
    let (mut game, handles) = crowd();
    game.start_recording().unwrap();
    replace(&mut game);
    thin_out(&mut game, &handles, |_| {});
    let recording = game.stop_recording().unwrap();
    new_game().replay(&recording).unwrap().finish(&mut &World::default()).unwrap();
}

/// Version 1 shrank no pool, and the order of service in its traces depends on that.
#[test]
fn it_keeps_its_size_while_a_first_version_recording_plays() {
    let (mut game, handles) = crowd();
    game.start_recording().unwrap();
    (0..MOBS).for_each(|id| _ = game.remove_entity(&mob(id)));
    replace(&mut game);
    let recording = game.stop_recording().unwrap();
    for (is_first_version, expected) in [(true, handles.len()), (false, game.len())] {
        let recording = edited(&recording, |json| json["by_first_lane"] = is_first_version.into());
        let mut other = new_game();
        other.replay(&recording).unwrap().finish(&mut &World::default()).unwrap();
        assert_eq!(slots(&other), expected);
    }
}

#[test]
fn a_machine_that_returns_to_it_does_not_get_a_stale_handle() {
    let (mut game, handles) = crowd();
    replace(&mut game);
    let away = game.snapshot_entity(&mob(1)).unwrap();
    thin_out(&mut game, &handles, |_| {});
    let stale: Vec<_> = handles.into_iter().filter(|&it| game.machine(it).is_err()).collect();
    for id in MOBS..2 * MOBS {
        let returned = game.restore_entity(mob(id), &away).unwrap();
        assert_eq!(returned, NAMES.map(|it| game.machine((mob(id), it)).unwrap().handle()));
        assert!(returned.iter().all(|&it| game.machine(it).unwrap().entity() == Some(&mob(id))));
    }
    assert!(stale.iter().all(|&it| matches!(game.machine(it), Err(Error::StaleHandle(_)))));
}
