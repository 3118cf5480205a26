//! Each signal arrives exactly once, however long its machine has to wait.

use bevy_app::prelude::*;
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use fsm_bevy::prelude::*;

use crate::game::{Busy, Chore, Chores, Game, Stage};

fsm! {
    Sword for Stage<'_, '_> {
        signals: [Note(u32)],
        initial: Ready,
        endless: true,
        transitions: [{ on: Note, internal: true, action: |cx, note| cx.say(note.to_string()) }],
        states: [
            { name: Ready, transitions: [{ on: Swing, to: Hitting }] },
            { name: Hitting, transitions: [{ after: 1, to: Ready }] },
        ],
    }
}

#[derive(Message)]
struct Sung(Entity, u32);

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Turn;

#[derive(Resource)]
struct Menu;

fn with_sword(schedule: impl ScheduleLabel) -> (Game, Entity) {
    let mut game = Game::new();
    let plugin = MachinePlugin::<Sword, Stage<'_, '_>>::default()
        .in_schedule(schedule)
        .while_in(SwordState::Hitting, Busy)
        .on_message(|&Sung(entity, note)| Some(Emit::new(entity, SwordSignal::Note(note))));
    game.app.add_plugins(plugin);
    let sword = game.spawn(StateMachine::<Sword>::default());
    (game, sword)
}

/// One message of each kind, and many frames after each.
fn write_notes(game: &mut Game, sword: Entity) {
    game.world().write_message(Emit::new(sword, SwordSignal::Note(1)));
    game.tick(5);
    game.world().write_message(Sung(sword, 2));
    game.tick(5);
    game.world().write_message(Broadcast(SwordSignal::Note(3)));
    game.tick(5);
    assert_eq!(game.heard(), "");
}

#[test]
fn messages_wait_for_the_next_turn() {
    let (mut game, sword) = with_sword(Turn);
    for _ in 0..3 {
        write_notes(&mut game, sword);
        game.world().run_schedule(Turn);
        game.world().run_schedule(Turn);
        assert_eq!(game.heard(), "1 2 3");
    }
}

#[test]
fn messages_wait_for_a_run_condition() {
    let (mut game, sword) = with_sword(Update);
    let swords = MachineSystems::of::<Sword>().run_if(not(resource_exists::<Menu>));
    game.app.configure_sets(Update, swords).insert_resource(Menu);
    write_notes(&mut game, sword);
    game.world().remove_resource::<Menu>();
    game.tick(5);
    assert_eq!(game.heard(), "1 2 3");
}

#[test]
fn messages_that_have_been_read_are_dropped() {
    let (mut game, sword) = with_sword(Update);
    game.world().write_message(Emit::new(sword, SwordSignal::Swing));
    game.tick(3);
    assert!(game.world().resource::<Messages<Emit<SwordSignal>>>().is_empty());
}

#[test]
fn a_pause_holds_ticks_messages_and_triggers() {
    let (mut game, sword) = with_sword(Update);
    game.emit(sword, SwordSignal::Swing);
    game.world().insert_resource(MachinePause::all());
    game.emit(sword, SwordSignal::Note(0));
    write_notes(&mut game, sword);
    game.emit(sword, SwordSignal::Note(4));
    assert!(game.is_busy(sword));
    game.world().insert_resource(MachinePause::all().except::<Sword>());
    game.tick(5);
    assert_eq!((&*game.heard(), game.is_busy(sword)), ("0 1 2 3 4", false));
}

#[test]
fn a_state_of_one_tick_that_a_message_enters_lasts_one_step() {
    let (mut game, sword) = with_sword(Update);
    game.world().write_message(Emit::new(sword, SwordSignal::Swing));
    let frames = [(); 3].map(|()| {
        game.tick(1);
        game.is_busy(sword)
    });
    assert_eq!(frames, [true, false, false]);
}

#[test]
fn signals_that_wait_go_with_a_clone_of_their_machine() {
    let (mut game, sword) = with_sword(Update);
    game.world().insert_resource(MachinePause::all());
    game.emit(sword, SwordSignal::Note(7));
    let clone = game.machine::<Sword>(sword).clone();
    game.spawn(clone);
    game.world().remove_resource::<MachinePause>();
    game.tick(2);
    assert_eq!(game.heard(), "7 7");
}

#[test]
fn a_state_of_one_tick_is_seen_when_its_message_has_waited_for_the_template() {
    let mut game = Game::new();
    let file = "{ initial: a, states: [{ name: a, transitions: [{ on: go, to: sweeping }] },
        { name: sweeping, transitions: [{ after: 1, to: b }] }, { name: b, final: true }] }";
    let handle = game.world().resource::<Assets<MachineTemplate>>().reserve_handle();
    let chore = game.spawn(Chore::load(handle.clone()));
    game.world().write_message(Emit::new(chore, NamedSignal::new("go")));
    game.write("quick.snbt", file);
    let loaded: Handle<MachineTemplate> = game.assets().load("quick.snbt");
    game.until(|game| game.assets().is_loaded(&loaded));
    let mut assets = game.world().resource_mut::<Assets<MachineTemplate>>();
    let template = assets.remove(&loaded).unwrap();
    assets.insert(&handle, template).unwrap();
    let frames = [(); 4].map(|()| {
        game.tick(1);
        game.is_busy(chore)
    });
    assert_eq!(frames.iter().filter(|&&is_seen| is_seen).count(), 1);
}

const BELL: &str = r#"{ initial: still, endless: true, vars: { rings: 0 }, states: [
    { name: still, transitions: [{ on: ring, to: still, action: { set: "rings += 1" } }] },
] }"#;

#[test]
fn a_loaded_machine_hears_what_was_sent_before_its_asset_came_and_on_its_first_frame() {
    let mut game = Game::new();
    game.write("bell.snbt", BELL);
    let handle = game.assets().load("bell.snbt");
    let rings = |game: &Game, bell| game.machine::<Loaded<Chores>>(bell).var("rings");
    let early = game.spawn(Chore::load(handle.clone()).with_var("rings", 10));
    game.emit(early, NamedSignal::new("ring"));
    game.world().write_message(Emit::new(early, NamedSignal::new("ring")));
    game.until(|game| rings(game, early).is_some());
    game.tick(3);
    assert_eq!(rings(&game, early), Some(12.into()));

    let late = game.spawn(Chore::load(handle).with_var("rings", 20));
    game.emit(late, NamedSignal::new("ring"));
    assert_eq!(rings(&game, late), Some(21.into()));
}
