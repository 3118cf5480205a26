//! Families that are changed before their first tick after a scene or a rollback.

use bevy_app::Update;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use fsm_bevy::{Guests, begin_rollback, end_rollback};

use super::{Arena, Boss, CANCELLED, Imp, ImpSignal};
use crate::game::Health;
use crate::moving::Way;
use crate::scenes;

const RESTORES: [fn(Arena) -> Arena; 4] =
    [in_new_game, over_itself, over_itself_in_a_pause, rolled_back];

fn in_new_game(mut arena: Arena) -> Arena {
    let (mut game, mut entities) = (Arena::empty(true), EntityHashMap::new());
    scenes::spawn(&mut game, &scenes::save(&mut arena.game), &mut entities);
    Arena { game, boss: entities[&arena.boss], ..arena }
}

fn over_itself(mut arena: Arena) -> Arena {
    let scene = scenes::save(&mut arena.game);
    scenes::spawn(&mut arena.game, &scene, &mut scene.iter().map(|it| (it.0, it.0)).collect());
    arena
}

fn over_itself_in_a_pause(mut arena: Arena) -> Arena {
    arena.game.world().insert_resource(MachinePause::all());
    let mut arena = over_itself(arena);
    arena.tick();
    arena.game.world().remove_resource::<MachinePause>();
    arena
}

fn rolled_back(mut arena: Arena) -> Arena {
    let (clone, world) = (arena.game.machine::<Boss>(arena.boss).clone(), arena.game.world());
    begin_rollback(world);
    *world.get_mut(arena.boss).unwrap() = clone;
    end_rollback(world);
    arena
}

#[test]
fn guests_follow_an_owner_that_is_swapped_at_once() {
    for (restore, case) in RESTORES.into_iter().zip(0..) {
        let mut arena = restore(Arena::new(true));
        let to = arena.game.spawn(Health(5));
        Way::Swap.carry::<Boss>(arena.game.world(), arena.boss, to);
        let is_moved = move |hosts: Query<'_, '_, Entity, With<Guests>>| {
            assert!(hosts.iter().eq([to]), "{case}");
        };
        arena.game.app.add_systems(
            Update,
            is_moved.after(MachineSystems::Tick).before(MachineSystems::Signals),
        );
        arena.tick();
        arena.game.emit(to, ImpSignal::Flee);
        assert_eq!(arena.game.heard(), "health 5", "{case}");
    }
}

#[test]
fn children_end_with_an_owner_that_is_written_over_at_once() {
    for (restore, case) in RESTORES.into_iter().zip(0..) {
        let mut arena = restore(Arena::new(true));
        *arena.game.world().get_mut(arena.boss).unwrap() = StateMachine::<Boss>::default();
        assert_eq!(arena.tick(), CANCELLED, "{case}");
    }
}

#[test]
fn a_guest_that_a_rollback_respawns_is_disabled_with_its_entity() {
    let mut arena = Arena::new(true);
    let guest = arena.familiar();
    let (clone, world) = (arena.game.machine::<Imp>(guest).clone(), arena.game.world());
    world.entity_mut(arena.boss).insert(Disabled);
    begin_rollback(world);
    world.despawn(guest);
    let respawned = world.spawn(clone).id();
    end_rollback(world);
    assert!(world.entity(respawned).contains::<Disabled>());
}

#[test]
fn a_guest_is_enabled_when_a_move_to_a_disabled_entity_is_rolled_back() {
    let mut arena = Arena::new(true);
    let (guest, to) = (arena.familiar(), arena.game.spawn(Disabled));
    let boss = arena.game.machine::<Boss>(arena.boss).clone();
    let (imp, world) = (arena.game.machine::<Imp>(guest).clone(), arena.game.world());
    Way::TakeAndInsert.carry::<Boss>(world, arena.boss, to);
    begin_rollback(world);
    world.entity_mut(to).remove::<StateMachine<Boss>>();
    world.entity_mut(arena.boss).insert(boss);
    world.entity_mut(guest).insert(imp);
    end_rollback(world);
    assert!(!world.entity(guest).contains::<Disabled>());
}
