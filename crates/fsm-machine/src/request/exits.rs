//! What a transition exits, for whoever keeps a machine's children.

use std::ops::Range;

use fsm_core::{Cells, StateId, View};

/// The states that one transition exits. It holds all that is needed to tell, since the machine may have moved on by the
/// time that this is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exits {
    states: Range<StateId>,
    /// The states that were active or paused before it: a bit for each of the first, so that most charts allocate nothing,
    /// and a list of the later ones.
    first_alive: [u64; 2],
    later_alive: Box<[StateId]>,
}

impl Exits {
    #[doc(hidden)]
    #[must_use]
    pub fn new(states: Range<StateId>, before: View<'_, dyn Cells + '_>) -> Self {
        let paused = before.paused_leaves().flat_map(|leaf| before.shape.path(leaf));
        let (mut first_alive, mut later_alive) = ([0; 2], Vec::new());
        for state in before.active().chain(paused) {
            match first_alive.get_mut(state.index() / 64) {
                Some(bits) => *bits |= 1 << (state.index() % 64),
                None => later_alive.push(state),
            }
        }
        Self { states, first_alive, later_alive: later_alive.into() }
    }

    pub(crate) fn contains(&self, state: StateId) -> bool {
        self.states.contains(&state)
    }

    pub(crate) fn was_alive(&self, state: StateId) -> bool {
        match self.first_alive.get(state.index() / 64) {
            Some(bits) => state == StateId::ROOT || bits >> (state.index() % 64) & 1 == 1,
            None => self.later_alive.contains(&state),
        }
    }
}
