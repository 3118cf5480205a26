//! The resources that have to do with rollbacks.

use std::collections::BTreeMap;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;

/// How many machines of each chart have been inserted. Each machine's number gives it its seed and its place in the order of
/// service, so a rollback has to restore this resource too.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Resource),
    type_path = "fsm_bevy::rollback"
)]
pub struct MachineCounts(BTreeMap<String, u32>);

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
}

/// It is there from `begin_rollback` to `end_rollback`.
#[derive(Resource)]
pub(crate) struct RollingBack {
    pub(crate) since: Tick,
}
