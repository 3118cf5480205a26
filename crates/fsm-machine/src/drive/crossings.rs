//! The states that a call exits and enters, worked out from its transitions.
//!
//! A step exits all that was active inside the domains of its transitions, and enters all that is
//! active there afterwards. So generated code needs no operations for this, and pays nothing for it.

use fsm_core::{Cells, Goal, Shape, StateId, Taken, View};

/// A state has become active, or is no longer. Pausing and resuming count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// It is no longer active.
    Exit(StateId),
    /// It has become active.
    Entry(StateId),
}

/// Collects the crossings of one call after another.
#[derive(Debug, Default)]
pub struct Crossings {
    /// Those of the last call, in the order that their hooks ran.
    pub list: Vec<Crossing>,
    /// The domains of the step that is being taken, and what was active before it.
    domains: Vec<StateId>,
    before: Vec<StateId>,
}

impl Crossings {
    pub(super) fn begin(&mut self, is_start: bool) {
        self.list.clear();
        self.before.clear();
        self.domains.clear();
        self.domains.extend(is_start.then_some(StateId::ROOT));
    }

    pub(super) fn take(&mut self, shape: Shape<'_>, taken: Taken<'_>) {
        if !taken.is_joint {
            let view = View { shape, cells: taken.cells, now: 0 };
            self.finish(view);
            self.before.clear();
            self.before.extend(view.active());
        }
        let edge = shape.edge(taken.transition);
        self.domains.extend((edge.goal != Goal::Stay).then_some(edge.domain));
    }

    /// Ends a step.
    pub(super) fn finish(&mut self, view: View<'_, impl Cells + ?Sized>) {
        if self.domains.is_empty() {
            return;
        }
        let is_inside = |&state: &StateId| {
            self.domains.iter().any(|&domain| domain != state && view.shape.covers(domain, state))
        };
        self.list.extend(self.before.iter().copied().rev().filter(is_inside).map(Crossing::Exit));
        self.list.extend(view.active().filter(is_inside).map(Crossing::Entry));
        self.domains.clear();
    }
}
