//! The runtime, and setting it up.

use std::fmt;

use fsm_machine::request::{Key, Template, canonical};
use fsm_machine::{Context, DefaultData, EntityKey, Lent, Register, Runnable, TemplateOf};

use super::directory::Directory;
use super::pools::Pools;
#[cfg(not(feature = "save"))]
use crate::error::Error;
use crate::scheduler::observation::{NodeObservation, Observation};
use crate::scheduler::order::Order;
use crate::scheduler::tick_state::{QueuedRequest, TickState};

type EntityFilter<F, E> = Box<dyn Fn(&Lent<'_, '_, '_, F>, &E) -> bool + Send>;

/// Ticks compiled and loaded machines, and keeps their names: global ones, and each entity's own.
///
/// `F` is the type that hooks are given (see [`Context`]), and `E` is your entity type. A runtime is
/// `Send` and not `Sync`, as its machines, observers and checkpoints are.
///
/// ```
/// use fsm_runtime::{Runtime, fsm};
///
/// fsm! {
///     Fuse for Vec<u32> {
///         entity: u32,
///         initial: Dry,
///         states: [
///             { name: Dry, transitions: [{ on: Light, to: Burning }] },
///             { name: Burning, transitions: [{ after: 2, to: Bang }] },
///             { name: Bang, on_enter: |cx| { let id = cx.fsm.entity(); cx.extend(id) }, final: true },
///         ],
///     }
/// }
///
/// let (mut runtime, mut bangs) = (Runtime::<Vec<u32>, u32>::new(), Vec::new());
/// let fuse = runtime.init_as(7, "fuse", Fuse::TEMPLATE, &mut bangs)?;
/// runtime.emit((7, "fuse"), FuseSignal::Light, &mut bangs)?;
/// runtime.tick(&mut bangs)?;
/// assert_eq!(runtime.get(fuse)?.state(), FuseState::Burning);
/// runtime.tick(&mut bangs)?;
/// assert_eq!(bangs, [7]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A machine that ends is gone at once, with its variables and data. Have its final state write to
/// the context what you want to keep, and ask [`contains`](Self::contains) before signalling one
/// that may have ended.
///
/// # Failures
///
/// A call returns its own error. What goes wrong besides (a hook's request fails, an action returns
/// an error, a machine faults) is kept as a [`Failure`](crate::error::failure::Failure), until the next
/// [`tick`](Self::tick) or [`take_failures`](Self::take_failures) returns it.
pub struct Runtime<F: Context + ?Sized, E: EntityKey = ()> {
    pub(crate) pools: Pools<F, E>,
    pub(crate) directory: Directory<E>,
    pub(crate) tick_state: TickState<E>,
    #[cfg(feature = "load")]
    pub(crate) store: super::library::Store<F, E>,
    #[cfg(feature = "save")]
    pub(crate) payloads: super::payloads::Payloads,
    #[cfg(feature = "inspect")]
    pub(crate) inspector: Option<Box<fsm_inspector::Attachment>>,
    pub(crate) accepts: Option<EntityFilter<F, E>>,
    pub(crate) seed: u64,
    /// How many machines have been started.
    pub(crate) started: u64,
    /// Buffers that calls reuse.
    pub(crate) spare_requests: Vec<QueuedRequest<E>>,
    pub(crate) spare_keys: Vec<Key>,
    pub(crate) spare_order: Option<Box<Order>>,
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// A runtime with no machines, at tick 0. Its types are inferred from the first compiled machine that it starts,
    /// and from `init_as`. Where that leaves them open, write `Runtime::<World>::new()` or `Runtime::<World, Entity>::new()`.
    #[must_use]
    pub fn new() -> Self {
        Self {
            pools: Pools::default(),
            directory: Directory::default(),
            tick_state: TickState::default(),
            #[cfg(feature = "load")]
            store: super::library::Store::default(),
            #[cfg(feature = "save")]
            payloads: super::payloads::Payloads::default(),
            #[cfg(feature = "inspect")]
            inspector: None,
            accepts: None,
            seed: 0,
            started: 0,
            spare_requests: Vec::new(),
            spare_keys: Vec::new(),
            spare_order: None,
        }
    }

    /// Sets the seed from which each machine that is started without one gets its own.
    pub fn set_seed(&mut self, seed: u64) {
        record!(self, set_seed(seed));
        self.seed = seed;
    }

    /// Makes `init_as` fail for the entities that `accepts` turns down, as Bookshelf does for players.
    pub fn set_entity_filter(
        &mut self,
        accepts: impl Fn(&Lent<'_, '_, '_, F>, &E) -> bool + Send + 'static,
    ) {
        self.accepts = Some(Box::new(accepts));
    }

    /// Tells `observer` of every transition, in place of any earlier observer.
    pub fn set_observer(&mut self, observer: impl FnMut(&Observation<'_, E>) + Send + 'static) {
        self.tick_state.observers.host = Some(Box::new(observer));
    }

    /// Tells `observer` of every node of a behavior that begins or ceases to run, in place of any
    /// earlier one.
    pub fn set_node_observer(
        &mut self,
        observer: impl FnMut(&NodeObservation<'_, E>) + Send + 'static,
    ) {
        self.tick_state.observers.nodes = Some(Box::new(observer));
    }

    /// Stops observing, transitions and nodes alike.
    pub fn clear_observer(&mut self) {
        self.tick_state.observers.nodes = None;
        self.tick_state.observers.host = None;
    }

    /// Makes a compiled template known, so that hooks can start it. `init` and `init_as` do this too.
    pub fn register<M: Runnable<F, E>>(&mut self, _: TemplateOf<M>) {
        self.pools.catalog.register::<M>();
    }

    /// Gives a compiled template a `uses` address, so that loaded machines can start it and
    /// broadcast to it. It hides any loaded template at that address.
    pub fn register_at<M: Runnable<F, E> + DefaultData>(&mut self, uses: &str, _: TemplateOf<M>) {
        let address = Template::Uses(canonical(uses));
        let former = self.pools.catalog.aliases.behind(&address).cloned();
        self.pools.catalog.register_at::<M>(address.name().into());
        former.iter().chain([&address]).for_each(|name| self.pools.apply_period(name));
    }
}

#[cfg(not(feature = "save"))]
impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// It is only there to say which feature it needs.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Result<(), Error<E>>
    where
        Self: fsm_machine::__private::SaveFeature,
    {
        unreachable!("nothing has that trait")
    }
}

impl<F: Context + ?Sized, E: EntityKey> Default for Runtime<F, E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<F: Context + ?Sized, E: EntityKey> fmt::Debug for Runtime<F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runtime")
            .field("now", &self.now())
            .field("machines", &self.len())
            .finish_non_exhaustive()
    }
}
