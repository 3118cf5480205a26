//! What hooks ask of other machines.

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::GlobalHolder;
use fsm_bevy::prelude::*;
use fsm_bevy::runtime::Runtime;

use crate::game::{Busy, Game, Stage};

fsm! {
    Lever for () {
        entity: Entity,
        signals: [Tell(Entity), Build(Entity), Freeze(Entity), Thaw(Entity), Clear(Entity)],
        initial: Up,
        endless: true,
        states: [
            { name: Up, transitions: [
                { on: Pull, to: Down, action: |cx| cx.fsm.emit_local("gate", GateSignal::Open) },
                { on: Tell, internal: true, action: |cx, &other| cx.fsm.emit((other, "gate"), "Open") },
                { on: Try, internal: true, action: |cx| cx.fsm.emit_if_running("castle", GateSignal::Open) },
                { on: Ring, internal: true, action: |cx| cx.fsm.emit("castle", GateSignal::Open) },
                { on: Shout, internal: true, action: |cx| cx.fsm.broadcast(Gate::TEMPLATE, GateSignal::Open) },
                { on: Build, internal: true, action: |cx, &other| cx.fsm.init_as(other, "gate", Gate::TEMPLATE) },
                { on: Found, internal: true, action: |cx| cx.fsm.init("castle", Gate::TEMPLATE) },
                { on: Raze, internal: true, action: |cx| cx.fsm.cancel("castle") },
                { on: Freeze, internal: true, action: |cx, &other| cx.fsm.suspend_entity(other) },
                { on: Thaw, internal: true, action: |cx, &other| cx.fsm.resume_entity(other) },
                { on: Clear, internal: true, action: |cx, &other| cx.fsm.remove_entity(other) },
                { on: Echo, internal: true, action: |cx| cx.fsm.emit_local("lever", LeverSignal::Echo) },
                { after: 100, to: Down, action: |cx| cx.fsm.emit_local("gate", GateSignal::Open) },
            ] },
            { name: Down, transitions: [{ after: 1, to: Up }] },
        ],
    }
}

fsm! {
    Gate for () {
        initial: Shut,
        endless: true,
        states: [
            { name: Shut, transitions: [{ on: Open, to: Raised }] },
            { name: Raised, transitions: [{ after: 1, to: Shut }] },
        ],
    }
}

fn castle() -> (Game, Entity) {
    let (mut game, gates) = (Game::new(), MachinePlugin::<Gate>::default().in_schedule(Update));
    game.app.add_plugins(MachinePlugin::<Lever>::default().in_schedule(Update));
    game.app.add_plugins(gates.while_in(GateState::Raised, Busy));
    game.app.add_observer(|on: On<'_, '_, ActionFailed<Lever>>, mut stage: Stage<'_, '_>| {
        stage.say(on.error.to_string());
    });
    let both = game.spawn((StateMachine::<Lever>::default(), StateMachine::<Gate>::default()));
    (game, both)
}

#[test]
fn a_second_charts_events_follow_those_of_the_call_that_caused_them() {
    let (mut game, both) = castle();
    game.tick(1);
    game.observe::<Lever>();
    game.observe::<Gate>();
    game.emit(both, LeverSignal::Pull);
    assert_eq!(game.heard(), "-Up +Down -Shut +Raised");
}

#[test]
fn the_events_of_a_signal_that_a_hook_triggers_follow_those_of_its_call() {
    fsm! {
        Bolt for Commands<'_, '_> {
            entity: Entity,
            initial: Shot,
            states: [
                { name: Shot, transitions: [{ after: 2, to: Drawn }] },
                { name: Drawn, final: true, on_enter: |cx| {
                    let me = cx.me();
                    cx.trigger(Emit::new(me, GateSignal::Open));
                } },
            ],
        }
    }
    let (mut game, both) = castle();
    game.app.add_plugins(MachinePlugin::<Bolt, Commands<'_, '_>>::default().in_schedule(Update));
    game.world().entity_mut(both).insert(StateMachine::<Bolt>::default());
    game.tick(1);
    game.observe::<Bolt>();
    game.observe::<Gate>();
    game.tick(1);
    assert_eq!(game.heard(), "-Shot +Drawn Ended -Shut +Raised");
}

#[test]
fn a_request_of_a_tick_lands_when_it_does_in_a_runtime() {
    let ((mut game, both), mut runtime) = (castle(), Runtime::<(), Entity>::new());
    runtime.init_as(both, "lever", Lever::TEMPLATE, &mut ()).unwrap();
    let handle = runtime.init_as(both, "gate", Gate::TEMPLATE, &mut ()).unwrap();
    for tick in 1..=210 {
        game.tick(1);
        runtime.tick(&mut ()).unwrap();
        let is_raised = runtime.get(handle).unwrap().is_in(GateState::Raised);
        assert_eq!([game.is_busy(both), is_raised], [[100, 201].contains(&tick); 2], "{tick}");
    }
}

#[test]
fn a_hook_starts_signals_suspends_and_removes_the_machines_of_another_entity() {
    let (mut game, both) = castle();
    let other = game.spawn(());
    game.emit(both, LeverSignal::Build(other));
    game.emit(both, LeverSignal::Tell(other));
    assert_eq!((game.is_busy(other), game.is_busy(both)), (true, false));
    game.emit(both, LeverSignal::Freeze(other));
    game.tick(2);
    assert!(game.is_busy(other) && game.world().entity(other).contains::<Disabled>());
    game.emit(both, LeverSignal::Thaw(other));
    game.tick(1);
    assert!(!game.is_busy(other));
    game.emit(both, LeverSignal::Shout);
    assert!(game.is_busy(other) && game.is_busy(both));
    game.emit(both, LeverSignal::Clear(other));
    assert_eq!((game.is_busy(other), &*game.heard()), (false, ""));
    game.emit(both, LeverSignal::Tell(other));
    assert_eq!(
        game.heard(),
        format!("`Open` cannot be sent: no machine `gate` is running on {other}")
    );
}

#[test]
fn a_hook_starts_signals_and_cancels_a_global_machine() {
    let (mut game, both) = castle();
    let mut holders = game.world().query_filtered::<Has<Busy>, With<GlobalHolder>>();
    for signal in [LeverSignal::Try, LeverSignal::Found, LeverSignal::Ring] {
        game.emit(both, signal);
    }
    assert_eq!(holders.iter(game.world()).collect::<Vec<_>>(), [true]);
    game.emit(both, LeverSignal::Raze);
    assert_eq!((holders.iter(game.world()).count(), &*game.heard()), (0, ""));

    game.world().insert_resource(GlobalMachine(StateMachine::<Gate>::default().named("castle")));
    game.emit(both, LeverSignal::Ring);
    assert_eq!(game.world().resource::<GlobalMachine<Gate>>().state(), GateState::Raised);
}

#[test]
fn an_endless_chain_of_requests_is_cut() {
    let (mut game, both) = castle();
    game.emit(both, LeverSignal::Echo);
    assert_eq!(game.heard(), "hooks kept making requests of each other, and the rest are dropped");
    game.emit(both, LeverSignal::Pull);
    assert!(game.is_busy(both));
}
