//! Running a system on demand.
//!
//! Bevy's `run_system_cached` makes a type of resource for each system, which takes several times as long to compile as the
//! system does, and does so again for each chart. These all share one.

use std::any::TypeId;
use std::collections::HashMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::{RegisteredSystemError, SystemId};

/// The entity of each system that has been registered.
#[derive(Resource, Default)]
struct CachedSystems(HashMap<TypeId, Entity>);

/// Runs a system that captures nothing, with the state that its last run has left.
pub(crate) fn run_cached<
    I: SystemInput + 'static,
    O: 'static,
    M,
    S: IntoSystem<I, O, M> + 'static,
>(
    world: &mut World,
    system: S,
    input: I::Inner<'_>,
) -> Result<O, RegisteredSystemError<I, O>> {
    let id = if let Some(entity) = find(world, TypeId::of::<S>()) {
        SystemId::from_entity(entity)
    } else {
        let id = world.register_boxed_system(Box::new(IntoSystem::into_system(system)));
        world.get_resource_or_init::<CachedSystems>().0.insert(TypeId::of::<S>(), id.entity());
        id
    };
    world.run_system_with(id, input)
}

/// A game may have despawned it, as with all else at the end of a level.
fn find(world: &World, system: TypeId) -> Option<Entity> {
    let entity = *world.get_resource::<CachedSystems>()?.0.get(&system)?;
    world.get_entity(entity).is_ok().then_some(entity)
}
