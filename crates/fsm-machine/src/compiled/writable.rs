//! Writing to a generated machine between its steps.

use fsm_core::{Cells, CellsMut, Life, StateId};

use super::instance::Instance;
use super::template::TemplateOf;
use super::traits::Compiled;
use crate::chart::labels::Labels;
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
        M::fit_data(state_data, &is_active(TemplateOf::<M>::TABLES, cells))
    }
}

/// The closure is made here so that all machines share it.
fn is_active(labels: &dyn Labels, cells: &dyn Cells) -> impl Fn(StateId) -> bool {
    move |state| labels.view(cells).is_active(state)
}
