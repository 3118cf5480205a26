//! What went wrong while a machine stepped, and catching the panics of hooks.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_core::{Fault, Trail, TransitionId};
use fsm_machine::Labels;

use crate::error::Error;

/// What has become of the machine in a slot.
pub(crate) enum Report<E> {
    Failed(u32, Error<E>),
    AsksForChild(u32),
}

#[cold]
pub(crate) fn explain<E>(
    fault: Fault,
    trail: &Trail,
    invariant: Option<usize>,
    labels: &dyn Labels,
) -> Error<E> {
    if let Some(index) = invariant.filter(|_| fault == Fault::InvariantViolated) {
        let invariant = Some(labels.invariant(index).into());
        return Error::Fault { fault, invariant, cycle: Vec::new() };
    }
    Error::Fault { fault, invariant: None, cycle: describe(trail, labels) }
}

fn describe(trail: &Trail, labels: &dyn Labels) -> Vec<String> {
    let step = |transition: TransitionId| {
        let edge = labels.shape().edge(transition);
        let cause = edge.cause.map(|signal| format!("`{}`", labels.signal_name(signal)));
        match labels.shape().path(edge.source).next() {
            Some(state) => format!("{cause} in `{}`", labels.state_name(state)),
            None => format!("{cause} in any state"),
        }
    };
    trail.distinct().map(step).collect()
}

/// Runs code of the user's. The caller must not use what a panic may have left half done.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn catch<T, E>(run: impl FnOnce() -> T) -> Result<T, Error<E>> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|payload| Error::Panicked(message(&*payload)))
}

/// The same for code that has to be inlined into the caller. The standard library's part is only inlined if it is small, as it
/// is for a trait object, and the compiler then sees through that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn catch_inlined<E>(mut run: impl FnMut()) -> Result<(), Error<E>> {
    catch(&mut run as &mut dyn FnMut())
}

#[cold]
fn message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("its payload is not text").to_owned()
}
