//! The order of charts that share data, in a schedule that denies ambiguities.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
use fsm_bevy::prelude::*;

use crate::game::{Game, Stage};

fsm! {
    Sun for Stage<'_, '_> {
        initial: Up,
        endless: true,
        states: [{ name: Up, on_tick: |cx| cx.say("sun"), transitions: [{ after: 9, to: Up }] }],
    }
}

fsm! {
    Moon for Stage<'_, '_> {
        initial: Up,
        endless: true,
        states: [{ name: Up, on_tick: |cx| cx.say("moon"), transitions: [{ after: 9, to: Up }] }],
    }
}

/// It has a loaded chart too.
fn sky() -> Game {
    let mut game = Game::new();
    let settings =
        ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() };
    game.app
        .add_plugins(MachinePlugin::<Sun, Stage<'_, '_>>::default().in_schedule(Update))
        .add_plugins(MachinePlugin::<Moon, Stage<'_, '_>>::default().in_schedule(Update))
        .edit_schedule(Update, |it| _ = it.set_build_settings(settings.clone()));
    game.spawn((StateMachine::<Moon>::default(), StateMachine::<Sun>::default()));
    game
}

#[test]
fn charts_run_in_the_order_of_their_plugins() {
    let mut game = sky();
    game.tick(2);
    assert_eq!(game.heard(), "sun moon sun moon");
}

#[test]
fn a_game_can_give_another_order_and_go_between() {
    let mut game = sky();
    let (sun, moon) = (MachineSystems::of::<Sun>(), MachineSystems::of::<Moon>());
    let dawn = |mut stage: Stage<'_, '_>| stage.say("dawn");
    let others = (
        MachineSystems::of::<crate::game::Worker>(),
        MachineSystems::of::<Loaded<crate::game::Chores>>(),
    );
    game.app.add_systems(Update, dawn.after(moon).before(sun).after(others.0).after(others.1));
    game.tick(1);
    assert_eq!(game.heard(), "moon dawn sun");
}

#[test]
fn one_chart_can_be_paused() {
    let mut game = sky();
    game.world().insert_resource(MachinePause::of::<Sun>());
    game.tick(2);
    assert_eq!(game.heard(), "moon moon");
}
