//! The resource that holds a machine, and code that takes either it or the component.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::component::Mutable;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};

use super::{StateMachine, warn_without_plugin};
use crate::Chart;

/// A machine that belongs to no entity. It dereferences to a [`StateMachine`], and starts and is
/// cancelled as one is. Send it signals with [`Broadcast`](crate::Broadcast).
#[derive(Resource)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Resource, Clone(Self::clone_for_scene), Debug, Serialize, Deserialize, type_path = false),
    reflect(where C: crate::Reflected)
)]
#[component(on_add = warn_without_plugin::<C>, map_entities)]
pub struct GlobalMachine<C: Chart>(pub StateMachine<C>);

/// The machine of a chart that an entity holds, as a component or as a resource.
pub(crate) fn held_by<C: Chart>(world: &World, entity: Entity) -> Option<&StateMachine<C>> {
    world.get(entity).or_else(|| world.get::<GlobalMachine<C>>(entity).map(|it| &it.0))
}

/// Either of the two.
pub(crate) trait MachineComponent<C: Chart>:
    Component<Mutability = Mutable> + Sized
{
    const IS_GLOBAL: bool;

    fn machine(&mut self) -> &mut StateMachine<C>;

    /// Those of one table.
    fn machines(components: &mut [Self]) -> &mut [StateMachine<C>];
}

impl<C: Chart> MachineComponent<C> for StateMachine<C> {
    const IS_GLOBAL: bool = false;

    #[inline]
    fn machine(&mut self) -> &mut Self {
        self
    }

    fn machines(components: &mut [Self]) -> &mut [Self] {
        components
    }
}

impl<C: Chart> MachineComponent<C> for GlobalMachine<C> {
    const IS_GLOBAL: bool = true;

    #[inline]
    fn machine(&mut self) -> &mut StateMachine<C> {
        &mut self.0
    }

    /// A resource is on one entity.
    fn machines(components: &mut [Self]) -> &mut [StateMachine<C>] {
        components.first_mut().map_or(&mut [], |it| std::slice::from_mut(&mut it.0))
    }
}

impl<C: Chart> MapEntities for GlobalMachine<C> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.map_entities(mapper);
    }
}

impl<C: Chart> Default for GlobalMachine<C>
where
    StateMachine<C>: Default,
{
    fn default() -> Self {
        Self(StateMachine::default())
    }
}

impl<C: Chart<Body: Clone>> Clone for GlobalMachine<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Chart> Deref for GlobalMachine<C> {
    type Target = StateMachine<C>;

    fn deref(&self) -> &StateMachine<C> {
        &self.0
    }
}

impl<C: Chart> DerefMut for GlobalMachine<C> {
    fn deref_mut(&mut self) -> &mut StateMachine<C> {
        &mut self.0
    }
}

impl<C: Chart> fmt::Debug for GlobalMachine<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GlobalMachine").field(&self.0).finish()
    }
}
