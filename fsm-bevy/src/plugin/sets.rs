//! The system sets of every plugin, and the order of the charts in a schedule.

use std::any::type_name;
use std::collections::HashSet;

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::graph::DiGraph;
use bevy_ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleGraph, SystemKey,
    SystemSetKey,
};
use bevy_platform::hash::FixedHasher;
use indexmap::IndexSet;

use crate::Chart;
use crate::request::charts::Charts;

/// The systems of every [`MachinePlugin`](crate::MachinePlugin) in a schedule. Each chart goes through `Prepare`, `Tick` and
/// `Signals` in that order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MachineSystems {
    /// All of the below. Order your systems before or after this.
    All,
    /// Templates that have loaded or changed are taken up, and your messages become signals.
    Prepare,
    /// Machines tick.
    Tick,
    /// Signals that were sent as messages are handled.
    Signals,
    /// All of one chart, from [`of`](Self::of).
    #[non_exhaustive]
    Of(&'static str),
}

impl MachineSystems {
    /// All the systems of one chart.
    #[must_use]
    pub fn of<C: Chart>() -> Self {
        Self::Of(type_name::<C>())
    }
}

/// One chart's share of [`MachineSystems::Prepare`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Preparing(&'static str);

impl Preparing {
    pub(crate) fn of<C: Chart>() -> Self {
        Self(type_name::<C>())
    }
}

/// Wherever nothing else orders the systems of two charts, those of the plugin that was added first go first. Plain
/// `before`s would form a cycle with any other order that the game asks for.
#[derive(Debug)]
pub(crate) struct InPluginOrder;

impl ScheduleBuildPass for InPluginOrder {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let sets = world.resource::<Charts>().names().map(|name| MachineSystems::Of(name).intern());
        let members = sets
            .filter_map(|set| graph.system_sets.get_key(set))
            .map(|set| graph.hierarchy().neighbors(set.into()));
        let systems: Vec<_> = members.flatten().filter_map(|it| it.as_system()).collect();
        for (place, &later) in systems.iter().enumerate() {
            let mut followers = HashSet::new();
            follow(&order, later, &mut followers);
            for &earlier in systems[..place].iter().filter(|it| !followers.contains(it)) {
                order.add_edge(earlier, later);
            }
        }
        Ok(())
    }
}

fn follow(order: &DiGraph<SystemKey>, from: SystemKey, found: &mut HashSet<SystemKey>) {
    let mut open = vec![from];
    while let Some(system) = open.pop() {
        open.extend(order.neighbors(system).filter(|&it| found.insert(it)));
    }
}
