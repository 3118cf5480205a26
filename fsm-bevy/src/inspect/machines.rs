//! The machines of one chart, with its type erased.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{Allow, ROQueryItem};
use bevy_ecs::system::SystemParam;
use fsm_inspector::{Change, Key, Machine, STOPPED, Saved, Template};
use fsm_runtime::drive::{Driver, Input, RunsWith};
use fsm_runtime::template::Value;

use super::catalog::{Catalog, machine_id};
use crate::cached::run_cached;
use crate::chart::takes::Takes;
use crate::component::global::{MachineComponent, held_by};
use crate::family::MachineId;
use crate::run::runner::Runner;
use crate::{Chart, GlobalMachine, Params, StateMachine};

type Visitor<'a> = &'a mut dyn FnMut(Machine<'_>);

/// One chart's share of the inspector's [`Game`](fsm_inspector::Game).
pub(super) trait InspectedChart: Send + Sync {
    fn has(&self, world: &World, template: u64) -> bool;

    fn count(&mut self, world: &World) -> usize;

    fn templates(&mut self, world: &World) -> Vec<Template>;

    fn source(&self, world: &World, template: u64) -> Option<Value>;

    fn each(&mut self, world: &World, template: u64, visit: Visitor<'_>);

    fn one(&mut self, world: &World, key: Key, visit: Visitor<'_>);

    /// Nothing, if the machine is another chart's.
    fn key_of(&self, world: &World, machine: &MachineId) -> Option<Key>;

    /// A machine's owner and its children.
    fn family(&mut self, world: &World, key: Key) -> Option<(Option<MachineId>, Vec<MachineId>)>;

    fn change(&mut self, world: &mut World, key: Key, change: Change) -> Result<bool, String>;

    fn vet(&self, world: &World, name: &str, template: &Value) -> Result<(), String>;

    fn reload(&self, world: &mut World, saved: &Saved) -> Result<(), String>;
}

type Columns<C> = (
    Entity,
    Option<&'static Name>,
    Has<Disabled>,
    AnyOf<(&'static StateMachine<C>, &'static GlobalMachine<C>)>,
);

pub(super) struct ChartMachines<C: Chart, P> {
    query: QueryState<Columns<C>, Allow<Disabled>>,
    param: PhantomData<fn() -> P>,
}

/// A machine that has started.
struct Row<'w, C: Chart> {
    entity: Entity,
    name: Option<&'w Name>,
    is_disabled: bool,
    is_global: bool,
    machine: &'w Driver<C::Engine>,
}

impl<'w, C: Chart> Row<'w, C> {
    fn new(
        (entity, name, is_disabled, (local, global)): ROQueryItem<'w, '_, Columns<C>>,
    ) -> Option<Self> {
        let machine = local.or(global.map(|global| &global.0))?.started()?;
        Some(Self { entity, name, is_disabled, is_global: local.is_none(), machine })
    }

    fn template(&self) -> u64 {
        C::Catalog::id(self.machine)
    }

    fn show(&self, visit: Visitor<'_>) {
        let view = self.machine.view().by_name();
        visit(Machine {
            id: machine_id::<C>(self.entity),
            name: self.name.map_or(if self.is_global { "global" } else { "" }, Name::as_str),
            entity: (!self.is_global).then_some(&self.entity),
            is_suspended: self.is_disabled,
            ..Machine::new(&view)
        });
    }
}

impl<C: Chart, P> ChartMachines<C, P> {
    pub(super) fn new(world: &mut World) -> Self {
        Self { query: world.query_filtered(), param: PhantomData }
    }

    fn rows<'w>(&mut self, world: &'w World) -> impl Iterator<Item = Row<'w, C>> {
        self.query.iter(world).filter_map(Row::new)
    }

    #[expect(clippy::cast_possible_truncation, reason = "the entity is the lower half")]
    fn row<'w>(&mut self, world: &'w World, key: Key) -> Option<Row<'w, C>> {
        let columns = self.query.get(world, Entity::try_from_bits(key.machine as u64)?).ok()?;
        Row::new(columns).filter(|row| row.template() == key.template)
    }
}

impl<C: Takes<P>, P: SystemParam + 'static> InspectedChart for ChartMachines<C, P> {
    fn has(&self, world: &World, template: u64) -> bool {
        C::Catalog::name(world, template).is_some()
    }

    fn count(&mut self, world: &World) -> usize {
        self.query.query(world).count()
    }

    fn templates(&mut self, world: &World) -> Vec<Template> {
        let mut counts = BTreeMap::new();
        self.rows(world).for_each(|row| *counts.entry(row.template()).or_default() += 1);
        let template =
            |(id, machines)| Some(Template { id, name: C::Catalog::name(world, id)?, machines });
        let mut templates: Vec<_> = counts.into_iter().filter_map(template).collect();
        // The page follows the last version that is listed.
        templates.sort_by(|a, b| a.name.cmp(&b.name));
        templates
    }

    fn source(&self, world: &World, template: u64) -> Option<Value> {
        C::Catalog::source(world, template)
    }

    /// The query's own order changes whenever a component comes or goes.
    fn each(&mut self, world: &World, template: u64, visit: Visitor<'_>) {
        let mut rows: Vec<_> = self.rows(world).filter(|row| row.template() == template).collect();
        rows.sort_by_key(|row| row.entity.index_u32());
        for row in rows {
            row.show(visit);
        }
    }

    fn one(&mut self, world: &World, key: Key, visit: Visitor<'_>) {
        if let Some(row) = self.row(world, key) {
            row.show(visit);
        }
    }

    fn key_of(&self, world: &World, id: &MachineId) -> Option<Key> {
        let machine =
            held_by::<C>(world, id.entity).filter(|_| *id == MachineId::of::<C>(id.entity))?;
        Some(Key {
            template: C::Catalog::id(machine.started()?),
            machine: machine_id::<C>(id.entity),
        })
    }

    fn family(&mut self, world: &World, key: Key) -> Option<(Option<MachineId>, Vec<MachineId>)> {
        let family = held_by::<C>(world, self.row(world, key)?.entity)?.family()?;
        Some((family.owner.clone(), family.children.running().cloned().collect()))
    }

    fn change(&mut self, world: &mut World, key: Key, change: Change) -> Result<bool, String> {
        let row = self.row(world, key).filter(|row| row.machine.view().is_running());
        let Row { entity, is_disabled, .. } = row.ok_or(STOPPED)?;
        if is_disabled && matches!(change, Change::Emit(_)) {
            return Ok(false);
        }
        let made = run_cached(world, make::<C, P>, (entity, change));
        made.map_err(|error| error.to_string())?.0
    }

    fn vet(&self, world: &World, name: &str, template: &Value) -> Result<(), String> {
        C::Catalog::vet(world, name, template)
    }

    fn reload(&self, world: &mut World, saved: &Saved) -> Result<(), String> {
        C::Catalog::reload(world, saved)
    }
}

/// Bevy would take a plain `Result` for the system's own failure.
struct Answer(Result<bool, String>);

fn make<C: Takes<P>, P: SystemParam + 'static>(
    In((entity, wanted)): In<(Entity, Change)>,
    mut local: Query<'_, '_, &mut StateMachine<C>, Allow<Disabled>>,
    mut global: Query<'_, '_, &mut GlobalMachine<C>, Allow<Disabled>>,
    mut runner: Runner<'_, '_, C, P>,
) -> Answer {
    let mut answer = Err(STOPPED.into());
    let global = global.get_mut(entity).map(|it| it.map_unchanged(MachineComponent::machine));
    if let Ok(component) = local.get_mut(entity).or(global) {
        runner.visit(entity, component, |runner, machine| {
            answer = make_in(runner, entity, machine, &wanted);
            answer.is_ok()
        });
    }
    Answer(answer)
}

fn make_in<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    entity: Entity,
    machine: &mut StateMachine<C>,
    change: &Change,
) -> Result<bool, String> {
    let input = match change {
        Change::Emit(signal) => {
            let engine = machine.started().ok_or(STOPPED)?.view().engine();
            RunsWith::<Params<P>, Entity>::resolve(engine, signal)
                .map_err(|why| why.to_string())?;
            Input::Signal(signal as _)
        }
        Change::Cancel => Input::Cancel,
        Change::Set(name, value) => {
            let set =
                machine.write_vars(|body| C::machine_mut(body).map(|it| it.set_var(name, *value)));
            return set.ok_or(STOPPED)?.map(|()| true).map_err(|why| why.to_string());
        }
    };
    Ok(runner.call(entity, machine, input).acted)
}
