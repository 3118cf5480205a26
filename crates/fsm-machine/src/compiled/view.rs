//! Questions about a generated machine.

use core::fmt;

use fsm_core::{CellKind, Cells, Life, Shape, StateId, View, Wake};

use super::futures::pending;
use super::instance::Instance;
use super::template::TemplateOf;
use super::traits::Compiled;
use crate::chart::labels::Labels;
use crate::drive::readable::Readable;
use crate::drive::view::StateView;
use crate::machine::variables::read_all;
use crate::machine::{id_of, state_of};
use crate::standalone::NOW;

/// A compiled machine as its owner sees it at the current tick.
pub type MachineRef<'a, M> = StateView<'a, TemplateOf<M>>;

impl<M: Compiled> Readable for TemplateOf<M> {
    type Machine = M;
    type State<'a> = M::State;

    fn labels(&self) -> &dyn Labels {
        Self::TABLES
    }

    #[inline]
    fn shape(&self) -> Shape<'_> {
        *M::SHAPE
    }

    #[inline]
    fn state(&self, id: StateId) -> M::State {
        state_of(id)
    }

    #[inline]
    fn find_active(&self, view: View<'_, impl Cells>, state: M::State) -> Option<StateId> {
        Some(id_of(state)).filter(|&id| view.is_active(id))
    }

    #[inline]
    fn only_leaf(&self, machine: &M) -> Option<M::State> {
        machine.only_leaf()
    }

    #[inline]
    fn cell(&self, machine: &M, kind: CellKind, index: u32) -> u64 {
        machine.instance().cells.get(kind, index)
    }

    #[inline]
    fn life(&self, machine: &M) -> Life {
        machine.instance().life
    }

    #[inline]
    fn wake(&self, machine: &M, now: u64) -> Wake {
        let mut wake = machine.wake(now);
        if const { !M::FUTURES.is_empty() } {
            // An owner that counts ticks has no other way to learn that a future has been woken.
            let Instance { cells, state_data, .. } = machine.instance();
            wake.polls |= pending::<M>(cells, state_data).next().is_some();
        }
        wake
    }

    fn broken_invariant(&self, machine: &M) -> Option<usize> {
        M::broken_invariant(&machine.instance().cells)
    }
}

impl<'a, M: Compiled> MachineRef<'a, M> {
    #[doc(hidden)]
    #[inline]
    pub fn standalone(machine: &'a M) -> Self {
        Self::new(&TemplateOf::NEW, machine, NOW)
    }

    /// The template's `vars`.
    #[inline]
    #[must_use]
    pub fn vars(self) -> M::Vars {
        read_all(*M::SHAPE, &self.machine.instance().cells)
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
}

impl<M: Compiled<Data: fmt::Debug, StateData: fmt::Debug>> fmt::Debug for MachineRef<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct(M::NAME);
        fields.field("leaves", &fmt::from_fn(|f| f.debug_list().entries(self.leaves()).finish()));
        fields.field("ticks_in_state", &self.ticks_in_state()).field("status", &self.status());
        if size_of::<M::Vars>() > 0 {
            fields.field("vars", &self.vars());
        }
        if size_of::<M::Data>() > 0 {
            fields.field("data", self.data());
        }
        if size_of::<M::StateData>() > 0 {
            fields.field("state_data", self.state_data());
        }
        fields.finish()
    }
}
