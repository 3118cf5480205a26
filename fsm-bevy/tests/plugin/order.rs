//! Calls that are set off by the hooks and observers of another.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Busy, Game};

fsm! {
    Gun for Commands<'_, '_> {
        entity: Entity,
        signals: [Nudge(Entity)],
        initial: Idle,
        endless: true,
        states: [
            { name: Idle, transitions: [
                { on: Aim, to: Armed },
                { on: Fire, to: Armed, action: |cx| {
                    let me = cx.me();
                    cx.trigger(Emit::new(me, GunSignal::Lower));
                } },
                { on: Nudge, to: Armed, action: |cx, other| cx.trigger(Emit::new(*other, GunSignal::Lower)) },
                { on: Drop, to: Armed, action: |cx| {
                    let me = cx.me();
                    cx.entity(me).remove::<StateMachine<Gun>>();
                } },
                { on: Burst, to: Armed, action: |cx| {
                    let me = cx.me();
                    cx.entity(me).despawn();
                } },
            ] },
            { name: Armed, transitions: [{ on: Lower, to: Idle }] },
        ],
    }
}

fn guns<const N: usize>() -> (Game, [Entity; N]) {
    let mut game = Game::new();
    let plugin = MachinePlugin::<Gun, Commands<'_, '_>>::default().in_schedule(Update);
    game.app.add_plugins(plugin.while_in(GunState::Armed, Busy));
    let guns = [(); N].map(|()| game.spawn(StateMachine::<Gun>::default()));
    game.tick(1);
    game.observe::<Gun>();
    (game, guns)
}

#[test]
fn a_hook_signals_its_own_machine() {
    let (mut game, [gun]) = guns();
    game.emit(gun, GunSignal::Fire);
    assert_eq!((game.heard(), game.is_busy(gun)), ("-Idle +Armed -Armed +Idle".into(), false));
}

#[test]
fn a_hook_signals_a_machine_that_moved_in_the_same_system() {
    let (mut game, [first, second]) = guns();
    game.world().write_message(Emit::new(first, GunSignal::Nudge(second)));
    game.world().write_message(Emit::new(second, GunSignal::Aim));
    game.tick(1);
    assert_eq!(game.heard(), "-Idle +Armed -Idle +Armed -Armed +Idle");
    assert_eq!((game.is_busy(first), game.is_busy(second)), (true, false));
}

#[test]
fn an_observer_signals_the_machine_between_an_exit_and_an_entry() {
    let (mut game, [gun]) = guns();
    game.app.add_observer(|on: On<'_, '_, Exited<Gun>>, mut commands: Commands<'_, '_>| {
        commands.trigger(Emit::new(on.entity, GunSignal::Lower));
    });
    game.emit(gun, GunSignal::Aim);
    assert_eq!((game.heard(), game.is_busy(gun)), ("-Idle +Armed -Armed +Idle".into(), false));
}

#[test]
fn a_hook_removes_its_machine() {
    let (mut game, [gun]) = guns();
    game.emit(gun, GunSignal::Drop);
    assert_eq!((game.heard(), game.is_busy(gun)), ("-Idle +Armed Cancelled".into(), false));
}

#[test]
fn a_hook_despawns_its_entity() {
    let (mut game, [gun]) = guns();
    game.emit(gun, GunSignal::Burst);
    assert_eq!(game.heard(), "-Idle +Armed Cancelled");
}
