//! Giving an entity the components of its machine's states, and taking them away.

use std::marker::PhantomData;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use super::{Applying, Occasion, remove};
use crate::Chart;
use crate::component::global::held_by;
use crate::plugin::settings::Settings;

/// What an entity was last given for a chart. It outlasts a machine that is written over.
#[derive(Component)]
#[component(on_add = clear_if_cloned::<C>, clone_behavior = clone::<Self>())]
pub(crate) struct Shown<C: Chart>(pub(crate) Applying, PhantomData<fn() -> C>);

impl<C: Chart> Clone for Shown<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

/// A clone of an entity lacks a machine that is not `Clone`.
fn clear_if_cloned<C: Chart>(
    mut world: DeferredWorld<'_>,
    HookContext { entity, .. }: HookContext,
) {
    if held_by::<C>(&world, entity).is_none() {
        world.commands().queue(move |world: &mut World| clear::<C>(world, entity));
    }
}

/// Gives an entity what applies.
pub(crate) fn show<C: Chart>(
    world: &mut World,
    entity: Entity,
    applying: &Applying,
    occasion: Occasion,
) {
    let mirrors = world.resource::<Settings<C>>().mirrors.clone();
    let before = world.get::<Shown<C>>(entity).map(|it| it.0.clone());
    mirrors.write(world, entity, (before.as_deref().unwrap_or_default(), applying), occasion);
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    match entity.get_mut::<Shown<C>>() {
        Some(mut shown) => shown.0 = applying.clone(),
        None => _ = entity.insert(Shown::<C>(applying.clone(), PhantomData)),
    }
}

/// Counts what a scene has put on an entity as its machine's, though that is still waiting for its template.
pub(crate) fn claim<C: Chart>(world: &mut World, entity: Entity) {
    if let Ok(mut entity) = world.get_entity_mut(entity) {
        entity.insert_if_new(Shown::<C>(Applying::default(), PhantomData));
    }
}

/// Takes all of it away, unless another machine has come that is in some state.
pub(crate) fn clear<C: Chart>(world: &mut World, entity: Entity) {
    if held_by::<C>(world, entity)
        .is_some_and(|it| it.status().is_some() || C::is_being_restored(&it.body))
    {
        return;
    }
    let shown = world.get_entity_mut(entity).ok().and_then(|mut it| it.take::<Shown<C>>());
    if shown.is_some() {
        let mirrors = world.resource::<Settings<C>>().mirrors.clone();
        mirrors
            .0
            .iter()
            .flat_map(|it| &it.targets)
            .for_each(|&target| remove(world, entity, target));
    }
}
