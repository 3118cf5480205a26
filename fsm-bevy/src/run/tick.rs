//! The system that ticks a chart's machines.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

use super::order::{Numbered, in_order, order_of};
use super::runner::Runner;
use super::systems::Machines;
use super::tables::{Place, Table, with_tables};
use crate::chart::takes::Takes;
use crate::component::Phase;
use crate::component::global::MachineComponent;
use crate::{Chart, StateMachine};

/// So many machines are grouped at a time. Fewer mispredict more, and more do not stay in the cache.
const BLOCK: usize = 512;

/// By [group](fsm_runtime::drive::Driver::group), those of a block. Serving each group in a row is what a processor predicts.
type Groups = Vec<Vec<Place>>;

/// A machine that has to be given this tick.
#[derive(Clone, Copy)]
pub(crate) struct Due {
    place: Place,
    group: u32,
}

/// What a first pass over the machines finds.
struct Counted {
    due: Vec<Numbered<Due>>,
    /// Those that have to catch up before their tick is counted.
    unsettled: Vec<Numbered<(Entity, Place)>>,
}

/// Ticks the global machine, and then those others that are due, grouped by state.
pub(crate) fn tick<C: Takes<P>, P: SystemParam + 'static>(
    machines: Machines<'_, '_, C, P>,
    mut groups: Local<'_, Groups>,
) {
    let Machines { mut local, mut global, mut runner, .. } = machines;
    runner.cancel_dropped();
    if !(local.is_empty() && global.is_empty() || runner.is_held()) {
        tick_all(&mut runner, &mut global, &mut groups);
        tick_all(&mut runner, &mut local, &mut groups);
    }
}

fn tick_all<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    query: &mut Query<'_, '_, (Entity, &mut impl MachineComponent<C>)>,
    groups: &mut Groups,
) {
    let Counted { mut due, unsettled } = with_tables(query, count_ticks);
    for (entity, place) in in_order(&unsettled, |it| runner.tie_break(it.0)) {
        let Ok((_, component)) = query.get_mut(entity) else { continue };
        runner.visit(entity, component, |runner, machine| {
            runner.catch_up(entity, machine);
            if machine.phase == Phase::Started {
                due.extend(count_tick(machine, place));
            }
            false
        });
    }
    for entity in with_tables(query, |tables| serve(runner, tables, &due, groups)) {
        if let Ok((_, mut component)) = query.get_mut(entity) {
            component.set_changed();
        }
    }
}

#[inline(never)]
fn count_ticks<C: Chart>(tables: &mut [Table<'_, C>]) -> Counted {
    let mut due = Vec::with_capacity(tables.iter().map(|it| it.machines.len()).sum());
    let mut unsettled = Vec::new();
    for (Table { entities, machines }, table) in tables.iter_mut().zip(0..) {
        if !count_settled(machines, table, &mut due) {
            let rows = machines.iter().zip(*entities).zip(0..).filter(|it| !it.0.0.is_settled);
            unsettled.extend(rows.map(|((machine, &entity), row)| Numbered {
                number: machine.number,
                item: (entity, Place { table, row }),
            }));
        }
    }
    Counted { due, unsettled }
}

/// Tells whether all are settled.
#[inline(never)]
fn count_settled<C: Chart>(
    machines: &mut [StateMachine<C>],
    table: u32,
    due: &mut Vec<Numbered<Due>>,
) -> bool {
    let mut are_settled = true;
    for (machine, row) in machines.iter_mut().zip(0..) {
        if !machine.is_settled {
            are_settled = false;
        } else if let Some(machine) = count_tick(machine, Place { table, row }) {
            due.push(machine);
        }
    }
    are_settled
}

#[inline]
fn count_tick<C: Chart>(component: &mut StateMachine<C>, place: Place) -> Option<Numbered<Due>> {
    let machine = C::machine_mut(&mut component.body)?;
    let group = machine.count_tick().then(|| machine.group().try_into().unwrap_or(0))?;
    Some(Numbered { number: component.number, item: Due { place, group } })
}

/// Gives the entities whose machines have changed.
fn serve<C: Takes<P>, P: SystemParam + 'static>(
    runner: &mut Runner<'_, '_, C, P>,
    tables: &mut [Table<'_, C>],
    due: &[Numbered<Due>],
    groups: &mut Groups,
) -> Vec<Entity> {
    let mut changed = Vec::new();
    for block in order_of(due, |it| runner.tie_break(it.place.entity(tables))).chunks(BLOCK) {
        sort_into(groups, block, due);
        for group in groups.iter_mut().filter(|it| !it.is_empty()) {
            if runner.settings.is_observed() {
                tick_group::<C, P, true>(runner, tables, group, &mut changed);
            } else {
                tick_group::<C, P, false>(runner, tables, group, &mut changed);
            }
            group.clear();
        }
    }
    changed
}

fn sort_into(groups: &mut Groups, block: &[u32], due: &[Numbered<Due>]) {
    for &index in block {
        let Some(&Numbered { item: Due { place, group }, .. }) = due.get(index as usize) else {
            continue;
        };
        match groups.get_mut(group as usize) {
            Some(group) => group.push(place),
            None => add_group(groups, group, place),
        }
    }
}

#[cold]
fn add_group(groups: &mut Groups, group: u32, place: Place) {
    groups.resize_with(group as usize, Vec::new);
    groups.push(vec![place]);
}

/// One copy serves every tick that nobody observes, so that the step has one caller and is inlined.
#[inline(never)]
fn tick_group<C: Takes<P>, P: SystemParam + 'static, const IS_OBSERVED: bool>(
    runner: &mut Runner<'_, '_, C, P>,
    tables: &mut [Table<'_, C>],
    group: &[Place],
    changed: &mut Vec<Entity>,
) {
    // Catching a panic for each machine would keep its step's values on the stack.
    let mut waiting = group.iter();
    while let Err(panic) = catch_unwind(AssertUnwindSafe(|| {
        for &place in &mut waiting {
            let entity = place.entity(tables);
            if runner.tick(entity, place.machine(tables), IS_OBSERVED) {
                changed.push(entity);
            }
        }
    })) {
        let place = group[group.len() - waiting.len() - 1];
        let entity = place.entity(tables);
        runner.recover(entity, place.machine(tables), &*panic);
        changed.push(entity);
    }
}
