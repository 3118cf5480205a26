//! The resources that have to do with rollbacks.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;

/// How many machines of each chart have been inserted. Each machine's number gives it its seed and its place in the order of
/// service, so a rollback has to restore this resource too. That also restores which machines still wait for their `on_cancel`.
#[derive(Resource, Clone, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Resource),
    type_path = "fsm_bevy::rollback"
)]
pub struct MachineCounts(
    BTreeMap<String, u32>,
    #[cfg_attr(feature = "reflect", reflect(ignore, clone))]
    BTreeMap<TypeId, Vec<Arc<dyn Uncancelled>>>,
);

/// A clone of a [dropped](crate::run::dropped) machine that waits for its `on_cancel`.
pub(crate) trait Uncancelled: Any + Send + Sync {
    fn mapped(&self, mapper: &mut dyn EntityMapper) -> Option<Arc<dyn Uncancelled>>;
}

impl MapEntities for MachineCounts {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for machines in self.1.values_mut() {
            *machines = machines.iter().filter_map(|it| it.mapped(mapper)).collect();
        }
    }
}

impl fmt::Debug for MachineCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MachineCounts").field(&self.0).finish_non_exhaustive()
    }
}

impl PartialEq for MachineCounts {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for MachineCounts {}

impl Hash for MachineCounts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl MachineCounts {
    /// The number for another machine. It is never 0.
    pub(crate) fn next(&mut self, chart: &str) -> u32 {
        if let Some(count) = self.0.get_mut(chart) {
            *count = count.checked_add(1).unwrap_or(1);
            return *count;
        }
        self.0.insert(chart.to_owned(), 1);
        1
    }

    pub(crate) fn uncancelled<C: 'static>(&self) -> &[Arc<dyn Uncancelled>] {
        self.1.get(&TypeId::of::<C>()).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn set_uncancelled<C: 'static>(&mut self, machines: Vec<Arc<dyn Uncancelled>>) {
        self.1.insert(TypeId::of::<C>(), machines);
    }
}

/// It is there from `begin_rollback` to `end_rollback`.
#[derive(Resource)]
pub(crate) struct RollingBack {
    pub(crate) since: Tick,
}
