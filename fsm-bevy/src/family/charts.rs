//! Reaching a machine of any chart.

use std::any::{TypeId, type_name};
use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::sync::Mutex;

use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::*;
use fsm_runtime::drive::Queued;
use fsm_runtime::{HookError, StateView, TemplateId};

use super::due::Due;
use super::start::Starter;
use super::{Family, MachineId};
use crate::{ActionFailed, Chart, GlobalMachine, StateMachine};

/// Is given a machine's family, and a view of it if it has started.
type Visit<'a> = &'a mut dyn FnMut(&mut Family, Option<StateView<'_>>);

#[derive(Resource, Default)]
pub(crate) struct Charts {
    /// By the name of the chart's type.
    by_name: BTreeMap<&'static str, Erased>,
    /// The type of each chart's signals, and its `StateMachine`.
    pub(super) components: Vec<(TypeId, ComponentId)>,
    pub(crate) starters: HashMap<TemplateId, Starter>,
    pub(crate) due: Due,
}

/// What can be done with a chart's machine, without knowing the chart.
#[derive(Clone, Copy)]
pub(crate) struct Erased {
    visit: fn(&mut World, Entity, Visit<'_>),
    pub(super) remove: fn(&mut EntityWorldMut<'_>),
    pub(crate) send: fn(&mut World, Entity, Queued),
    pub(super) fail: fn(&mut World, Entity, HookError),
}

/// A signal of any type, for the machine of a chart that an entity holds.
#[derive(Event)]
pub(crate) struct Deliver<C: Chart> {
    pub(crate) entity: Entity,
    /// A payload need not be `Sync`.
    pub(crate) signal: Mutex<Queued>,
    chart: PhantomData<fn() -> C>,
}

impl Charts {
    pub(crate) fn add<C: Chart>(&mut self, component: ComponentId) {
        self.components.push((TypeId::of::<C::Signal>(), component));
        let erased = Erased {
            visit: visit::<C>,
            remove: |entity| _ = entity.remove::<StateMachine<C>>(),
            send: |world, entity, signal| {
                world.trigger(Deliver::<C> { entity, signal: signal.into(), chart: PhantomData });
                world.flush();
            },
            fail: |world, entity, error| {
                log::error!("`{}` of {entity}: {error}", type_name::<C>());
                world.trigger(ActionFailed::<C> { entity, error, chart: PhantomData });
                world.flush();
            },
        };
        self.by_name.insert(type_name::<C>(), erased);
    }

    /// Every machine that an entity may hold.
    pub(super) fn ids(&self, entity: Entity) -> impl Iterator<Item = MachineId> {
        self.by_name.keys().map(move |&chart| MachineId { entity, chart: chart.into() })
    }
}

impl MachineId {
    pub(crate) fn erased(&self, world: &World) -> Option<Erased> {
        world.resource::<Charts>().by_name.get(&*self.chart).copied()
    }

    /// Nothing, if the machine is gone, has stopped or has no family. One that waits for its template has no view.
    pub(super) fn with<T>(
        &self,
        world: &mut World,
        act: impl FnOnce(&mut Family, Option<StateView<'_>>) -> T,
    ) -> Option<T> {
        let (mut act, mut result) = (Some(act), None);
        (self.erased(world)?.visit)(world, self.entity, &mut |family, view| {
            result = act.take().map(|act| act(family, view));
        });
        result
    }
}

fn visit<C: Chart>(world: &mut World, entity: Entity, act: Visit<'_>) {
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    let machine = if entity.contains::<GlobalMachine<C>>() {
        entity.get_mut::<GlobalMachine<C>>().map(|it| it.map_unchanged(|it| &mut it.0))
    } else {
        entity.get_mut::<StateMachine<C>>()
    };
    let Some(mut machine) = machine.filter(|it| it.status().is_none() || it.is_running()) else {
        return;
    };
    let has_started = machine.status().is_some();
    let StateMachine { body, notes, .. } = machine.bypass_change_detection();
    if let Some(family) = notes.as_mut().and_then(|notes| notes.family.as_mut()) {
        act(family, C::machine(body).filter(|_| has_started).map(|it| it.view().by_name()));
    }
}
