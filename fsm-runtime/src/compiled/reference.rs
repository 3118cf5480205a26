//! Questions about a generated machine.

use core::fmt;

use fsm_core::{Status, View};

use crate::machine::{Compiled, id_of, state_of};

/// A compiled machine as its owner sees it at the current tick.
pub struct MachineRef<'a, M> {
    machine: &'a M,
    now: u64,
}

impl<'a, M: Compiled> MachineRef<'a, M> {
    #[doc(hidden)]
    #[inline]
    pub fn standalone(machine: &'a M) -> Self {
        Self::new(machine, crate::standalone::NOW)
    }

    #[inline]
    pub(crate) fn new(machine: &'a M, now: u64) -> Self {
        Self { machine, now }
    }

    /// The first active leaf.
    #[inline]
    #[must_use]
    pub fn state(self) -> M::State {
        self.machine.first_leaf()
    }

    /// The active leaves, in document order.
    pub fn leaves(self) -> impl Iterator<Item = M::State> + Clone + use<'a, M> {
        self.view().leaves().map(state_of)
    }

    /// Whether a state is active. A paused one is not.
    #[inline]
    #[must_use]
    pub fn is_in(self, state: M::State) -> bool {
        self.view().is_active(id_of(state))
    }

    /// The ticks spent in the first active leaf.
    #[inline]
    #[must_use]
    pub fn ticks_in_state(self) -> u64 {
        self.view().ticks_in_first_leaf()
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(self, state: M::State) -> Option<u64> {
        self.view().ticks_in(id_of(state))
    }

    /// The ticks until the next delay is due, if one is pending. It is 1 for a delay that is due
    /// but held up by its guard.
    #[must_use]
    pub fn ticks_until_due(self) -> Option<u64> {
        self.machine.wake(self.now).deadline.filter(|_| self.status().is_running())
    }

    /// The nodes of the active states' behaviors that are running, a parent before its children.
    #[cfg(feature = "behavior")]
    pub fn running_nodes(self) -> impl Iterator<Item = crate::behavior::NodeInfo<'a>> {
        crate::behavior::running_nodes(&crate::TemplateOf::<M>::NEW, &self.machine.instance().cells)
    }

    /// The template's `data`.
    #[inline]
    #[must_use]
    pub fn data(self) -> &'a M::Data {
        &self.machine.instance().data
    }

    /// The `data` of the states that are active or paused.
    #[inline]
    #[must_use]
    pub fn state_data(self) -> &'a M::StateData {
        &self.machine.instance().state_data
    }

    #[doc(hidden)]
    #[must_use]
    pub fn search_first_leaf(self) -> M::State {
        state_of(self.view().first_leaf(fsm_core::StateId::ROOT))
    }

    fn status(self) -> Status {
        self.machine.instance().life.status()
    }

    #[inline]
    fn view(self) -> View<'a, M::Cells> {
        View { shape: M::SHAPE, cells: &self.machine.instance().cells, now: self.now }
    }
}

impl<M> Clone for MachineRef<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for MachineRef<'_, M> {}

impl<M: Compiled<Data: fmt::Debug, StateData: fmt::Debug>> fmt::Debug for MachineRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct(M::NAME);
        fields.field("leaves", &fmt::from_fn(|f| f.debug_list().entries(self.leaves()).finish()));
        fields.field("ticks_in_state", &self.ticks_in_state()).field("status", &self.status());
        if size_of::<M::Data>() > 0 {
            fields.field("data", self.data());
        }
        if size_of::<M::StateData>() > 0 {
            fields.field("state_data", self.state_data());
        }
        fields.finish()
    }
}
