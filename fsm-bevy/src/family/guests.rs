//! The entities that hold a child for another entity.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::any::TypeId;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
#[cfg(feature = "reflect")]
use bevy_reflect::Reflect;

use crate::compat::{OnInsert, OnRemove};
use crate::request::charts::Charts;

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
