//! What went wrong while a machine stepped, and catching the panics of hooks.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_core::{Fault, Status, Trail, TransitionId};
use fsm_machine::{HookError, Labels};

use crate::error::Error;

/// What has become of the machine in a slot.
pub(crate) enum Report<E> {
    Failed(u32, Error<E>),
    Stopped(u32),
    AsksForChild(u32),
}

/// Reports on a machine that has stopped, or one of whose actions has failed. `invariant` is the first condition in
/// `never` that holds.
#[inline(never)]
pub(crate) fn report<E>(
    reports: &mut Vec<Report<E>>,
    slot: u32,
    (status, invariant, labels): (Status, Option<usize>, &dyn Labels),
    error: Option<HookError>,
    trail: &Trail,
) {
    if let Some(error) = error {
        reports.push(Report::Failed(slot, Error::Hook(error)));
    }
    if let Some(fault) = status.fault() {
        let error = explain(fault, trail, invariant, labels);
        reports.push(Report::Failed(slot, error));
    }
    if !status.is_running() {
        reports.push(Report::Stopped(slot));
    }
}

#[cold]
fn explain<E>(
    fault: Fault,
    trail: &Trail,
    invariant: Option<usize>,
    labels: &dyn Labels,
) -> Error<E> {
    if let Some(index) = invariant.filter(|_| fault == Fault::InvariantViolated) {
        let invariant = Some(labels.invariant(index).into());
        return Error::Fault { fault, invariant, cycle: Vec::new() };
    }
    let describe = |transition: TransitionId| {
        let edge = labels.shape().edge(transition);
        let cause = edge.cause.map(|signal| format!("`{}`", labels.signal_name(signal)));
        match labels.shape().path(edge.source).next() {
            Some(state) => format!("{cause} in `{}`", labels.state_name(state)),
            None => format!("{cause} in any state"),
        }
    };
    Error::Fault { fault, invariant: None, cycle: trail.distinct().map(describe).collect() }
}

/// Runs code of the user's. The caller must not use what a panic may have left half done.
#[inline]
pub(crate) fn catch<T, E>(run: impl FnOnce() -> T) -> Result<T, Error<E>> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|payload| Error::Panicked(message(&*payload)))
}

/// The same through a trait object, which adds little to a debug build for each machine. An optimized one sees through it.
#[inline]
pub(crate) fn catch_erased<E>(mut run: impl FnMut()) -> Result<(), Error<E>> {
    catch(&mut run as &mut dyn FnMut())
}

#[cold]
fn message(payload: &(dyn Any + Send)) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("its payload is not text").to_owned()
}
