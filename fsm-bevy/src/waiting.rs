//! Machines that wait for their templates.

use std::any::type_name;
use std::marker::PhantomData;
use std::sync::Mutex;

use bevy_ecs::prelude::*;
use fsm_runtime::drive::Queued;

use crate::Chart;
use crate::component::held_by;
use crate::delivery::{Audience, deliver};

/// A template that never loads must not take ever more memory.
const MOST_EARLY: usize = 1024;

/// The signals that have come before the entity's machine could start, oldest first. They need not be `Sync`.
#[derive(Component)]
pub(crate) struct Early<C: Chart>(Vec<Mutex<Queued>>, PhantomData<fn() -> C>);

/// Starts the machine that an entity holds, if its template has loaded.
#[derive(Event)]
#[cfg_attr(not(feature = "asset"), expect(dead_code, reason = "only assets are waited for"))]
pub(crate) struct StartNow<C: Chart>(pub(crate) Entity, PhantomData<fn() -> C>);

impl<C: Chart> StartNow<C> {
    pub(crate) fn new(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }
}

/// The template may have loaded since the last tick. Otherwise the signal waits for it too.
pub(crate) fn start_and_send<C: Chart>(world: &mut World, entity: Entity, signal: Queued) {
    world.trigger(StartNow::<C>::new(entity));
    world.flush();
    if held_by::<C>(world, entity).is_none_or(|it| C::machine(&it.body).is_some()) {
        return deliver(world, Audience::<C>::One(entity), signal);
    }
    let mut holder = world.entity_mut(entity);
    let mut early =
        holder.entry().or_insert_with(|| Early::<C>(Vec::new(), PhantomData)).into_mut();
    if early.0.len() < MOST_EARLY {
        early.0.push(Mutex::new(signal));
    } else {
        let chart = type_name::<C>();
        log::error!(
            "`{chart}` of {entity} has not started after {MOST_EARLY} signals, and misses another"
        );
    }
}

/// Gives a machine that has just started the signals that have waited for it.
#[cfg(feature = "asset")]
pub(crate) fn send_early<C: Chart>(world: &mut World, entity: Entity) {
    let early = world.get_entity_mut(entity).ok().and_then(|mut it| it.take::<Early<C>>());
    for signal in early.into_iter().flat_map(|it| it.0).flat_map(Mutex::into_inner) {
        deliver(world, Audience::<C>::One(entity), signal);
    }
}
