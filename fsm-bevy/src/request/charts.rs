//! Reaching a machine of any chart.

use std::any::{TypeId, type_name};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use fsm_runtime::drive::{Queued, StartRequest};
use fsm_runtime::{HookError, StateView, TemplateId};

use crate::cached::run_cached;
use crate::component::global::held_by;
use crate::component::notes::Removal;
use crate::family::chain::Chain;
use crate::family::due::Due;
use crate::family::{Family, MachineId};
use crate::plugin::settings::Settings;
use crate::run::{arrival, dropped, removal};
use crate::signal::delivery::{Audience, deliver};
use crate::{ActionFailed, Chart, GlobalMachine, MachineCounts, StateMachine};

/// Is given a machine's family, and a view of it if it has started.
type Visit<'a> = &'a mut dyn FnMut(&mut Family, Option<StateView<'_>>);

type Start =
    Arc<dyn Fn(&mut World, StartRequest, NewMachine) -> Result<(), HookError> + Send + Sync>;

type Broadcast = Arc<dyn Fn(&mut World, Queued) + Send + Sync>;

#[derive(Resource, Default)]
pub(crate) struct Charts {
    /// In the order that their plugins were added.
    all: Vec<ErasedChart>,
    pub(crate) templates: HashMap<TemplateId, Registered>,
    pub(crate) due: Due,
    /// For each chart that has state components, what puts those right after a rollback.
    pub(crate) show_restored: Vec<fn(&mut World)>,
}

/// What hooks can do with a template.
#[derive(Clone)]
pub(crate) struct Registered {
    pub(crate) start: Start,
    pub(crate) broadcast: Broadcast,
}

/// Where a machine goes, and whose it is.
#[derive(Clone)]
pub(crate) struct NewMachine {
    /// Nothing, for a global one.
    pub(crate) host: Option<Entity>,
    /// Whether it is a child, and its owner acts for that entity too.
    pub(crate) shares_host: bool,
    pub(crate) name: String,
    pub(crate) asker: MachineId,
    /// The state of that machine which owns it, if it is a child.
    pub(crate) state: Option<String>,
    pub(crate) chain: Chain,
}

/// What can be done with a chart's machine, without knowing the chart.
#[derive(Clone, Copy)]
pub(crate) struct ErasedChart {
    /// The name of its type.
    pub(crate) name: &'static str,
    pub(crate) signal: TypeId,
    /// Its `StateMachine`.
    pub(crate) local: ComponentId,
    /// Its `GlobalMachine`.
    pub(crate) global: ComponentId,
    pub(crate) identity: fn(&World, Entity) -> Option<Identity<'_>>,
    visit: fn(&mut World, Entity, Visit<'_>),
    /// Has it run no hook and trigger no event when it is removed.
    pub(crate) silence: fn(&mut World, Entity),
    pub(crate) send: fn(&mut World, Entity, Queued),
    pub(crate) fail: fn(&mut World, Entity, HookError),
    pub(crate) in_families: fn(&mut World) -> Vec<Entity>,
    pub(crate) notice_assigned: fn(&mut World),
    /// Runs each `on_cancel` that need wait no longer, once this entity is enabled.
    pub(crate) retry_dropped: fn(&World, &mut Commands<'_, '_>, Entity),
    pub(crate) roll_back_dropped: fn(&World),
    pub(crate) look_for_observers: fn(&World),
    pub(crate) check_rate: fn(&World),
}

/// What tells a machine that has not stopped from others.
pub(crate) struct Identity<'a> {
    pub(crate) number: u32,
    pub(crate) name: Option<&'a str>,
    pub(crate) default_name: Option<&'a str>,
    family: Option<&'a Family>,
}

impl ErasedChart {
    pub(crate) fn of<C: Chart>(world: &mut World) -> Self {
        Self {
            name: type_name::<C>(),
            signal: TypeId::of::<C::Signal>(),
            local: world.register_component::<StateMachine<C>>(),
            global: world.register_component::<GlobalMachine<C>>(),
            identity: |world, entity| {
                let machine = held_by::<C>(world, entity).filter(|it| it.is_alive())?;
                Some(Identity {
                    number: machine.number,
                    name: machine.name(),
                    default_name: C::default_name(&machine.body),
                    family: machine.family(),
                })
            },
            visit: visit::<C>,
            silence: |world, entity| {
                if let Some(mut machine) = held_mut::<C>(world, entity) {
                    machine.notes_mut().removal = Some(Removal::silent(entity));
                }
            },
            send: |world, entity, signal| deliver(world, Audience::<C>::One(entity), signal),
            fail: |world, entity, error| {
                log::error!("`{}` of {entity}: {error}", type_name::<C>());
                world.trigger(ActionFailed::<C> { entity, error, chart: PhantomData });
                world.flush();
            },
            in_families: in_families::<C>,
            notice_assigned: |world| {
                let result = run_cached(world, arrival::receive_written::<C>, ());
                result.expect("the plugin has added all that it needs");
            },
            retry_dropped: removal::retry_dropped::<C>,
            roll_back_dropped: dropped::roll_back::<C>,
            look_for_observers: Settings::<C>::look_for_observers,
            check_rate: |world| {
                let settings = world.resource::<Settings<C>>();
                settings.check_rate(type_name::<C>(), C::tick_rate(), world.get_resource());
            },
        }
    }

    pub(crate) fn on(self, entity: Entity) -> MachineId {
        MachineId { entity, chart: self.name.into() }
    }

    /// Removes an entity's machine, which cancels it.
    pub(crate) fn remove(self, world: &mut World, entity: Entity) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove_by_ids(&[self.local, self.global]);
        }
    }
}

impl Charts {
    pub(crate) fn add(&mut self, chart: ErasedChart) {
        self.all.push(chart);
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = ErasedChart> + Clone {
        self.all.iter().copied()
    }

    pub(crate) fn find(&self, template: &TemplateId) -> Result<Registered, String> {
        let missing =
            || format!("no plugin has `{template}`; add that of its machine, or use `register_at`");
        self.templates.get(template).cloned().ok_or_else(missing)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.all.iter().map(|it| it.name)
    }
}

impl MachineId {
    pub(crate) fn erased(&self, world: &World) -> Option<ErasedChart> {
        world.resource::<Charts>().all().find(|it| it.name == self.chart)
    }

    /// Its place among all machines, which does not depend on its entity.
    pub(crate) fn rank(&self, world: &World) -> Option<impl Ord + use<>> {
        let chart = self.erased(world)?;
        let tie_break = world.resource::<MachineCounts>().tie_break(chart.name, self.entity);
        Some((chart.name, (chart.identity)(world, self.entity)?.number, tie_break))
    }

    /// Nothing, if the machine is gone, has stopped or has none.
    pub(crate) fn family<'a>(&self, world: &'a World) -> Option<&'a Family> {
        (self.erased(world)?.identity)(world, self.entity)?.family
    }

    /// Reports a problem as its `ActionFailed`.
    pub(crate) fn fail(&self, world: &mut World, problem: String) {
        if let Some(chart) = self.erased(world) {
            (chart.fail)(world, self.entity, HookError::displayed(problem));
        }
    }

    /// Nothing, if the machine is gone, has stopped or has no family. One that waits for its template has no view.
    pub(crate) fn with<T>(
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

fn held_mut<C: Chart>(world: &mut World, entity: Entity) -> Option<Mut<'_, StateMachine<C>>> {
    let entity = world.get_entity_mut(entity).ok()?;
    if entity.contains::<GlobalMachine<C>>() {
        return entity.into_mut::<GlobalMachine<C>>().map(|it| it.map_unchanged(|it| &mut it.0));
    }
    entity.into_mut()
}

fn visit<C: Chart>(world: &mut World, entity: Entity, act: Visit<'_>) {
    let Some(mut machine) = held_mut::<C>(world, entity).filter(|it| it.is_alive()) else { return };
    let has_started = machine.status().is_some();
    let StateMachine { body, notes, .. } = machine.bypass_change_detection();
    if let Some(family) = notes.as_mut().and_then(|notes| notes.family.as_mut()) {
        act(family, C::machine(body).filter(|_| has_started).map(|it| it.view().by_name()));
    }
}

/// The entities whose machine of a chart has a family.
fn in_families<C: Chart>(world: &mut World) -> Vec<Entity> {
    let mut local = world.query_filtered::<(Entity, &StateMachine<C>), Allow<Disabled>>();
    let mut global = world.query::<(Entity, &GlobalMachine<C>)>();
    let all = local.iter(world).chain(global.iter(world).map(|(entity, it)| (entity, &it.0)));
    all.filter(|(_, machine)| machine.family().is_some()).map(|(entity, _)| entity).collect()
}
