//! What went wrong while a machine stepped, and catching the panics of hooks.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fsm_core::{Fault, Status, Trail, TransitionId};
use fsm_machine::drive::RunsWith;
use fsm_machine::{Context, HookError, Labels};

use crate::error::Error;

/// A machine has stopped, or one of its actions has failed.
pub(crate) struct Report<E> {
    pub(crate) has_stopped: bool,
    pub(crate) errors: [Option<Error<E>>; 2],
}

impl<E> Report<E> {
    #[inline]
    pub(crate) fn of<F: Context + ?Sized, G: RunsWith<F, E>>(
        (engine, machine): (&G, &G::Machine),
        error: Option<HookError>,
        trail: &Trail,
    ) -> Option<Self> {
        (error.is_some() || !engine.status(machine).is_running()).then(|| {
            let invariant = engine.broken_invariant(machine);
            Self::new(engine.status(machine), error, trail, invariant, engine.labels())
        })
    }

    #[cold]
    fn new(
        status: Status,
        error: Option<HookError>,
        trail: &Trail,
        invariant: Option<usize>,
        labels: &dyn Labels,
    ) -> Self {
        let describe = |transition: TransitionId| {
            let edge = labels.shape().edge(transition);
            let cause = edge.cause.map(|signal| format!("`{}`", labels.signal_name(signal)));
            match labels.shape().path(edge.source).next() {
                Some(state) => format!("{cause} in `{}`", labels.state_name(state)),
                None => format!("{cause} in any state"),
            }
        };
        let fault = |fault| match invariant.filter(|_| fault == Fault::InvariantViolated) {
            Some(index) => Error::Fault {
                fault,
                invariant: Some(labels.invariant(index).into()),
                cycle: Vec::new(),
            },
            None => Error::Fault {
                fault,
                invariant: None,
                cycle: trail.distinct().map(describe).collect(),
            },
        };
        let errors = [error.map(Error::Hook), status.fault().map(fault)];
        Self { has_stopped: !status.is_running(), errors }
    }

    pub(crate) fn fatal(error: Error<E>) -> Self {
        Self { has_stopped: true, errors: [Some(error), None] }
    }
}

/// Runs code of the user's. The caller must not use what a panic may have left half done.
#[inline]
pub(crate) fn catch<T, E>(run: impl FnOnce() -> T) -> Result<T, Error<E>> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied());
        Error::Panicked(text.unwrap_or("its payload is not text").to_owned())
    })
}
