//! Why states do not fit a chart.

use fsm_core::{Misplaced, StateId};

/// Why the states do not fit a chart.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "save"), expect(dead_code, reason = "a reload needs no reasons"))]
pub(crate) enum ImportError {
    Misplaced(Misplaced),
    NeverPaused(StateId),
    AlreadyPaused(StateId),
    /// The nodes of this state's behavior cannot run like that.
    TreeState(StateId),
}
