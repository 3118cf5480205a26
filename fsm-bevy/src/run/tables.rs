//! A chart's machines as they lie in memory. A tick lists plain references to them, since a list of Bevy's `Mut` would be
//! nearly as large as the machines, and push them out of the cache.

use std::slice;

use bevy_ecs::change_detection::{ContiguousMut, Tick};
use bevy_ecs::prelude::*;

use crate::component::global::MachineComponent;
use crate::{Chart, StateMachine};

/// Machines that lie in a row. Writing to one does not mark it as changed.
pub(crate) struct Table<'a, C: Chart> {
    pub(crate) entities: &'a [Entity],
    pub(crate) machines: &'a mut [StateMachine<C>],
    pub(crate) last_changed: &'a [Tick],
}

/// Lends all that a query has.
pub(crate) fn with_tables<C: Chart, O: MachineComponent<C>, T>(
    query: &mut Query<'_, '_, (Entity, &mut O)>,
    borrow: impl FnOnce(Vec<Table<'_, C>>) -> T,
) -> T {
    if let Ok(tables) = query.contiguous_iter_mut() {
        let mut all: Vec<_> = tables
            .map(|(entities, it)| (entities, ContiguousMut::bypass_change_detection_split(it)))
            .collect();
        let tables = all.iter_mut().map(|(entities, (components, ticks))| Table {
            entities,
            machines: O::machines(components),
            last_changed: ticks.changed(),
        });
        return borrow(tables.collect());
    }
    // A game that disables entities with a sparse component has no rows that a query matches whole.
    let mut all: Vec<_> =
        query.iter_mut().map(|(entity, it)| (entity, it.last_changed(), it)).collect();
    let tables = all.iter_mut().map(|(entity, last_changed, component)| Table {
        entities: slice::from_ref(entity),
        machines: slice::from_mut(component.bypass_change_detection().machine()),
        last_changed: slice::from_ref(last_changed),
    });
    borrow(tables.collect())
}
