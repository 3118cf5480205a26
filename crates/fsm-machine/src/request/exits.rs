//! What a transition exits, for whoever keeps a machine's children.

use std::ops::Range;

use fsm_core::{Cells, StateId, View};

/// The states that one transition exits. It holds all that is needed to tell, since the machine may have moved on by the
/// time that this is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exits {
    states: Range<StateId>,
    /// The states that were active or paused before it.
    alive: Box<[StateId]>,
}

impl Exits {
    #[doc(hidden)]
    #[must_use]
    pub fn new(states: Range<StateId>, before: View<'_, dyn Cells + '_>) -> Self {
        let paused = before.paused_leaves().flat_map(|leaf| before.shape.path(leaf));
        Self { states, alive: before.active().chain(paused).collect() }
    }

    pub(crate) fn contains(&self, state: StateId) -> bool {
        self.states.contains(&state)
    }

    pub(crate) fn was_alive(&self, state: StateId) -> bool {
        state == StateId::ROOT || self.alive.contains(&state)
    }
}
