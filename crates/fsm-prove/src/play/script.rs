//! What is done to a real machine, in a form that can be played again.

use fsm_core::{Fields, SignalId};

/// One thing to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stimulus {
    /// From now on a condition says this.
    Set(usize, bool),
    /// From now on the input at this place in `reads` has this value.
    Input(usize, f64),
    /// From now on, what no script has a say in is drawn from this seed. With 0, none of it happens.
    Luck(u64),
    Emit(SignalId, Fields),
    Tick(u64),
}
