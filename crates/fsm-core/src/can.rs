//! Whether a machine would take a signal.

use crate::{Cause, SignalId, TransitionId};

/// Whether a transition would take a signal at once.
///
/// `listener` answers as [`View::listener`](crate::View::listener) does, and `is_enabled` runs an
/// [`Input::Guard`](crate::Input::Guard).
pub fn would_take<M>(
    machine: &mut M,
    signal: SignalId,
    listener: impl Fn(&M, Cause<SignalId>, TransitionId) -> Option<TransitionId>,
    mut is_enabled: impl FnMut(&mut M, TransitionId) -> bool,
) -> bool {
    let mut is_any_enabled = |cause| {
        let mut from = TransitionId(0);
        while let Some(transition) = listener(machine, cause, from) {
            if is_enabled(machine, transition) {
                return true;
            }
            from = TransitionId(transition.0 + 1);
        }
        false
    };
    // An `always` that a write has enabled would come first.
    !is_any_enabled(Cause::Always) && is_any_enabled(Cause::Signal(signal))
}
