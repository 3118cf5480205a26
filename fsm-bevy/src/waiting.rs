//! Machines that wait for their templates.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use fsm_runtime::drive::Queued;

use crate::family::MachineId;
use crate::{Chart, GlobalMachine, StateMachine};

/// Starts the machine that an entity holds, if its template has loaded.
#[derive(Event)]
#[cfg_attr(not(feature = "asset"), expect(dead_code, reason = "only assets are waited for"))]
pub(crate) struct StartNow<C: Chart>(pub(crate) Entity, PhantomData<fn() -> C>);

impl<C: Chart> StartNow<C> {
    pub(crate) fn new(entity: Entity) -> Self {
        Self(entity, PhantomData)
    }
}

/// The template may have loaded since the last tick. Otherwise the signal is lost, which is logged if it was for this
/// machine alone.
pub(crate) fn start_and_send<C: Chart>(
    world: &mut World,
    entity: Entity,
    signal: Queued,
    is_broadcast: bool,
) {
    world.trigger(StartNow::<C>::new(entity));
    world.flush();
    let global = || world.get::<GlobalMachine<C>>(entity).map(|it| &it.0);
    let machine = world.get::<StateMachine<C>>(entity).or_else(global);
    if machine.is_some_and(|it| it.status().is_none()) {
        if !is_broadcast {
            log::warn!("`{}` of {entity} has not started, and misses a signal", type_name::<C>());
        }
    } else if let Some(chart) = MachineId::of::<C>(entity).erased(world) {
        (chart.send)(world, entity, signal);
    }
}
