//! The behaviors and the blackboard of a loaded machine.

use fsm_runtime::behavior::{Blackboard, NodeInfo};
use fsm_runtime::drive::Driver;

use crate::{Loaded, StateMachine, Vocabulary};

impl<V: Vocabulary> StateMachine<Loaded<V>> {
    /// The nodes of the active states' behaviors that are running, a parent before its children.
    pub fn running_nodes(&self) -> impl Iterator<Item = NodeInfo<'_>> {
        self.started().into_iter().flat_map(|it| it.view().running_nodes())
    }

    /// Its blackboard, once its template has loaded.
    #[must_use]
    pub fn blackboard(&self) -> Option<&Blackboard> {
        Some(self.body.machine.as_ref()?.view().blackboard())
    }

    /// The same, for changing it.
    pub fn blackboard_mut(&mut self) -> Option<&mut Blackboard> {
        self.body.machine.as_mut().map(Driver::blackboard_mut)
    }
}
