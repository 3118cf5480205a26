//! One call into a machine: what its owner lends it, and what the owner gets back.

use core::cell::Cell;
use core::fmt;
use core::fmt::Debug;
use core::ops::Range;

use fsm_core::{Cells, Listeners, Shape, StateId, Time, TransitionId, View};

/// What a machine's owner lends it for one call.
pub struct CallEnv<'a, E> {
    #[doc(hidden)]
    pub time: Time,
    #[doc(hidden)]
    pub entity: Option<&'a E>,
    #[doc(hidden)]
    pub sink: &'a mut dyn RequestSink<E>,
    /// Whether the sink wants to know of exits. It may come to in the middle of the call.
    #[doc(hidden)]
    pub has_children: &'a Cell<bool>,
    #[doc(hidden)]
    pub listeners: Listeners<'a>,
}

impl<E> Debug for CallEnv<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallEnv").field("time", &self.time).finish_non_exhaustive()
    }
}

/// The result of one call into a machine.
#[derive(Debug)]
pub struct Outcome<E> {
    /// Whether a transition fired, the signal was kept, or the machine was cancelled.
    pub acted: bool,
    /// Whether its states, or what it waits for, may be other than before.
    pub has_changed: bool,
    /// The first error that an action returned.
    pub error: Option<E>,
}

impl<E> Outcome<E> {
    /// That of a call that was not made.
    pub(crate) fn refused(error: Option<E>) -> Self {
        Self { acted: false, has_changed: false, error }
    }

    #[inline]
    pub(crate) fn into_result(self) -> Result<bool, E> {
        self.error.map_or(Ok(self.acted), Err)
    }
}

/// Where a machine's registry requests go, and the failures that do not stop it.
#[doc(hidden)]
pub trait RequestSink<E> {
    #[cfg(feature = "std")]
    fn send(&mut self, request: crate::request::kind::Request<E>);

    /// Those of these states that are active or paused in the view are about to be exited.
    fn report_exits(&mut self, _states: Range<StateId>, _before: View<'_, dyn Cells + '_>) {}

    fn report(&mut self, spent: fsm_core::BudgetSpent);

    fn is_runtime(&self) -> bool;
}

/// Tells the sink of a machine that has children what a transition is about to exit.
#[cold]
#[inline(never)]
pub(crate) fn report_exits<E>(
    &shape: &Shape<'_>,
    cells: &dyn Cells,
    transition: TransitionId,
    sink: &mut dyn RequestSink<E>,
) {
    let before = View { shape, cells, now: 0 };
    if let Some(states) = before.exited_by(transition) {
        sink.report_exits(states, before);
    }
}

/// The domain of a jump. The sink of a machine that has children is told what that is about to exit.
pub(crate) fn begin_jump<E>(
    &shape: &Shape<'_>,
    cells: &dyn Cells,
    target: StateId,
    sink: Option<&mut (dyn RequestSink<E> + '_)>,
) -> StateId {
    let before = View { shape, cells, now: 0 };
    let domain = before.jump_domain(target);
    if let Some(sink) = sink {
        sink.report_exits(shape.inside(domain), before);
    }
    domain
}
