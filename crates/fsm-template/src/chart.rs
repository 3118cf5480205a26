//! A checked and lowered template: all that either engine needs.

use std::sync::Arc;

use fsm_core::{
    Deferral, Edge, Extra, KeptCells, Node, Shape, SignalId, StateId, TreeNode, Variable,
};

use crate::ast::{Hook, Template};
use crate::ir::{Routines, Sizes};

/// A checked and lowered template. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Chart {
    pub(crate) template: Arc<Template>,
    pub(crate) tables: Arc<Tables>,
    pub(crate) sizes: Sizes,
    pub(crate) routines: Arc<Routines>,
}

/// What a [`Shape`] borrows.
#[derive(Debug)]
pub(crate) struct Tables {
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) defaults: Vec<StateId>,
    pub(crate) extras: Vec<Extra>,
    pub(crate) trees: Vec<TreeNode>,
    pub(crate) grouping: GroupingTables,
    pub(crate) variables: Vec<Variable>,
    pub(crate) unsettled: Option<u32>,
    pub(crate) deferrals: Vec<Deferral>,
    pub(crate) kept: KeptCells,
    pub(crate) private: Vec<SignalId>,
}

/// What a [`Grouping`](fsm_core::Grouping) borrows.
#[derive(Debug)]
pub(crate) struct GroupingTables {
    pub(crate) lanes: Vec<u32>,
    pub(crate) told_apart: Vec<Vec<StateId>>,
    pub(crate) weights: Vec<u16>,
    pub(crate) count: u16,
}

impl Chart {
    /// The template that was lowered.
    #[must_use]
    pub fn template(&self) -> &Template {
        &self.template
    }

    /// The tables that describe the chart.
    #[inline]
    #[must_use]
    pub fn shape(&self) -> Shape<'_> {
        let tables = &*self.tables;
        let GroupingTables { lanes, weights, count, .. } = &tables.grouping;
        Shape {
            nodes: &tables.nodes,
            edges: &tables.edges,
            defaults: &tables.defaults,
            extras: &tables.extras,
            trees: fsm_core::TreeNodes(&tables.trees),
            grouping: fsm_core::Grouping { lanes, weights, count: *count },
            variables: &tables.variables,
            unsettled: tables.unsettled,
            deferrals: &tables.deferrals,
            kept: tables.kept,
            private: &tables.private,
        }
    }

    /// The states that its grouping [weighs](fsm_core::Grouping::weigh), for each lane. A single lane has no list.
    #[must_use]
    pub fn told_apart(&self) -> &[Vec<StateId>] {
        &self.tables.grouping.told_apart
    }

    /// What a machine needs room for.
    #[inline]
    #[must_use]
    pub fn sizes(&self) -> &Sizes {
        &self.sizes
    }

    /// The program.
    #[must_use]
    pub fn routines(&self) -> &Routines {
        &self.routines
    }

    /// The state whose ticks a hook sees. For the template's own actions and conditions there is
    /// none, and they see those of the first active leaf.
    #[must_use]
    pub fn timed_state(hook: &Hook) -> Option<StateId> {
        let is_read_on_entry = hook.kind == crate::ast::HookKind::Delay;
        Some(hook.state).filter(|&state| state != StateId::ROOT || is_read_on_entry)
    }
}
