//! What every hook can see and ask for, in either engine.

use core::fmt;
use core::fmt::Debug;
use core::hash::Hash;

use fsm_core::Witnesses;

/// What machines can be bound to: your own id type, such as `hecs::Entity` or `u32`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an entity type",
    note = "to use a machine's entity in its hooks, add `entity: YourType` to its template",
    note = "an entity type is `Clone + Debug + Eq + Hash + Send + Sync + 'static`"
)]
pub trait EntityKey: Clone + Debug + Eq + Hash + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<E: Clone + Debug + Eq + Hash + Send + Sync + 'static> EntityKey for E {}

/// The entity type of a template that has no `entity` key. Such a machine runs in any runtime,
/// and its hooks cannot name an entity.
#[derive(Debug)]
pub enum UndeclaredEntity {}

/// Where a machine's registry requests go, and the failures that do not stop it.
pub(crate) trait Post<E> {
    #[cfg(feature = "registry")]
    fn post(&mut self, request: crate::registry::Request<E>);

    #[cfg(feature = "behavior")]
    fn report(&mut self, spent: fsm_core::BudgetSpent);

    fn is_runtime(&self) -> bool;
}

/// What a machine's owner lends it for one call.
pub struct Link<'a, E> {
    pub(crate) now: u64,
    pub(crate) entity: Option<&'a E>,
    pub(crate) post: &'a mut dyn Post<E>,
    pub(crate) witnesses: Witnesses<'a>,
}

impl<E> Debug for Link<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("now", &self.now).finish_non_exhaustive()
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
    pub(crate) post: &'a mut dyn Post<E>,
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
        self.post.is_runtime()
    }
}

impl<E> Debug for Caller<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").field("ticks", &self.ticks).finish_non_exhaustive()
    }
}
