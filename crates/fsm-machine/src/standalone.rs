//! What a machine that runs on its own has in place of a runtime.
//!
//! Its time stands at 0, and a tick makes its clocks older instead. So it stores no tick count,
//! and two machines that will behave alike are equal.

use core::cell::Cell;

use fsm_core::{BudgetSpent, Fault, Life, Listeners, Observer, Time};

use crate::caller::{CallEnv, RequestSink};

pub(crate) const NOW: u64 = 0;

#[derive(Default)]
struct NoRuntime {
    has_requests: bool,
    spent: Option<BudgetSpent>,
}

/// What the owner of a machine that is in no runtime lends it for one call.
pub(crate) struct Owner<'a, 'o, E> {
    pub(crate) now: u64,
    pub(crate) entity: Option<&'a E>,
    pub(crate) observer: Observer<'o>,
}

impl<'o, E> Owner<'_, 'o, E> {
    #[inline]
    pub(crate) fn alone(observer: Observer<'o>) -> Self {
        Self { now: NOW, entity: None, observer }
    }
}

/// Stops its machine if a hook unwinds.
struct PanicGuard<'a, M, S: Fn(&mut M) -> &mut Life>(&'a mut M, S);

impl<M, S: Fn(&mut M) -> &mut Life> Drop for PanicGuard<'_, M, S> {
    #[cold]
    fn drop(&mut self) {
        self.1(self.0).fail(Fault::Panicked);
    }
}

/// Makes one call into a machine. It stops if a hook panics, or makes a request, which nobody could
/// carry out. Also gives the first search that a planner gave up.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn call<M, E, T>(
    machine: &mut M,
    life: impl Fn(&mut M) -> &mut Life + Copy,
    Owner { now, entity, observer }: Owner<'_, '_, E>,
    step: impl FnOnce(&mut M, CallEnv<'_, E>) -> T,
) -> (T, Option<BudgetSpent>) {
    let (mut owner, guard) = (NoRuntime::default(), PanicGuard(machine, life));
    let listeners = Listeners { observer, trail: None }.shortened();
    let (time, has_children) = (Time::at(now), &Cell::new(false));
    let result = step(guard.0, CallEnv { time, entity, sink: &mut owner, has_children, listeners });
    core::mem::forget(guard);
    if owner.has_requests {
        life(machine).fail(Fault::NoRuntime);
    }
    (result, owner.spent)
}

impl<E> RequestSink<E> for NoRuntime {
    #[cfg(feature = "std")]
    fn send(&mut self, request: crate::request::kind::Request<E>) {
        self.has_requests |= !matches!(request.kind, crate::request::RequestKind::EmitOwner(_));
    }

    fn report(&mut self, spent: BudgetSpent) {
        self.spent.get_or_insert(spent);
    }

    #[inline]
    fn is_runtime(&self) -> bool {
        false
    }
}
