//! Owners and children whose charts tick one after another.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Chores, Game, Stage};

fsm! {
    Pup for Stage<'_, '_> {
        entity: Entity,
        initial: Hungry,
        endless: true,
        on_cancel: |cx| cx.say("cancelled"),
        states: [
            { name: Hungry, on_tick: |cx| cx.say("pup"), transitions: [{ after: 2, to: Full, action: { emit_owner: Fed } }] },
            { name: Full, transitions: [{ after: 99, to: Hungry }] },
        ],
    }
}

fsm! {
    Den for Stage<'_, '_> {
        entity: Entity,
        initial: Empty,
        endless: true,
        states: [
            { name: Empty, transitions: [{ after: 2, to: Full }] },
            { name: Full, transitions: [{ after: 99, to: Empty }], on_enter: |cx| {
                let pup = cx.commands.spawn_empty().id();
                cx.fsm.init_child_as(pup, "pup", Pup::TEMPLATE);
            } },
        ],
    }
}

const WOLF: &str = r#"{ initial: hunt, endless: true, states: [
    { name: hunt, on_tick: "say wolf", children: [{ name: pup, uses: "test:fsm pup" }], transitions: [{ after: 2, to: rest }] },
    { name: rest, transitions: [{ after: 99, to: hunt }] }] }"#;

fn with_pups() -> Game {
    let mut game = Game::new();
    let pups = MachinePlugin::<Pup, Stage<'_, '_>>::default().in_schedule(Update);
    game.app.add_plugins(pups.register_at("test:fsm pup"));
    game.write("wolf.snbt", WOLF);
    game
}

#[test]
fn a_loaded_chart_ticks_before_one_that_was_added_later() {
    let mut game = with_pups();
    game.load("wolf.snbt");
    game.heard();
    game.tick(1);
    assert!(game.heard().starts_with("wolf pup"));
}

#[test]
fn a_child_that_signals_as_its_state_is_left_is_cancelled_wherever_the_sync_points_are() {
    for is_late in [false, true] {
        let mut game = with_pups();
        let template = game.assets().load::<MachineTemplate>("wolf.snbt");
        if is_late {
            let with_commands = |_: Commands<'_, '_>| {};
            game.app
                .add_systems(Update, with_commands.before(MachineSystems::of::<Loaded<Chores>>()));
        }
        game.until(|game| game.assets().is_loaded(&template));
        game.spawn(StateMachine::<Loaded<Chores>>::load(template));
        game.tick(3);
        assert!(game.heard().ends_with("cancelled"), "{is_late}");
    }
}

#[test]
fn a_request_waits_for_its_hooks_commands_though_an_earlier_chart_has_made_one() {
    let mut game = with_pups();
    game.app.add_plugins(MachinePlugin::<Den, Stage<'_, '_>>::default().in_schedule(Update));
    game.spawn(StateMachine::<Pup>::default());
    let den = game.spawn(StateMachine::<Den>::default());
    game.tick(2);
    assert_eq!(game.machine::<Den>(den).children().count(), 1);
}
