//! Finding the states that a save names.

use std::collections::HashMap;

use fsm_core::StateId;
use fsm_save::{Problem, SaveError};

use crate::chart::labels::Labels;

/// A template's states by name.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct StateIndex<'a> {
    pub(super) labels: &'a dyn Labels,
    by_name: HashMap<&'a str, StateId>,
}

impl<'a> StateIndex<'a> {
    pub fn new(labels: &'a dyn Labels) -> Self {
        let states = (1..labels.shape().nodes.len()).map(StateId::new);
        Self { labels, by_name: states.map(|state| (labels.state_name(state), state)).collect() }
    }

    pub(super) fn find(&self, name: &str) -> Result<StateId, SaveError> {
        self.by_name.get(name).copied().ok_or_else(|| Problem::UnknownState(name.into()).into())
    }

    pub(super) fn find_or_root(&self, name: Option<&str>) -> Result<StateId, SaveError> {
        name.map_or(Ok(StateId::ROOT), |name| self.find(name))
    }
}
