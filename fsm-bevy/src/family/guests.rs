//! The entities that hold a child for another entity.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::any::TypeId;
use std::iter::successors;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_ecs::world::DeferredWorld;
#[cfg(feature = "reflect")]
use bevy_reflect::Reflect;
use fsm_runtime::CHAIN_LIMIT;

use super::MachineId;
use super::endings::is_claimed;
use super::moves::notice_assigned;
use crate::compat::{OnDespawn, OnInsert, OnRemove};
use crate::request::charts::Charts;
use crate::rollback::under_way::RollingBack;

/// Marks an entity that holds a child machine for another entity: that of its owner, or one that already has a machine of
/// its type. It is despawned when the machine stops, and is disabled and despawned with that entity.
#[derive(Component, Clone, Debug)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component),
    type_path = "fsm_bevy::family::guests"
)]
#[relationship(relationship_target = Guests)]
pub struct GuestOf(#[entities] pub Entity);

/// The entities that are each a [`GuestOf`] this one.
#[derive(Component, Debug, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(Reflect),
    reflect(Component),
    type_path = "fsm_bevy::family::guests"
)]
#[relationship_target(relationship = GuestOf, linked_spawn)]
pub struct Guests(Vec<Entity>);

pub(super) fn spawn_guest(world: &mut World, host: Entity) -> Entity {
    let guest = world.spawn_empty().id();
    make_guest(world, guest, host);
    guest
}

/// It is disabled if its host is. If that is gone, nothing changes.
pub(super) fn make_guest(world: &mut World, guest: Entity, host: Entity) {
    match world.get_entity(host).map(|it| it.contains::<Disabled>()) {
        Ok(true) => _ = world.entity_mut(guest).insert((GuestOf(host), Disabled)),
        Ok(false) => _ = world.entity_mut(guest).insert(GuestOf(host)).remove::<Disabled>(),
        Err(_) => {}
    }
}

/// After a rollback. One that has been with its host all along has been disabled and enabled with that.
pub(super) fn restore_guest(world: &mut World, guest: Entity, host: Entity) {
    if world.get_entity(host).is_err() {
        world.entity_mut(guest).insert(Disabled);
    } else if world.get::<GuestOf>(guest).is_some_and(|it| it.0 == host) {
        world.entity_mut(guest).insert(GuestOf(host));
    } else {
        make_guest(world, guest, host);
    }
}

pub(crate) fn on_disable(
    disable: OnInsert<'_, '_, Disabled>,
    hosts: Query<'_, '_, &Guests, Allow<Disabled>>,
    mut commands: Commands<'_, '_>,
) {
    for guest in hosts.get(disable.entity).into_iter().flat_map(Guests::iter) {
        commands.entity(guest).try_insert(Disabled);
    }
}

pub(crate) fn on_enable(
    enable: OnRemove<'_, '_, Disabled>,
    hosts: Query<'_, '_, &Guests, Allow<Disabled>>,
    mut commands: Commands<'_, '_>,
) {
    for guest in hosts.get(enable.entity).into_iter().flat_map(Guests::iter) {
        commands.entity(guest).try_remove::<Disabled>();
    }
}

/// Bevy would despawn the guests of an owner that has moved away. They are disabled until it turns up, or is dropped.
pub(crate) fn on_despawn(despawn: OnDespawn<'_, '_, Guests>, mut world: DeferredWorld<'_>) {
    let guests = world.get::<Guests>(despawn.entity).into_iter().flat_map(Guests::iter);
    let left: Vec<_> = guests.filter(|&guest| is_left_behind(&world, guest)).collect();
    if left.is_empty() || world.contains_resource::<RollingBack>() {
        return;
    }
    if let Some(mut guests) = world.get_mut::<Guests>(despawn.entity) {
        guests.0.retain(|guest| !left.contains(guest));
    }
    for guest in left {
        world.commands().entity(guest).try_remove::<GuestOf>().try_insert(Disabled);
    }
    world.commands().queue(notice_assigned);
}

/// Whether one of the owners whose entity a guest shares is no longer where it was.
fn is_left_behind(world: &World, guest: Entity) -> bool {
    let owner_of =
        |child: &MachineId| child.family(world).filter(|it| it.shares_host)?.owner.clone();
    world.resource::<Charts>().all().any(|chart| {
        // A scene may have owners that own each other.
        let mut line = successors(Some(chart.on(guest)), owner_of).take(CHAIN_LIMIT as usize);
        line.any(|child| owner_of(&child).is_some_and(|it| !is_claimed(world, &child, &it)))
    })
}

/// Finds the one entity that a signal is for.
#[derive(SystemParam)]
pub(crate) struct Recipients<'w, 's> {
    hosts: Query<'w, 's, &'static Guests>,
    archetypes: Query<'w, 's, &'static Archetype>,
    charts: Res<'w, Charts>,
}

impl Recipients<'_, '_> {
    /// The entity itself, or if it has no machine whose signals are `S`, the first of its guests that has.
    pub(crate) fn of<S: 'static>(&self, entity: Entity) -> Entity {
        let Ok(guests) = self.hosts.get(entity) else { return entity };
        let machines = self.charts.all().filter(|it| it.signal == TypeId::of::<S>());
        let takes = |holder: &Entity| {
            let archetype = self.archetypes.get(*holder);
            archetype.is_ok_and(|it| machines.clone().any(|machine| it.contains(machine.local)))
        };
        std::iter::once(entity).chain(guests.iter()).find(takes).unwrap_or(entity)
    }
}
