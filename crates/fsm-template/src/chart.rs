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
    pub(crate) grouping: Vec<u32>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) unsettled: Option<u32>,
    pub(crate) deferrals: Vec<Deferral>,
    pub(crate) kept: KeptCells,
    pub(crate) private: Vec<SignalId>,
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
        Shape {
            nodes: &tables.nodes,
            edges: &tables.edges,
            defaults: &tables.defaults,
            extras: &tables.extras,
            trees: fsm_core::TreeNodes(&tables.trees),
            grouping: &tables.grouping,
            variables: &tables.variables,
            unsettled: tables.unsettled,
            deferrals: &tables.deferrals,
            kept: tables.kept,
            private: &tables.private,
        }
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
