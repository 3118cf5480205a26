//! Writing to a generated machine between its steps.

use fsm_core::{Cells, CellsMut, Life, Shape, StateId, View};

use super::instance::Instance;
use super::traits::Compiled;
use crate::drive::writable::Writable;

impl<M: Compiled> Writable for &mut M {
    fn cells(&mut self) -> &mut dyn CellsMut {
        &mut self.instance_mut().cells
    }

    fn life(&mut self) -> &mut Life {
        &mut self.instance_mut().life
    }

    fn broken_invariant(&self) -> Option<usize> {
        M::broken_invariant(&self.instance().cells)
    }

    fn fit_data(&mut self) -> Option<StateId> {
        let Instance { cells, state_data, .. } = self.instance_mut();
        M::fit_data(state_data, &is_active(&M::SHAPE, cells))
    }
}

/// The closure is made here so that all machines share it.
fn is_active(&shape: &Shape<'static>, cells: &dyn Cells) -> impl Fn(StateId) -> bool {
    move |state| View { shape, cells, now: 0 }.is_active(state)
}
