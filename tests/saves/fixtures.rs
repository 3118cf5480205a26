//! Files in each version of the format, which every later build must open.
//!
//! `FSM_ADD_FIXTURES=1` writes those that are missing. Never replace one that has been released.

use std::fmt::Debug;
use std::fs;
use std::num::NonZeroU32;

use fsm_runtime::save::{Recording, Save};
use fsm_runtime::{Bindings, Error, LoadedTemplate, Orphans, Reload, Runtime, Uses};

use crate::formats::{Format, Saved, edited};
use crate::game::{
    ADDRESSES, Bag, Courier, CourierSignal, CourierState, Game, LAMP, World, mob, new_game, parse,
    run,
};
use crate::scene::scene;

/// Today's version is the last.
const VERSIONS: [u32; 2] = [1, 2];

/// What each file holds, having checked that today's writer gives the bytes of today's version.
fn fixtures<T: Saved + Debug>(name: &str, today: &T) -> Vec<T> {
    let mut saves = Vec::new();
    for (format, extension) in
        [(Format::Json, "json"), (Format::Snbt, "snbt"), (Format::Postcard, "postcard")]
    {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saves/fixtures");
        let paths @ [.., newest] =
            &VERSIONS.map(|version| format!("{folder}/{name}.v{version}.{extension}"));
        let written = format.write(today);
        if std::env::var_os("FSM_ADD_FIXTURES").is_some() && !fs::exists(newest).unwrap() {
            fs::write(newest, &written).unwrap();
        }
        assert!(
            fs::read(newest).unwrap() == written,
            "{newest} is now {}",
            String::from_utf8_lossy(&written)
        );
        for path in paths {
            let save: T = format.read(&fs::read(path).unwrap()).unwrap();
            saves.extend(Format::ALL.map(|it| it.carry(&save)));
            saves.push(save);
        }
    }
    saves
}

fn summary(game: &Game) -> Vec<String> {
    let lines = game.machines().map(|it| {
        format!(
            "{}: {} for {}, {:?}",
            it.name(),
            it.state(),
            it.ticks_in_state(),
            it.ticks_until_due()
        )
    });
    lines.collect()
}

#[test]
fn a_runtime_opens() {
    for save in fixtures("runtime", &scene().snapshot().unwrap()) {
        let mut game = new_game();
        game.restore(&save).unwrap();
        assert_eq!(game.now(), 11);
        assert_eq!(
            summary(&game),
            [
                "porch: Off for 11, Some(29)",
                "ai: Paused for 2, Some(4)",
                "ai: Resting for 1, Some(1)",
                "post: Chatting for 2, Some(2)",
            ]
        );
        assert_eq!(run(&mut game, 50), run(&mut scene(), 50));
    }
}

#[test]
fn an_entity_opens() {
    for save in fixtures("entity", &scene().snapshot_entity(&mob(1)).unwrap()) {
        let mut game = new_game();
        game.restore_entity(mob(3), &save).unwrap();
        run(&mut game, 4);
        assert_eq!(summary(&game), ["ai: Walking for 4, Some(2)", "post: Waiting for 0, None"]);
    }
}

#[test]
fn a_machine_opens() {
    for save in fixtures("machine", &scene().snapshot_machine((mob(1), "post")).unwrap()) {
        let courier = Courier::restore(&save).unwrap();
        assert_eq!(courier.state(), CourierState::Chatting);
        assert_eq!(courier.data(), &Bag { weight: 0.5 + 0.1 + 0.1, parcels: vec![3] });
        assert_eq!(courier.state_data().carrying, Some(8));
    }
}

/// Its tree has every kind of node, and so the file pins the hash of an outline.
#[test]
fn a_behavior_and_a_blackboard_open() {
    let (mut bindings, raider) =
        (Bindings::<()>::new(), parse(include_str!("templates/raider.snbt")));
    let template = LoadedTemplate::new(&raider, bindings.blackboard("my")).unwrap();
    let mut today = template.start(&mut ()).unwrap();
    today.blackboard_mut().set("home", [3.0, 4.5]);
    (0..3).for_each(|_| today.tick(&mut ()).unwrap());
    for save in fixtures("behavior", &today.snapshot("game:fsm raider").unwrap()) {
        let mut raider = template.restore(&save).unwrap();
        assert!(raider.running_nodes().eq(today.running_nodes()));
        assert_eq!(raider.blackboard(), today.blackboard());
        (0..4).for_each(|_| raider.tick(&mut ()).unwrap());
        assert_eq!((raider.state(), raider.blackboard().get("shouts")), ("Raiding", Some(1)));
        raider.tick(&mut ()).unwrap();
        assert_eq!(raider.state(), "Looting");
    }
}

/// It has every kind of call.
fn recording() -> Recording {
    let (mut game, world, lamp) = (new_game(), &mut &World::default(), ADDRESSES[0]);
    game.start_recording().unwrap();
    game.restore(&game.snapshot().unwrap()).unwrap();
    game.storage_mut().remove(&ADDRESSES[1].parse().unwrap());
    game.set_seed(3);
    game.set_template("game:spare lamp", parse(LAMP)).unwrap();
    game.remove_template("game:spare lamp").unwrap();
    game.init("porch", Uses::new(lamp).seed(1).in_states([("Lit", 4)]), world).unwrap();
    let courier = game.init_as(mob(1), "post", Courier::TEMPLATE, world).unwrap();
    game.data_mut(courier).unwrap().weight = 2.0;
    game.emit(courier, CourierSignal::Give(4), world).unwrap();
    game.restore_entity(mob(2), &game.snapshot_entity(&mob(1)).unwrap()).unwrap();
    game.suspend_entity(&mob(1));
    run(&mut game, 2);
    game.resume_entity(&mob(1));
    game.remove_entity(&mob(1));
    game.set_period(lamp, NonZeroU32::MIN);
    let reload = Reload::from(Orphans::MoveTo("Off".into())).rename_state("Resting", "Lit");
    game.reload_template(lamp, parse(LAMP), reload, world).unwrap();
    game.broadcast(lamp, "poke", world).unwrap();
    game.cancel("porch", world).unwrap();
    game.stop_recording().unwrap()
}

#[test]
fn a_recording_plays() {
    for recording in fixtures("recording", &recording()) {
        let (mut game, world) = (new_game(), World::default());
        game.replay(&recording).unwrap().finish(&mut &world).unwrap();
        assert_eq!(summary(&game), ["post: Carrying for 2, Some(2)"]);
        assert_eq!(world.take_log(), ["hum None @5", "unplug None @1"]);
    }
}

/// Version 1 served a pool's machines in another order, and its traces are in that one.
#[test]
fn a_first_version_recording_of_regions_plays_in_its_own_order() {
    let recording: Recording =
        Format::Json.read(include_bytes!("fixtures/regions.v1.json")).unwrap();
    let play = |recording: &Recording| {
        let mut game = Runtime::<(), u32>::new();
        game.set_template("game:fsm walker", parse(include_str!("templates/walker.snbt"))).unwrap();
        game.replay(recording).unwrap().finish(&mut ())
    };
    for format in Format::ALL {
        play(&format.carry(&recording)).unwrap();
    }
    let in_todays_order = edited(&recording, |json| json["by_first_lane"] = false.into());
    assert!(matches!(play(&in_todays_order), Err(Error::Diverged(_))));
}
