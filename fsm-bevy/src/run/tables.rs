//! A chart's machines as they lie in memory. A tick lists plain references to them, since a list of Bevy's `Mut` would be
//! nearly as large as the machines, and push them out of the cache.

use std::panic::Location;
use std::slice;

use bevy_ecs::change_detection::{ContiguousMut, Tick};
use bevy_ecs::prelude::*;

use crate::component::global::MachineComponent;
use crate::{Chart, StateMachine};

/// Machines that lie in a row. Writing to one does not mark it as changed.
pub(crate) struct Table<'e, 'm, C: Chart> {
    pub(crate) entities: &'e [Entity],
    pub(crate) machines: &'m mut [StateMachine<C>],
    pub(crate) last_changed: &'m [Tick],
}

/// Lends all that a query has. `borrow` gives back the entities of the machines that have changed, as the tables have them.
pub(crate) fn with_tables<C: Chart, O: MachineComponent<C>>(
    query: &mut Query<'_, '_, (Entity, &mut O)>,
    borrow: impl for<'e> FnOnce(Vec<Table<'e, '_, C>>) -> Vec<&'e Entity>,
) {
    match query.contiguous_iter_mut() {
        Ok(tables) => lend_tables(tables, borrow),
        // A game that disables entities with a sparse component has no rows that a query matches whole.
        Err(_) => lend_each(query.iter_mut(), borrow),
    }
}

fn lend_tables<'w, C: Chart, O: MachineComponent<C>>(
    tables: impl Iterator<Item = (&'w [Entity], ContiguousMut<'w, O>)>,
    borrow: impl for<'e> FnOnce(Vec<Table<'e, '_, C>>) -> Vec<&'e Entity>,
) {
    let split = |(entities, it)| (entities, ContiguousMut::bypass_change_detection_split(it));
    let mut all: Vec<(&[Entity], _)> = tables.map(split).collect();
    // An entity's address then tells its table and its row, in a fraction of the time that the query takes to find it.
    all.sort_unstable_by_key(|(entities, _)| entities.as_ptr());
    let tables = all.iter_mut().map(|(entities, (components, ticks))| Table {
        entities,
        machines: O::machines(components),
        last_changed: ticks.changed(),
    });
    for entity in borrow(tables.collect()) {
        let table = all.partition_point(|(entities, _)| entities.as_ptr_range().end <= entity);
        let (entities, (_, ticks)) = &mut all[table];
        let row = entities.element_offset(entity).expect("it is one of those that were lent");
        ticks.changed_mut()[row] = ticks.this_run();
        ticks.changed_by_mut().map(|callers| callers[row] = Location::caller());
    }
}

fn lend_each<'w, C: Chart, O: MachineComponent<C>>(
    rows: impl Iterator<Item = (Entity, Mut<'w, O>)>,
    borrow: impl for<'e> FnOnce(Vec<Table<'e, '_, C>>) -> Vec<&'e Entity>,
) {
    let (entities, mut components): (Vec<_>, Vec<_>) =
        rows.map(|(entity, it)| (entity, (it.last_changed(), it))).unzip();
    let tables = entities.iter().zip(&mut components).map(|(entity, (last_changed, it))| Table {
        entities: slice::from_ref(entity),
        machines: slice::from_mut(it.bypass_change_detection().machine()),
        last_changed: slice::from_ref(last_changed),
    });
    for row in borrow(tables.collect()).into_iter().filter_map(|it| entities.element_offset(it)) {
        components[row].1.set_changed();
    }
}
