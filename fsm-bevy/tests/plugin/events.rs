//! Signals coming in, and events going out.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use fsm_bevy::ActionFailed;
use fsm_bevy::prelude::*;

use crate::game::{Game, Stage, Worker, WorkerSignal};

fsm! {
    Duet for Stage<'_, '_> {
        entity: Entity,
        error: &'static str,
        initial: Intro,
        states: [
            { name: Intro, on_enter: { raise: Begin }, transitions: [{ on: Begin, to: Both }] },
            { name: Both, parallel: true, transitions: [
                { on: Pause, push: Paused },
                { on: Stop, to: Over },
                { on: Slip, internal: true, action: |_| Err("a wrong note") },
                { on: Wake, internal: true, action: |cx| {
                    let me = cx.me();
                    cx.commands.trigger(Emit::new(me, WorkerSignal::Rest));
                } },
            ], states: [
                { name: High, initial: A, states: [{ name: A, transitions: [{ on: Next, to: B }] }, { name: B }] },
                { name: Low, initial: X, states: [{ name: X, transitions: [{ on: Next, to: X }] }] },
            ] },
            { name: Paused, transitions: [{ after: 1, pop: true }] },
            { name: Over, final: true },
        ],
    }
}

#[derive(EntityEvent)]
struct Poked(Entity);

fn duet() -> (Game, Entity) {
    let mut game = Game::new();
    let plugin = MachinePlugin::<Duet, Stage<'_, '_>>::default().in_schedule(Update);
    game.app.add_plugins(plugin.on_event(|_: &Poked| Some(DuetSignal::Next)));
    game.observe::<Duet>();
    let entity = game.spawn(StateMachine::<Duet>::default());
    game.tick(1);
    assert_eq!(game.heard(), "+Intro -Intro +Both +High +A +Low +X");
    (game, entity)
}

#[test]
fn exits_and_entries_come_in_statechart_order() {
    let (mut game, entity) = duet();
    game.emit(entity, DuetSignal::Next);
    assert_eq!(game.heard(), "-X -A +B +X");
    game.emit(entity, DuetSignal::Pause);
    game.tick(1);
    assert_eq!(game.heard(), "-X -Low -B -High -Both +Paused -Paused +Both +High +B +Low +X");
    game.emit(entity, DuetSignal::Stop);
    game.tick(2);
    assert_eq!(game.heard(), "-X -Low -B -High -Both +Over Ended");
}

#[test]
fn cancelling_finishes_and_exits_nothing() {
    let (mut game, entity) = duet();
    game.world().despawn(entity);
    assert_eq!(game.heard(), "Cancelled");
}

#[test]
fn an_event_of_the_games_own_is_a_signal() {
    let (mut game, entity) = duet();
    game.world().trigger(Poked(entity));
    game.world().flush();
    assert_eq!(game.heard(), "-X -A +B +X");
}

#[test]
fn a_hook_signals_another_machine_of_its_entity() {
    let (mut game, entity) = duet();
    game.world().entity_mut(entity).insert(StateMachine::<Worker>::default());
    game.emit(entity, DuetSignal::Wake);
    assert_eq!((game.heard(), game.is_busy(entity)), ("working".into(), false));
}

#[test]
fn an_error_is_an_event_and_the_machine_carries_on() {
    let (mut game, entity) = duet();
    game.app.add_observer(|on: On<'_, '_, ActionFailed<Duet>>, mut stage: Stage<'_, '_>| {
        stage.say(on.error.to_string());
    });
    game.emit(entity, DuetSignal::Slip);
    assert_eq!(game.heard(), r#"an action failed: "a wrong note""#);
    assert!(game.machine::<Duet>(entity).is_running());
}

#[test]
fn an_observer_that_came_before_the_plugin_is_told() {
    let mut game = Game::new();
    game.observe::<Duet>();
    game.app.add_plugins(MachinePlugin::<Duet, Stage<'_, '_>>::default().in_schedule(Update));
    game.spawn(StateMachine::<Duet>::default());
    game.tick(1);
    assert!(game.heard().starts_with("+Intro"));
}
