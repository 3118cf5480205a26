//! Starting and cancelling.

use bevy_app::{App, Update};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use fsm_bevy::prelude::*;
use fsm_bevy::runtime::Status;

use crate::game::{Busy, Game, Health, Log, Stage, Worker, WorkerSignal, WorkerState};

fn worker() -> StateMachine<Worker> {
    StateMachine::default()
}

#[test]
fn inserting_starts_and_removing_cancels() {
    let mut game = Game::new();
    let entity = game.spawn((Health(7), worker()));
    assert_eq!((game.heard(), game.is_busy(entity)), ("working".into(), true));
    game.world().entity_mut(entity).insert(worker());
    assert_eq!(
        (game.heard(), game.is_busy(entity)),
        ("cancelled with Some(7) working".into(), true)
    );
    game.world().entity_mut(entity).remove::<StateMachine<Worker>>();
    assert_eq!((game.heard(), game.is_busy(entity)), ("cancelled with Some(7)".into(), false));
}

#[test]
fn a_global_machine_that_replaces_another_starts_at_once() {
    let mut game = Game::new();
    game.world().insert_resource(GlobalMachine(worker()));
    game.world().insert_resource(GlobalMachine(worker()));
    assert_eq!(game.heard(), "working cancelled with None working");
}

#[test]
fn despawning_cancels_and_leaves_nothing() {
    fsm! {
        Holder for () {
            data: std::sync::Arc<()>,
            initial: Holding,
            endless: true,
            states: [{ name: Holding, transitions: [{ after: 1000, to: Holding }] }],
        }
    }
    let (mut game, token) = (Game::new(), std::sync::Arc::new(()));
    game.app.add_plugins(MachinePlugin::<Holder>::default());
    let before = game.world().entities().count_spawned();
    let entity =
        game.spawn((Health(7), worker(), StateMachine::new(Holder::with_data(token.clone()))));
    game.world().despawn(entity);
    assert_eq!(game.heard(), "working cancelled with Some(7)");
    assert_eq!(
        (std::sync::Arc::strong_count(&token), game.world().entities().count_spawned()),
        (1, before)
    );
}

#[test]
fn a_machine_that_has_ended_stays_and_is_not_cancelled() {
    let mut game = Game::new();
    let entity = game.spawn(worker());
    game.emit(entity, WorkerSignal::Quit);
    game.tick(3);
    let machine = game.machine::<Worker>(entity);
    assert_eq!((machine.status(), machine.state()), (Some(Status::Ended), WorkerState::Gone));
    game.world().despawn(entity);
    assert_eq!(game.heard(), "working");
}

#[test]
fn no_hook_runs_for_an_entity_until_it_is_enabled() {
    let mut game = Game::new();
    let entity = game.spawn((worker(), Health(7), Disabled));
    game.tick(5);
    assert_eq!(game.heard(), "");
    game.world().entity_mut(entity).remove::<Disabled>();
    game.tick(1);
    assert_eq!(game.heard(), "working");

    game.world().entity_mut(entity).insert(Disabled);
    game.tick(5);
    game.emit(entity, WorkerSignal::Quit);
    assert_eq!(game.machine::<Worker>(entity).ticks_until_due(), Some(1));
    game.world().entity_mut(entity).remove::<StateMachine<Worker>>();
    game.tick(1);
    assert_eq!((game.heard(), game.is_busy(entity)), (String::new(), false));
    game.world().entity_mut(entity).remove::<Disabled>();
    assert_eq!(game.heard(), "cancelled with Some(7)");
}

#[test]
fn an_on_cancel_that_waits_sees_an_entity_that_is_enabled_and_despawned_at_once() {
    let mut game = Game::new();
    let entity = game.spawn((worker(), Health(7)));
    game.world().entity_mut(entity).insert(Disabled).remove::<StateMachine<Worker>>();
    game.world().commands().entity(entity).remove::<Disabled>().despawn();
    game.world().flush();
    game.tick(2);
    assert_eq!(game.heard(), "working cancelled with Some(7)");
}

#[test]
fn the_plugin_outlasts_a_game_that_despawns_everything() {
    let sweeps: [fn(&mut World); 2] = [World::despawn_all::<Without<IsResource>>, |world| {
        let all = world.iter_entities().filter(|it| !it.contains::<IsResource>());
        for entity in all.map(|it| it.id()).collect::<Vec<_>>() {
            world.despawn(entity);
        }
    }];
    let mut game = Game::new();
    for sweep in sweeps.repeat(2) {
        let entity = game.spawn((worker(), Health(7)));
        assert!(game.is_busy(entity));
        game.emit(entity, WorkerSignal::Rest);
        assert!(!game.is_busy(entity));
        game.tick(1);
        sweep(game.world());
        assert_eq!(game.heard(), "working cancelled with Some(7)");
    }
}

#[test]
fn a_despawn_while_disabled_runs_on_cancel_whose_queries_miss_the_entity() {
    let mut game = Game::new();
    let entity = game.spawn((worker(), Health(7)));
    game.world().entity_mut(entity).insert(Disabled);
    game.world().despawn(entity);
    game.tick(2);
    assert_eq!(game.heard(), "working cancelled with None");
}

#[test]
fn a_machine_that_was_replaced_while_disabled_is_cancelled_before_the_new_one_starts() {
    let mut game = Game::new();
    let entity = game.spawn(worker());
    game.world().entity_mut(entity).insert(Disabled).insert(worker()).remove::<Disabled>();
    game.emit(entity, WorkerSignal::Rest);
    assert_eq!(game.heard(), "working cancelled with None working");
}

#[test]
fn a_clone_of_an_entity_has_its_own_machine() {
    let mut app = App::new();
    let plugin = MachinePlugin::<Worker, Stage<'_, '_>>::default();
    app.add_plugins(plugin.while_in(WorkerState::Working, Busy)).init_resource::<Log>();
    let world = app.world_mut();
    let original = world.spawn(worker()).id();
    let clone = world.entity_mut(original).clone_and_spawn();
    assert!(world.entity(clone).contains::<Busy>());
    world.trigger(Emit::new(clone, WorkerSignal::Rest));
    world.flush();
    assert_eq!([original, clone].map(|it| world.entity(it).contains::<Busy>()), [true, false]);
}

#[test]
fn a_clone_that_cannot_have_the_machine_has_no_state_components() {
    #[derive(Default)]
    struct Unique;
    fsm! { Statue for () { data: Unique, initial: Still, states: [{ name: Still, final: true }] } }
    let mut app = App::new();
    app.add_plugins(MachinePlugin::<Statue>::default().while_in(StatueState::Still, Busy));
    let world = app.world_mut();
    let original = world.spawn(StateMachine::<Statue>::default()).id();
    let clone = world.entity_mut(original).clone_and_spawn();
    world.flush();
    assert_eq!([original, clone].map(|it| world.entity(it).contains::<Busy>()), [true, false]);
}

#[test]
fn a_global_machine_is_a_resource() {
    let mut game = Game::new();
    game.app.init_resource::<GlobalMachine<Worker>>();
    game.tick(2);
    assert_eq!(game.world().resource::<GlobalMachine<Worker>>().state(), WorkerState::Carrying);
    game.world().write_message(Broadcast(WorkerSignal::Rest));
    game.tick(1);
    assert_eq!(game.world().resource::<GlobalMachine<Worker>>().state(), WorkerState::Resting);
    game.world().remove_resource::<GlobalMachine<Worker>>();
    assert_eq!(game.heard(), "working cancelled with None");
}

#[test]
fn only_a_transition_counts_as_a_change() {
    let mut game = Game::new();
    let count = |changed: Query<'_, '_, (), Changed<StateMachine<Worker>>>,
                 mut stage: Stage<'_, '_>| {
        stage.say(changed.iter().count().to_string());
    };
    game.app.add_systems(Update, count.after(MachineSystems::All));
    game.spawn(worker());
    game.tick(4);
    assert_eq!(game.heard(), "working 1 1 0 0");
}

#[test]
fn a_clone_carries_on_without_hooks() {
    let mut game = Game::new();
    let original = game.spawn(worker());
    game.tick(7);
    let clone = game.spawn(game.machine::<Worker>(original).clone());
    game.tick(1);
    assert_eq!((game.heard(), game.is_busy(clone)), ("working".into(), true));
    assert_eq!(game.machine::<Worker>(clone).ticks_until_due(), Some(44));
}

#[test]
fn a_cloned_entity_has_a_reflected_machine() {
    let mut game = Game::new();
    let original = game.spawn(worker());
    game.tick(7);
    let clone = game.world().entity_mut(original).clone_and_spawn();
    game.tick(1);
    assert_eq!(game.machine::<Worker>(clone).ticks_until_due(), Some(44));
}

/// Writes a new machine over an entity's, without an insertion, and returns the old one.
fn overwrite(game: &mut Game, entity: Entity) -> StateMachine<Worker> {
    std::mem::take(&mut *game.world().get_mut(entity).unwrap())
}

#[test]
fn a_machine_written_over_another_starts_at_the_next_tick() {
    let mut game = Game::new();
    let entity = game.spawn(worker());
    game.emit(entity, WorkerSignal::Rest);
    overwrite(&mut game, entity);
    game.tick(1);
    assert_eq!((game.heard(), game.is_busy(entity)), ("working working".into(), true));
}

#[test]
fn state_components_go_with_a_machine_that_was_just_written_over() {
    let mut game = Game::new();
    let entity = game.spawn(worker());
    overwrite(&mut game, entity);
    game.world().entity_mut(entity).remove::<StateMachine<Worker>>();
    assert!(!game.is_busy(entity));
}

#[test]
fn state_components_follow_a_machine_to_another_entity() {
    let mut game = Game::new();
    let first = game.spawn(worker());
    game.tick(1);
    let machine = overwrite(&mut game, first);
    let second = game.spawn(machine);
    assert_eq!((game.heard(), game.is_busy(second)), ("working".into(), true));
}

#[test]
fn each_machine_has_a_seed_of_its_own_and_keeps_time_as_one_alone_does() {
    fsm! {
        Coin for () {
            initial: Spinning,
            endless: true,
            states: [
                { name: Spinning, transitions: [{ when: { chance: 0.3 }, to: Bouncing }] },
                { name: Bouncing, transitions: [{ after: 1, to: Lying }] },
                { name: Lying, transitions: [{ after: 4, to: Spinning }] },
            ],
        }
    }
    let mut game = Game::new();
    game.app.add_plugins(MachinePlugin::<Coin>::default().in_schedule(Update));
    let [first, second] = [(); 2].map(|()| game.spawn(StateMachine::<Coin>::default()));
    let seeded = game.spawn(StateMachine::new(Coin::setup().seed(5)));
    let (mut alone, mut differ) = (Coin::setup().seed(5).start(&mut ()), false);
    for _ in 0..100 {
        game.tick(1);
        alone.tick(&mut ());
        let [first, second, seeded] = [first, second, seeded].map(|it| game.machine::<Coin>(it));
        assert_eq!(
            (seeded.state(), seeded.ticks_in_state()),
            (alone.state(), alone.ticks_in_state())
        );
        differ |= first.state() != second.state();
    }
    assert!(differ);
}
