//! What a machine that runs on its own has in place of a runtime.
//!
//! Its time stands at 0, and a tick makes its clocks older instead. So it stores no tick count,
//! and two machines that will behave alike are equal.

use fsm_core::{BudgetSpent, Fault, Life, Observer, Witnesses};

use crate::caller::{Link, Post};

pub(crate) const NOW: u64 = 0;

#[derive(Default)]
struct Standalone {
    has_requests: bool,
    spent: Option<BudgetSpent>,
}

/// What the owner of a machine that is in no runtime lends it for one call.
#[cfg_attr(not(feature = "load"), expect(unreachable_pub))]
pub struct Visit<'a, 'o, E> {
    pub(crate) now: u64,
    pub(crate) entity: Option<&'a E>,
    pub(crate) observer: Observer<'o>,
}

impl<'o, E> Visit<'_, 'o, E> {
    #[inline]
    pub(crate) fn alone(observer: Observer<'o>) -> Self {
        Self { now: NOW, entity: None, observer }
    }
}

impl<E> core::fmt::Debug for Visit<'_, '_, E> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Visit").field("now", &self.now).finish_non_exhaustive()
    }
}

/// Stops its machine if a hook unwinds.
struct Guard<'a, M, S: Fn(&mut M) -> &mut Life>(&'a mut M, S);

impl<M, S: Fn(&mut M) -> &mut Life> Drop for Guard<'_, M, S> {
    #[cold]
    fn drop(&mut self) {
        *self.1(self.0) = Life::Faulted(Fault::Panicked);
    }
}

/// Makes one call into a machine. It stops if a hook panics, or makes a request, which nobody could
/// carry out. Also gives the first search that a planner gave up.
#[inline(always)]
#[expect(clippy::inline_always, reason = "a step is only a plain `match` once this vanishes")]
pub(crate) fn call<M, E, T>(
    machine: &mut M,
    life: impl Fn(&mut M) -> &mut Life + Copy,
    Visit { now, entity, observer }: Visit<'_, '_, E>,
    step: impl FnOnce(&mut M, Link<'_, E>) -> T,
) -> (T, Option<BudgetSpent>) {
    let (mut owner, guard) = (Standalone::default(), Guard(machine, life));
    let witnesses = Witnesses { observer, trail: None }.shortened();
    let result = step(guard.0, Link { now, entity, post: &mut owner, witnesses });
    core::mem::forget(guard);
    if owner.has_requests {
        *life(machine) = Life::Faulted(Fault::NoRuntime);
    }
    (result, owner.spent)
}

impl<E> Post<E> for Standalone {
    #[cfg(feature = "registry")]
    fn post(&mut self, _: crate::registry::Request<E>) {
        self.has_requests = true;
    }

    #[cfg(feature = "behavior")]
    fn report(&mut self, spent: BudgetSpent) {
        self.spent.get_or_insert(spent);
    }

    #[inline]
    fn is_runtime(&self) -> bool {
        false
    }
}
