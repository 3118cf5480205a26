//! A chart's machines as they lie in memory. A tick reaches them by table and row, since a list of Bevy's `Mut` would be
//! nearly as large as the machines, and push them out of the cache.

use std::slice;

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::*;

use crate::component::global::MachineComponent;
use crate::{Chart, StateMachine};

/// Machines that lie in a row, and their entities. Writing to one does not mark it as changed.
pub(crate) struct Table<'a, C: Chart> {
    pub(crate) entities: &'a [Entity],
    pub(crate) machines: &'a mut [StateMachine<C>],
}

/// Where a machine is. It holds for one run of a system.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) table: u32,
    pub(crate) row: u32,
}

impl Place {
    #[inline]
    pub(crate) fn entity<C: Chart>(self, tables: &[Table<'_, C>]) -> Entity {
        tables[self.table as usize].entities[self.row as usize]
    }

    #[inline]
    pub(crate) fn machine<'a, C: Chart>(
        self,
        tables: &'a mut [Table<'_, C>],
    ) -> &'a mut StateMachine<C> {
        &mut tables[self.table as usize].machines[self.row as usize]
    }
}

/// Lends all that a query has.
pub(crate) fn with_tables<C: Chart, O: MachineComponent<C>, T>(
    query: &mut Query<'_, '_, (Entity, &mut O)>,
    borrow: impl FnOnce(&mut [Table<'_, C>]) -> T,
) -> T {
    if let Ok(tables) = query.contiguous_iter_mut() {
        let tables = tables.map(|(entities, components)| {
            let (components, _) = ContiguousMut::bypass_change_detection_split(components);
            Table { entities, machines: O::machines(components) }
        });
        return borrow(&mut tables.collect::<Vec<_>>());
    }
    // A game that disables entities with a sparse component has no rows that a query matches whole.
    let mut all: Vec<_> = query.iter_mut().collect();
    let tables = all.iter_mut().map(|(entity, component)| Table {
        entities: slice::from_ref(entity),
        machines: slice::from_mut(component.bypass_change_detection().machine()),
    });
    borrow(&mut tables.collect::<Vec<_>>())
}
