//! The system parameter that hooks share, and hooks that panic.

use bevy_app::prelude::*;
use bevy_ecs::error::{FallbackErrorHandler, ignore};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_bevy::prelude::*;

use crate::game::{Busy, Game, Stage};

#[derive(Component)]
struct Player;

#[derive(SystemParam)]
struct Watch<'w, 's> {
    calls: Local<'s, u32>,
    _player: Single<'w, 's, &'static Player>,
    stage: Stage<'w, 's>,
}

impl Watch<'_, '_> {
    fn count(&mut self, hook: &str) {
        *self.calls += 1;
        self.stage.say(format!("{hook} {}", *self.calls));
    }
}

fsm! {
    Watcher for Watch<'_, '_> {
        initial: Watching,
        endless: true,
        on_cancel: |cx| cx.count("cancel"),
        states: [{ name: Watching, on_enter: |cx| cx.count("enter"), on_tick: |cx| cx.count("tick"), transitions: [
            { on: Poke, internal: true, action: |cx| cx.count("poke") },
            { on: Trip, internal: true, action: |_| panic!("tripped") },
        ] }],
    }
}

fn watched() -> (Game, Entity, Entity) {
    let (mut game, plugin) = (Game::new(), MachinePlugin::<Watcher, Watch<'_, '_>>::default());
    game.app.add_plugins(plugin.in_schedule(Update).while_in(WatcherState::Watching, Busy));
    let (player, watcher) = (game.spawn(Player), game.spawn(StateMachine::<Watcher>::default()));
    (game, player, watcher)
}

#[test]
fn all_hooks_share_one_local() {
    let (mut game, _, watcher) = watched();
    game.emit(watcher, WatcherSignal::Poke);
    game.world().write_message(Emit::new(watcher, WatcherSignal::Poke));
    game.tick(1);
    game.world().despawn(watcher);
    assert_eq!(game.heard(), "enter 1 poke 2 tick 3 poke 4 cancel 5");
}

#[test]
fn signals_and_on_cancel_wait_for_a_single_and_markers_do_not() {
    let (mut game, player, watcher) = watched();
    let leaving = game.spawn(StateMachine::<Watcher>::default());
    game.world().despawn(player);
    game.emit(watcher, WatcherSignal::Poke);
    game.world().entity_mut(leaving).remove::<StateMachine<Watcher>>();
    game.tick(5);
    assert_eq!((&*game.heard(), game.is_busy(leaving)), ("enter 1 enter 2", false));
    game.spawn(Player);
    game.tick(1);
    assert_eq!(game.heard(), "cancel 3 tick 4 poke 5");
}

#[test]
fn a_panic_that_the_error_handler_lets_pass_finishes_one_machine() {
    let (mut game, _, watcher) = watched();
    let other = game.spawn(StateMachine::<Watcher>::default());
    game.world().insert_resource(FallbackErrorHandler(ignore));
    game.tick(1);
    game.observe::<Watcher>();
    game.heard();
    game.world().write_message(Emit::new(watcher, WatcherSignal::Trip));
    game.world().write_message(Emit::new(other, WatcherSignal::Poke));
    game.tick(1);
    assert_eq!(game.heard(), "tick 5 tick 6 poke 7 Faulted(Panicked)");
}

#[test]
fn the_others_still_tick_after_one_has_panicked_in_its_tick() {
    fsm! {
        Juggler for Stage<'_, '_> {
            data: u32,
            initial: Juggling,
            endless: true,
            states: [{ name: Juggling, transitions: [{ after: 9, to: Juggling }],
                on_tick: |cx| cx.fsm.context.say((6 / *cx.fsm.data).to_string()) }],
        }
    }
    let mut game = Game::new();
    game.app.add_plugins(MachinePlugin::<Juggler, Stage<'_, '_>>::default().in_schedule(Update));
    game.world().insert_resource(FallbackErrorHandler(ignore));
    for balls in [1, 0, 2] {
        game.spawn(StateMachine::<Juggler>::new(Juggler::with_data(balls)));
    }
    game.observe::<Juggler>();
    game.tick(2);
    assert_eq!(game.heard(), "6 3 +Juggling +Juggling +Juggling Faulted(Panicked) 6 3");
}

#[test]
#[should_panic(expected = "tripped")]
fn under_bevys_own_error_handler_a_panic_stays_one() {
    let (mut game, _, watcher) = watched();
    game.emit(watcher, WatcherSignal::Trip);
}
