//! Reaching a machine of any chart, and starting one from any template.

use std::any::type_name;
use std::collections::{BTreeMap, HashMap};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};

use bevy_ecs::prelude::*;
use bevy_ecs::resource::IsResource;
use fsm_runtime::drive::{Queued, StartRequest};
use fsm_runtime::{HookError, StateView, TemplateId};

use super::due::Due;
use super::{Family, GuestOf, MachineId};
use crate::{ActionFailed, Chart, GlobalMachine, StateMachine};

/// Puts a child on an entity, or on a guest of it.
pub(crate) type Starter =
    Arc<dyn Fn(&mut World, StartRequest, NewChild) -> Result<(), HookError> + Send + Sync>;

/// Where a child goes, and whose it is.
pub(crate) struct NewChild {
    pub(super) host: Entity,
    pub(super) name: String,
    pub(super) owner: MachineId,
    pub(super) state: String,
}

/// Is given a machine's family, and a view of it if it has started.
type Visit<'a> = &'a mut dyn FnMut(&mut Family, Option<StateView<'_>>);

#[derive(Resource, Default)]
pub(crate) struct Charts {
    /// By the name of the chart's type.
    by_name: BTreeMap<&'static str, Erased>,
    pub(crate) starters: HashMap<TemplateId, Starter>,
    pub(crate) due: Due,
}

/// What can be done with a chart's machine, without knowing the chart.
#[derive(Clone, Copy)]
pub(super) struct Erased {
    visit: fn(&mut World, Entity, Visit<'_>),
    pub(super) remove: fn(&mut EntityWorldMut<'_>),
    pub(super) send: fn(&mut World, Entity, Queued),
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
    pub(crate) fn add<C: Chart>(&mut self) {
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
    pub(super) fn erased(&self, world: &World) -> Option<Erased> {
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

impl NewChild {
    /// Inserts the machine on its entity, or on a guest of that if another machine of the chart is there. It starts even
    /// if its owner has stopped, so that its `on_cancel` can clean up what was made for it.
    pub(crate) fn place<C: Chart>(
        self,
        world: &mut World,
        mut machine: StateMachine<C>,
    ) -> MachineId {
        let Self { host, name, owner, state } = self;
        let is_former_child = |it: &StateMachine<C>| {
            it.status().is_some()
                && !it.is_running()
                && it.family().is_some_and(|it| it.name.is_some())
        };
        let is_global = world.get::<IsResource>(host).is_some();
        let is_taken = !world.get::<StateMachine<C>>(host).is_none_or(is_former_child);
        let entity = match (is_global, is_taken) {
            (true, _) => world.spawn_empty().id(),
            (false, true) => world.spawn(GuestOf(host)).id(),
            (false, false) => host,
        };
        let (child, due) = (MachineId::of::<C>(entity), world.resource::<Charts>().due.clone());
        if owner.with(world, |family, _| family.children.add(&state, child.clone())).is_none() {
            due.doubt_children([child.clone()].into_iter());
        }
        due.owe(owner.clone(), None);
        let family = machine.family_mut();
        (family.name, family.owner, family.due) = (Some(name), Some(owner), Some(due));
        (family.is_guest, family.host) = (entity != host, (is_taken && !is_global).then_some(host));
        world.entity_mut(entity).insert(machine);
        child
    }
}
