//! What a view needs of a template.

use core::any::Any;

use fsm_core::{CellKind, Cells, Life, Shape, StateId, View, Wake};

use crate::chart::labels::Labels;

/// A template whose machines a [`StateView`](super::view::StateView) can read.
pub trait Readable {
    /// All that one of its machines remembers.
    type Machine: ?Sized;
    /// A state: a generated enum, or a name.
    type State<'a>: Copy;

    /// The names of its states and signals.
    fn labels(&self) -> &dyn Labels;

    /// The tables that describe it.
    #[inline]
    fn shape(&self) -> Shape<'_> {
        self.labels().shape()
    }

    /// The state with this id.
    fn state(&self, id: StateId) -> Self::State<'_>;

    /// The id of a state, if it is active.
    fn find_active(&self, view: View<'_, impl Cells>, state: Self::State<'_>) -> Option<StateId>;

    /// A machine's first active leaf, if that takes no search.
    #[inline]
    fn only_leaf(&self, _: &Self::Machine) -> Option<Self::State<'_>> {
        None
    }

    /// One of a machine's cells.
    fn cell(&self, machine: &Self::Machine, kind: CellKind, index: u32) -> u64;

    /// Whether a machine runs.
    fn life(&self, machine: &Self::Machine) -> Life;

    /// What a machine waits for at the tick `now`.
    fn wake(&self, machine: &Self::Machine, now: u64) -> Wake;

    /// The first condition in `never` that holds, by its index.
    fn broken_invariant(&self, machine: &Self::Machine) -> Option<usize>;
}

/// Any template, with its type erased and its states by name.
pub trait ByName {
    #[doc(hidden)]
    fn erased_labels(&self) -> &dyn Labels;
    #[doc(hidden)]
    fn erased_cell(&self, machine: &dyn Any, kind: CellKind, index: u32) -> u64;
    #[doc(hidden)]
    fn erased_life(&self, machine: &dyn Any) -> Life;
    #[doc(hidden)]
    fn erased_wake(&self, machine: &dyn Any, now: u64) -> Wake;
    #[doc(hidden)]
    fn erased_invariant(&self, machine: &dyn Any) -> Option<usize>;
}

#[inline]
fn typed<M: Any>(machine: &dyn Any) -> &M {
    machine.downcast_ref().expect("a view pairs a machine with its own template")
}

impl<G: Readable<Machine: Any + Sized>> ByName for G {
    fn erased_labels(&self) -> &dyn Labels {
        self.labels()
    }

    fn erased_cell(&self, machine: &dyn Any, kind: CellKind, index: u32) -> u64 {
        self.cell(typed(machine), kind, index)
    }

    fn erased_life(&self, machine: &dyn Any) -> Life {
        self.life(typed(machine))
    }

    fn erased_wake(&self, machine: &dyn Any, now: u64) -> Wake {
        self.wake(typed(machine), now)
    }

    fn erased_invariant(&self, machine: &dyn Any) -> Option<usize> {
        self.broken_invariant(typed(machine))
    }
}

impl Readable for dyn ByName {
    type Machine = dyn Any;
    type State<'a> = &'a str;

    fn labels(&self) -> &dyn Labels {
        self.erased_labels()
    }

    fn state(&self, id: StateId) -> &str {
        self.labels().state_name(id)
    }

    fn find_active(&self, view: View<'_, impl Cells>, name: &str) -> Option<StateId> {
        view.active().find(|&id| self.state(id) == name)
    }

    fn cell(&self, machine: &dyn Any, kind: CellKind, index: u32) -> u64 {
        self.erased_cell(machine, kind, index)
    }

    fn life(&self, machine: &dyn Any) -> Life {
        self.erased_life(machine)
    }

    fn wake(&self, machine: &dyn Any, now: u64) -> Wake {
        self.erased_wake(machine, now)
    }

    fn broken_invariant(&self, machine: &dyn Any) -> Option<usize> {
        self.erased_invariant(machine)
    }
}
