//! What a machine that runs on its own has in place of a runtime.
//!
//! Its time stands at 0, and a tick makes its clocks older instead. So it stores no tick count,
//! and two machines that will behave alike are equal.

use core::cell::Cell;

use fsm_core::{BudgetSpent, Fault, Life, Listeners, Observer, Time};

use crate::call::{CallEnv, RequestSink};

pub(crate) const NOW: u64 = 0;

struct NoRuntime<'a, E> {
    /// What takes its requests all the same.
    stand_in: Option<&'a mut dyn RequestSink<E>>,
    has_requests: bool,
    spent: Option<BudgetSpent>,
}

/// What the owner of a machine that is in no runtime lends it for one call.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct Owner<'a, 'o, E> {
    pub(crate) now: u64,
    pub(crate) entity: Option<&'a E>,
    pub(crate) observer: Observer<'o>,
    pub(crate) stand_in: Option<&'a mut dyn RequestSink<E>>,
}

impl<'a, 'o, E> Owner<'a, 'o, E> {
    #[inline]
    #[must_use]
    pub fn alone(observer: Observer<'o>) -> Self {
        Self::at(NOW, None, observer)
    }

    #[inline]
    pub(crate) fn at(now: u64, entity: Option<&'a E>, observer: Observer<'o>) -> Self {
        Self { now, entity, observer, stand_in: None }
    }

    /// The same, for one of several calls.
    pub(crate) fn reborrow(&mut self) -> Owner<'_, '_, E> {
        let observer = self.observer.as_mut().map(|it| &mut **it as _);
        Owner {
            stand_in: self.stand_in.as_mut().map(|it| &mut **it as _),
            ..Owner::at(self.now, self.entity, observer)
        }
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
    owner: Owner<'_, '_, E>,
    step: impl FnOnce(&mut M, CallEnv<'_, E>) -> T,
) -> (T, Option<BudgetSpent>) {
    let (mut sink, has_children) = (NoRuntime::NEW, Cell::new(false));
    let env = sink.env(owner, &has_children);
    let guard = PanicGuard(machine, life);
    let result = step(guard.0, env);
    core::mem::forget(guard);
    if sink.has_requests {
        life(machine).fail(Fault::NoRuntime);
    }
    (result, sink.spent)
}

impl<'a, E> NoRuntime<'a, E> {
    const NEW: Self = Self { stand_in: None, has_requests: false, spent: None };

    /// Takes the place of the runtime that `owner` lacks.
    #[inline]
    fn env<'e, 'o: 'e>(
        &'e mut self,
        Owner { now, entity, observer, stand_in }: Owner<'a, 'o, E>,
        has_children: &'e Cell<bool>,
    ) -> CallEnv<'e, E> {
        self.stand_in = stand_in;
        let listeners = Listeners { observer, trail: None }.shortened();
        CallEnv { time: Time::at(now), entity, sink: self, has_children, listeners }
    }
}

impl<E> RequestSink<E> for NoRuntime<'_, E> {
    #[cfg(feature = "std")]
    fn send(&mut self, request: crate::request::kind::Request<E>) {
        match &mut self.stand_in {
            Some(stand_in) => stand_in.send(request),
            None => {
                self.has_requests |=
                    !matches!(request.kind, crate::request::RequestKind::EmitOwner(_));
            }
        }
    }

    fn report(&mut self, spent: BudgetSpent) {
        self.spent.get_or_insert(spent);
    }

    #[inline]
    fn is_runtime(&self) -> bool {
        self.stand_in.is_some()
    }
}
