//! What every hook can see and ask for, in either engine.

use core::fmt;
use core::fmt::Debug;

use fsm_core::{Listeners, Time};

use crate::entity::EntityKey;

/// Where a machine's registry requests go, and the failures that do not stop it.
#[doc(hidden)]
pub trait RequestSink<E> {
    #[cfg(feature = "std")]
    fn send(&mut self, request: crate::request::kind::Request<E>);

    fn report(&mut self, spent: fsm_core::BudgetSpent);

    fn is_runtime(&self) -> bool;
}

/// What a machine's owner lends it for one call.
pub struct CallEnv<'a, E> {
    #[doc(hidden)]
    pub time: Time,
    #[doc(hidden)]
    pub entity: Option<&'a E>,
    #[doc(hidden)]
    pub sink: &'a mut dyn RequestSink<E>,
    #[doc(hidden)]
    pub listeners: Listeners<'a>,
}

impl<E> Debug for CallEnv<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallEnv").field("time", &self.time).finish_non_exhaustive()
    }
}

/// The machine whose hook is running: its entity, its time, and its way to the registries.
///
/// Hooks reach these methods through `cx.fsm`. Requests are queued, and carried out in order before
/// the outer call returns. A machine that makes one outside a runtime stops with
/// [`Fault::NoRuntime`](fsm_core::Fault::NoRuntime).
pub struct Caller<'a, E = ()> {
    pub(crate) entity: Option<&'a E>,
    pub(crate) ticks: u64,
    pub(crate) sink: &'a mut dyn RequestSink<E>,
}

impl<E> Caller<'_, E> {
    /// The entity that the machine is bound to. A global or standalone machine has none.
    #[inline]
    #[must_use]
    pub fn entity(&self) -> Option<E>
    where
        E: EntityKey,
    {
        self.entity.cloned()
    }

    /// The ticks spent in the state that the hook is listed on. The template's own hooks get those
    /// of the first active leaf.
    #[inline]
    #[must_use]
    pub fn ticks_in_state(&self) -> u64 {
        self.ticks
    }

    /// Whether the machine is in a runtime, and so can make requests.
    #[inline]
    #[must_use]
    pub fn in_runtime(&self) -> bool {
        self.sink.is_runtime()
    }
}

impl<E> Debug for Caller<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}
