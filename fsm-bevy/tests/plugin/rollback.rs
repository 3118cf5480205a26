//! What a rollback needs. The package for Bevy 0.19 is also tested under `bevy_ggrs`.

use std::hash::{BuildHasher, RandomState};

use bevy_app::prelude::*;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use fsm_bevy::{MachineCounts, begin_rollback, end_rollback};

use crate::game::{Chore, Game, Health, Stage, Worker, WorkerSignal};

fsm! {
    Die for Stage<'_, '_> {
        entity: Entity,
        data: u32,
        initial: Rolling,
        endless: true,
        states: [{ name: Rolling, on_tick: |cx| cx.fsm.context.say(cx.fsm.data.to_string()), transitions: [
            { when: { chance: 0.5 }, internal: true, action: |cx| cx.say("!") },
        ] }],
    }
}

fn die(number: u32) -> StateMachine<Die> {
    StateMachine::new(Die::with_data(number))
}

fn table() -> Game {
    let mut game = Game::new();
    game.app.add_plugins(MachinePlugin::<Die, Stage<'_, '_>>::default().in_schedule(Update));
    game
}

#[test]
fn machines_that_would_do_the_same_are_equal_and_hash_alike() {
    let (mut game, hasher) = (Game::new(), RandomState::new());
    let entity = game.spawn(StateMachine::<Worker>::default());
    let copy = game.machine::<Worker>(entity).clone();
    assert_eq!(&copy, game.machine(entity));
    assert_eq!(hasher.hash_one(&copy), hasher.hash_one(game.machine::<Worker>(entity)));
    game.tick(1);
    assert_ne!(&copy, game.machine(entity));
    assert_ne!(hasher.hash_one(&copy), hasher.hash_one(game.machine::<Worker>(entity)));
}

#[test]
fn a_rollback_runs_no_hooks_and_leaves_the_state_components_right() {
    let mut game = Game::new();
    let [written, inserted, removed, despawned] =
        [(); 4].map(|()| game.spawn(StateMachine::<Worker>::default()));
    game.tick(1);
    let working = game.machine::<Worker>(written).clone();
    game.emit(written, WorkerSignal::Rest);
    game.emit(inserted, WorkerSignal::Rest);
    game.observe::<Worker>();
    game.heard();

    let world = game.world();
    begin_rollback(world);
    *world.get_mut(written).unwrap() = working.clone();
    world.entity_mut(inserted).insert(working.clone());
    world.entity_mut(removed).remove::<StateMachine<Worker>>();
    world.despawn(despawned);
    let respawned = world.spawn(working).id();
    end_rollback(world);
    assert_eq!(
        [written, inserted, removed, respawned].map(|it| game.is_busy(it)),
        [true, true, false, true]
    );
    game.tick(1);
    assert_eq!(game.heard(), "-Digging +Carrying ".repeat(3).trim_end());
}

#[test]
fn an_on_cancel_that_waits_is_rolled_back() {
    let mut game = Game::new();
    let entity = game.spawn((Health(7), StateMachine::<Worker>::default()));
    let save = |game: &mut Game| {
        let world = game.world();
        (
            world.get::<StateMachine<Worker>>(entity).cloned(),
            world.resource::<MachineCounts>().clone(),
        )
    };
    game.world().entity_mut(entity).insert(Disabled);
    let before = save(&mut game);
    game.world().entity_mut(entity).remove::<StateMachine<Worker>>();
    let waiting = save(&mut game);
    game.heard();

    let mut play_from = |(machine, counts): (Option<StateMachine<Worker>>, MachineCounts)| {
        let world = game.world();
        begin_rollback(world);
        world.entity_mut(entity).remove::<(Disabled, StateMachine<Worker>)>();
        if let Some(machine) = machine {
            world.entity_mut(entity).insert(machine);
        }
        world.insert_resource(counts);
        end_rollback(world);
        game.tick(2);
        game.heard()
    };
    assert_eq!(play_from(before), "");
    for _ in 0..2 {
        assert_eq!(play_from(waiting.clone()), "cancelled with Some(7)");
    }

    let (mut counts, respawned) = (waiting.1, game.spawn(Health(3)));
    MapEntities::map_entities(&mut counts, &mut (entity, respawned));
    begin_rollback(game.world());
    game.world().insert_resource(counts);
    end_rollback(game.world());
    game.tick(1);
    assert_eq!(game.heard(), "cancelled with Some(3)");
}

#[test]
fn a_machine_that_is_spawned_again_after_a_rollback_has_the_same_seed() {
    let mut game = table();
    let counts = game.world().resource::<MachineCounts>().clone();
    let mut play = |rolls_back| {
        let entity = game.spawn(die(1));
        game.tick(64);
        game.world().despawn(entity);
        if rolls_back {
            game.world().insert_resource(counts.clone());
        }
        game.heard()
    };
    let [first, again, next] = [true, false, false].map(&mut play);
    assert_eq!((first == again, again == next), (true, false));
}

#[test]
fn a_loaded_machine_that_was_yet_to_start_is_put_back_without_a_number() {
    const COIN: &str = r#"{ initial: a, endless: true, states: [
        { name: a, on_tick: "say -", transitions: [{ when: { chance: 0.5 }, internal: true, action: "say !" }] }] }"#;
    let [plain, rolled_back] = [false, true].map(|rolls_back| {
        let mut game = Game::new();
        game.write("coin.snbt", COIN);
        let entity = game.load("coin.snbt");
        let (new, world) = (Chore::load(game.assets().load("coin.snbt")), game.world());
        *world.get_mut(entity).unwrap() = new.clone();
        if rolls_back {
            let counts = world.resource::<MachineCounts>().clone();
            begin_rollback(world);
            world.entity_mut(entity).insert(new);
            world.insert_resource(counts);
            end_rollback(world);
        }
        game.spawn(Chore::load(game.assets().load("coin.snbt")).seed(1));
        game.heard();
        game.tick(30);
        game.heard()
    });
    assert!(plain.contains('!'));
    assert_eq!(plain, rolled_back);
}

#[test]
fn the_order_of_service_is_not_that_of_the_archetypes() {
    let mut game = table();
    let dice = [1, 2, 3, 4].map(|number| game.spawn(die(number)));
    game.world().entity_mut(dice[0]).insert(Health(1));
    game.tick(1);
    assert_eq!(game.heard().replace([' ', '!'], ""), "1234");
}

/// What dice do that were written over, on entities whose order is or is not that of the insertions.
fn overwritten(is_reversed: bool, new: fn(&StateMachine<Die>) -> StateMachine<Die>) -> String {
    let mut game = table();
    let mut dice = [(); 4].map(|()| game.spawn(()));
    if is_reversed {
        dice.reverse();
    }
    for entity in dice {
        game.world().entity_mut(entity).insert(die(0));
    }
    game.tick(1);
    for (&entity, number) in dice.iter().zip(1..) {
        let mut machine = new(game.machine(dice[0]));
        *machine.data_mut() = number;
        *game.world().get_mut(entity).unwrap() = machine;
    }
    game.heard();
    game.tick(20);
    game.heard()
}

#[test]
fn the_order_and_the_seeds_of_assigned_machines_do_not_depend_on_their_entities() {
    for new in [Clone::clone, |_: &StateMachine<Die>| die(0)] {
        let heard = overwritten(false, new);
        assert_eq!(heard.replace([' ', '!'], ""), "1234".repeat(20));
        assert_eq!(heard, overwritten(true, new));
    }
}

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Frozen;

/// Whom a crowd in two states serves in a few ticks, and which count as changed in the last.
fn service(rearrange: impl FnOnce(&mut World, &[Entity])) -> (String, Vec<usize>) {
    fsm! {
        Coin for Stage<'_, '_> {
            data: u32,
            initial: Heads,
            endless: true,
            states: [
                { name: Heads, on_tick: |cx| cx.fsm.context.say(cx.fsm.data.to_string()),
                  transitions: [{ when: { chance: 0.3 }, to: Tails }] },
                { name: Tails, on_tick: |cx| cx.fsm.context.say(format!("-{}", cx.fsm.data)),
                  transitions: [{ after: 2, to: Heads }] },
            ],
        }
    }

    let mut game = Game::new();
    game.app.add_plugins(MachinePlugin::<Coin, Stage<'_, '_>>::default().in_schedule(Update));
    let coins: Vec<_> =
        (1..1500).map(|number| game.spawn(StateMachine::new(Coin::with_data(number)))).collect();
    rearrange(game.world(), &coins);
    game.tick(3);
    let before = game.world().increment_change_tick();
    game.tick(1);
    let (world, heard) = (game.world().change_tick(), game.heard());
    let has_changed = |&it: &usize| {
        let machine = game.app.world().entity(coins[it]).get_ref::<StateMachine<Coin>>().unwrap();
        machine.last_changed().is_newer_than(before, world)
    };
    (heard, (0..coins.len()).filter(has_changed).collect())
}

#[test]
fn a_crowd_is_served_alike_however_it_is_stored() {
    #[derive(Component)]
    struct Lucky;

    let (heard, changed) = service(|_, _| {});
    assert_eq!(heard.split(' ').count(), 4 * 1499);
    assert!((400..700).contains(&changed.len()), "{changed:?}");
    let spread = service(|world, coins| {
        coins.iter().rev().step_by(3).for_each(|&it| _ = world.entity_mut(it).insert(Lucky));
    });
    assert_eq!(spread, (heard.clone(), changed.clone()));
    let sparse = service(|world, _| world.register_disabling_component::<Frozen>());
    assert_eq!(sparse, (heard, changed));
}

#[test]
fn a_sparse_component_of_the_games_own_can_disable_a_machine() {
    let mut game = table();
    game.world().register_disabling_component::<Frozen>();
    let dice = [1, 2, 3].map(|number| game.spawn(die(number)));
    game.world().entity_mut(dice[1]).insert(Frozen);
    game.tick(1);
    assert_eq!(game.heard().replace([' ', '!'], ""), "13");
}
