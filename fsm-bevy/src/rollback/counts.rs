//! What a rollback or a scene has to restore besides the machines.

use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bevy_ecs::entity::{EntityHashMap, EntityHashSet, MapEntities};
use bevy_ecs::prelude::*;
#[cfg(feature = "reflect")]
use bevy_reflect::serde::{ReflectDeserializeWithRegistry, ReflectSerializeWithRegistry};

/// How many machines of each chart have been inserted. Each machine's number gives it its seed and its place in the order of
/// service, so a rollback or a scene has to restore this resource too. It also keeps the machines that still wait for their `on_cancel`.
#[derive(Resource, Clone, Default)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(opaque, Resource, Clone, Debug, SerializeWithRegistry, DeserializeWithRegistry),
    type_path = "fsm_bevy"
)]
#[component(map_entities)]
pub struct MachineCounts(pub(crate) BTreeMap<String, ChartCount>);

/// What is kept for one chart, under the name of its type.
#[derive(Clone, Default)]
pub(crate) struct ChartCount {
    pub(crate) last_number: u32,
    /// The number that each entity's machine had when it was inserted. Machines that are assigned may have none, or that of
    /// another, and this orders those.
    pub(crate) first_numbers: EntityHashMap<u32>,
    /// Whether those come from a scene, which may have left some of their entities out.
    pub(crate) may_have_strays: bool,
    /// The entities on which scenes have inserted machines, until those are first called.
    pub(crate) added_by_scenes: EntityHashSet,
    pub(crate) uncancelled: Vec<Arc<dyn AnyUncancelled>>,
}

/// An [`Uncancelled`](crate::run::dropped::Uncancelled) of any chart.
pub(crate) trait AnyUncancelled: Any + Send + Sync {
    fn mapped(&self, mapper: &mut dyn EntityMapper) -> Option<Arc<dyn AnyUncancelled>>;
}

impl ChartCount {
    /// It is never 0.
    pub(crate) fn next_number(&mut self) -> u32 {
        self.last_number = self.last_number.checked_add(1).unwrap_or(1);
        self.last_number
    }
}

impl MachineCounts {
    pub(crate) fn of<C>(&mut self) -> &mut ChartCount {
        let chart = type_name::<C>();
        if !self.0.contains_key(chart) {
            self.0.insert(chart.to_owned(), ChartCount::default());
        }
        self.0.get_mut(chart).expect("it has just been added")
    }

    /// Orders the machines of a chart that have one number. An entity's index may differ between peers, so it only decides
    /// if a rollback has left this resource unmapped.
    pub(crate) fn tie_break(&self, chart: &str, entity: Entity) -> (u32, u32) {
        let number = self.0.get(chart).and_then(|it| it.first_numbers.get(&entity));
        (number.copied().unwrap_or(0), entity.index_u32())
    }

    fn last_numbers(&self) -> BTreeMap<&str, u32> {
        let used = self.0.iter().filter(|(_, it)| it.last_number != 0);
        used.map(|(chart, it)| (&**chart, it.last_number)).collect()
    }
}

impl MapEntities for MachineCounts {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for ChartCount { first_numbers, added_by_scenes, uncancelled, .. } in self.0.values_mut() {
            *first_numbers = first_numbers
                .iter()
                .map(|(&entity, &it)| (mapper.get_mapped(entity), it))
                .collect();
            added_by_scenes.map_entities(mapper);
            *uncancelled = uncancelled.iter().filter_map(|it| it.mapped(mapper)).collect();
        }
    }
}

impl fmt::Debug for MachineCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("MachineCounts").field(&self.last_numbers()).finish_non_exhaustive()
    }
}

impl PartialEq for MachineCounts {
    fn eq(&self, other: &Self) -> bool {
        self.last_numbers() == other.last_numbers()
    }
}

impl Eq for MachineCounts {}

impl Hash for MachineCounts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.last_numbers().hash(state);
    }
}
