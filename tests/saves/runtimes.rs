//! Saving a runtime, an entity, or one machine of a runtime.

use std::num::NonZeroU32;

use fsm_runtime::save::Save;
use fsm_runtime::{Error, Handle};

use crate::formats::{Format, edited};
use crate::game::{
    ADDRESSES, Courier, CourierSignal, Lamp, Sentry, World, bare_game, mob, new_game, run,
};
use crate::scene::scene;

#[test]
fn restoring_tells_no_observer_and_leaves_no_hook_to_run_later() {
    let (mut game, mut later) = (scene(), new_game());
    later.set_observer(|seen| panic!("{seen}"));
    later.restore(&game.snapshot().unwrap()).unwrap();
    later.clear_observer();
    assert_eq!(run(&mut later, 60), run(&mut game, 60));
}

#[test]
fn a_saved_handle_means_the_same_machine() {
    let (game, mut later) = (scene(), new_game());
    let (courier, _) = game.get_all(Courier::TEMPLATE).next().unwrap();
    let read: Handle<Courier> = serde_json::from_value(serde_json::json!(courier)).unwrap();
    later.restore(&game.snapshot().unwrap()).unwrap();
    assert_eq!(later.get(read).unwrap().data().parcels, [3]);
}

#[test]
fn an_entity_that_is_unloaded_and_loaded_keeps_its_turn() {
    let [mut game, mut twin] = [(); 2].map(|()| {
        let (mut game, world) = (new_game(), &mut &World::default());
        for (id, uses) in (0..3).flat_map(|id| ADDRESSES.map(|uses| (id, uses))) {
            game.init_as(mob(id), uses, uses, world).unwrap();
            game.init_as(mob(id), &format!("second {uses}"), uses, world).unwrap();
            run(&mut game, 1);
        }
        game
    });
    let save = game.snapshot_entity(&mob(1)).unwrap();
    game.remove_entity(&mob(1));
    game.restore_entity(mob(1), &save).unwrap();
    assert_eq!(game.checksum().unwrap(), twin.checksum().unwrap());
    assert_eq!(run(&mut game, 40), run(&mut twin, 40));
}

#[test]
fn an_entity_moves_to_a_server_with_another_time() {
    let (mut home, mut away) = (scene(), new_game());
    run(&mut away, 1000);
    away.restore_entity(mob(5), &home.snapshot_entity(&mob(1)).unwrap()).unwrap();
    for game in [&mut home, &mut away] {
        run(game, 30);
    }
    for name in ["ai", "post"] {
        let moved = away.snapshot_machine((mob(5), name)).unwrap();
        assert_eq!(moved, home.snapshot_machine((mob(1), name)).unwrap());
    }
}

#[test]
fn an_entity_is_restored_whole_or_not_at_all() {
    let (save, mut game) = (scene().snapshot_entity(&mob(1)).unwrap(), new_game());
    game.init_as(mob(1), "post", Lamp::TEMPLATE, &mut &World::default()).unwrap();
    let before = game.snapshot().unwrap();
    assert!(matches!(game.restore_entity(mob(1), &save), Err(Error::NameInUse(_))));
    assert_eq!(game.snapshot().unwrap(), before);
}

#[test]
fn a_suspended_machine_stays_so_unless_it_becomes_global() {
    let (save, mut game) = (scene().snapshot_machine((mob(2), "ai")).unwrap(), new_game());
    run(&mut game, 3);
    let bound = game.restore_machine_as(mob(4), "ai", &save).unwrap();
    let global = game.restore_machine("ai", &save).unwrap();
    run(&mut game, 2);
    let ticks = [bound, global].map(|handle| game.machine(handle).unwrap().ticks_in("Resting"));
    assert_eq!(ticks, [Some(1), Some(3)]);
}

#[test]
fn a_machine_moves_between_a_runtime_and_its_own() {
    let (mut game, world) = (scene(), &mut &World::default());
    let save = game.snapshot_machine((mob(1), "post")).unwrap();
    let mut courier = Courier::restore(&save).unwrap();
    (0..30).for_each(|_| courier.tick(world));
    courier.emit(CourierSignal::Give(2), world);
    let save = courier.snapshot().unwrap();
    let handle = game.restore_machine("post", &save).unwrap();
    assert_eq!(game.snapshot_machine(handle).unwrap(), save);
}

#[test]
fn a_period_waits_for_a_template_that_has_not_been_used_yet() {
    let (mut game, mut later) = (bare_game(), bare_game());
    game.set_period(Lamp::TEMPLATE, NonZeroU32::new(4).unwrap());
    later.restore(&game.snapshot().unwrap()).unwrap();
    for game in [&mut game, &mut later] {
        game.init("lamp", Lamp::TEMPLATE, &mut &World::default()).unwrap();
    }
    assert_eq!(run(&mut later, 30), run(&mut game, 30));
}

#[test]
fn a_save_does_not_grow_when_a_period_is_set_after_each_restore() {
    let mut game = new_game();
    let saves = [(); 2].map(|()| {
        game.set_period(Sentry::TEMPLATE, NonZeroU32::MAX);
        let save = game.snapshot().unwrap();
        game.restore(&save).unwrap();
        save
    });
    assert_eq!(saves[0], saves[1]);
}

#[test]
fn time_runs_on_past_2_to_the_32_and_the_48() {
    let save = scene().snapshot().unwrap();
    let from = |tick: u64| {
        let mut game = new_game();
        game.restore(&edited(&save, |json| json["tick"] = tick.into())).unwrap();
        let mut log = Vec::new();
        for format in Format::ALL {
            log.extend(run(&mut game, 15));
            game.resume_entity(&mob(2));
            game.restore(&format.carry(&game.snapshot().unwrap())).unwrap();
        }
        assert_eq!(game.now(), tick + 15 * Format::ALL.len() as u64);
        log
    };
    for tick in [(1 << 32) - 20, (1 << 48) - 20, (1 << 48) - 2, 1 << 62] {
        assert_eq!(from(tick), from(0), "from tick {tick}");
    }
}
