//! The runtime, and the calls that change it.

use std::fmt;
use std::num::NonZeroU32;

use fsm_core::{Input, Number};
use fsm_machine::request::{
    Handle, IntoMachine, Key, StartRequest, Target, Template, TemplateId, canonical,
};
use fsm_machine::{
    Context, DefaultData, EntityKey, Lent, Runnable, Signal, Startable, StateName, TemplateOf,
    hand_over,
};

use super::directory::Directory;
use super::pools::Pools;
use crate::error::Error;
use crate::error::failure::Failures;
use crate::scheduler::observation::Observation;
use crate::scheduler::order::Order;
use crate::scheduler::pool::Machines;
use crate::scheduler::stepper::PoolCall;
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
    spare_order: Option<Box<Order>>,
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
        observer: impl FnMut(&crate::scheduler::observation::NodeObservation<'_, E>) + Send + 'static,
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
        let former = self.pools.catalog.behind(&address).cloned();
        self.pools.catalog.register_at::<M>(address.name().into());
        former.iter().chain([&address]).for_each(|name| self.pools.apply_period(name));
    }

    /// Starts a global machine. The `on_enter` of its initial states runs before this returns.
    ///
    /// # Errors
    ///
    /// If the name is in use, the template is not found or cannot start, or a start value fits none of its `vars`.
    pub fn init<S: IntoMachine<Machine: Startable<F, E>>>(
        &mut self,
        name: &str,
        source: S,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle<S::Machine>, Error<E>> {
        S::Machine::register(&mut self.pools.catalog);
        self.init_request(None, name, source.into_start_request(), context).map(Handle::cast)
    }

    /// Starts a machine that is bound to an entity.
    ///
    /// # Errors
    ///
    /// As for [`init`](Self::init), and if the [filter](Self::set_entity_filter) refuses the entity.
    pub fn init_as<S: IntoMachine<Machine: Startable<F, E>>>(
        &mut self,
        entity: E,
        name: &str,
        source: S,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle<S::Machine>, Error<E>> {
        S::Machine::register(&mut self.pools.catalog);
        self.init_request(Some(entity), name, source.into_start_request(), context)
            .map(Handle::cast)
    }

    pub(crate) fn init_request(
        &mut self,
        entity: Option<E>,
        name: &str,
        order: StartRequest,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle, Error<E>> {
        record!(self, init(entity.as_ref(), name, &order));
        // One that fails may have cancelled a child that had the name.
        let handle = self.start(entity, name, order, context);
        self.end_call(context);
        handle
    }

    /// Sends a signal to a machine, and tells whether a transition took it or `defer` kept it.
    ///
    /// # Errors
    ///
    /// If no such machine is running, it is suspended, or the signal is [`Undeliverable`](fsm_machine::Undeliverable).
    pub fn emit<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        signal: impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, Error<E>> {
        let target = target.into();
        record!(self, emit(&target, &signal));
        let is_taken = hand_over(
            signal,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |signal| self.deliver(target, signal, context),
        )?;
        self.end_call(context);
        Ok(is_taken)
    }

    /// Whether a transition would take a signal at once. One that would only be kept does not count. It changes
    /// nothing, so a guard that would draw or run a command counts as passing.
    ///
    /// # Errors
    ///
    /// As for [`emit`](Self::emit), and if a guard panics.
    pub fn can<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        signal: &impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, Error<E>> {
        let Key { pool, slot } = self.locate_unsuspended(target.into())?;
        let (machines, call) = self.pools[pool].call(&mut self.tick_state);
        machines.can(slot, signal, context, call)
    }

    /// Sends a machine to a state, with the exits and the entries on the way. It keeps its name and its handle, and the
    /// states that it need not leave.
    ///
    /// # Errors
    ///
    /// If no such machine is running or it is suspended, if it has no such state, or if that would enter a state that needs
    /// what only a transition can give it.
    #[expect(clippy::needless_pass_by_value, reason = "states are given by value everywhere")]
    pub fn go_to<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        state: impl StateName,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        let (target, state) = (target.into(), state.state_name());
        record!(self, go_to(&target, state));
        let key = self.locate_unsuspended(target)?;
        let machines = &self.pools[key.pool].machines;
        let state =
            machines.labels().jump_target(state, &|state| machines.check_jump(key.slot, state));
        self.command(key, Input::GoTo(state.map_err(Error::Place)?), context);
        self.end_call(context);
        Ok(())
    }

    fn locate_unsuspended(&self, target: Target<'_, E>) -> Result<Key, Error<E>> {
        let key = self.locate(target)?;
        if self.pools[key.pool].slots.suspended.contains(key.slot) {
            return Err(Error::Suspended(self.tick_state.name_of(self.pools.record(key))));
        }
        Ok(key)
    }

    /// Sets one of the template's `vars` in a machine, running or suspended, within its range. No hook runs: the next
    /// tick or signal begins by trying `always`. A machine that breaks its `never` stops, as a [failure](Self#failures).
    ///
    /// # Errors
    ///
    /// If there is no such machine or variable, or the value has the wrong type.
    pub fn set_var<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        name: &str,
        value: impl Into<Number>,
    ) -> Result<(), Error<E>> {
        let (target, value) = (target.into(), value.into());
        record!(self, set_var(&target, name, value));
        self.write_var(self.locate(target)?, name, value)
    }

    /// Sends a signal to every running machine of a template, and tells how many took or kept it. For an
    /// address, that includes machines of its earlier versions.
    ///
    /// # Errors
    ///
    /// If an address has neither a template nor machines, or the signal is
    /// [`Undeliverable`](fsm_machine::Undeliverable).
    #[expect(clippy::needless_pass_by_value, reason = "signals are sent by value everywhere")]
    pub fn broadcast(
        &mut self,
        template: impl Into<TemplateId>,
        signal: impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<usize, Error<E>> {
        let template = template.into();
        record!(self, broadcast(&template, &signal));
        // The machines of one version may have taken a signal that those of another refuse.
        let taken = self.deliver_to_all(&template, &signal, context);
        self.end_call(context);
        taken
    }

    /// Frees a machine's name and runs its `on_cancel`, which may start another under that name.
    /// No `on_exit` runs.
    ///
    /// # Errors
    ///
    /// If there is no such machine.
    pub fn cancel<'t>(
        &mut self,
        target: impl Into<Target<'t, E>>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        let target = target.into();
        record!(self, cancel(&target));
        self.stop(target, context)?;
        self.end_call(context);
        Ok(())
    }

    /// Advances time by one tick. Every machine that is due steps, and then the requests that their
    /// hooks made are carried out.
    ///
    /// # Errors
    ///
    /// The tick is always completed. The error holds every failure that has not been returned yet.
    pub fn tick(&mut self, context: &mut Lent<'_, '_, '_, F>) -> Result<(), Failures<E>> {
        let mut order = self.spare_order.take().unwrap_or_default();
        let result = self
            .run_tick(context, |machines, call, context| machines.tick(&mut order, context, call));
        self.spare_order = Some(order);
        result
    }

    /// Advances time by that many ticks. Those on which every machine only waits take no time.
    ///
    /// # Errors
    ///
    /// As for [`tick`](Self::tick), once all of them are over.
    pub fn advance(
        &mut self,
        mut ticks: u64,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Failures<E>> {
        while ticks > 0 {
            let idle = self.idle_ticks().min(ticks - 1);
            self.tick_state.now += idle;
            if let Err(failures) = self.tick(context) {
                self.tick_state.failures = failures;
            }
            ticks -= idle + 1;
        }
        self.failures_as_result()
    }

    /// How many of the next ticks would do nothing. A recording and the inspector see every tick.
    fn idle_ticks(&self) -> u64 {
        #[cfg(feature = "save")]
        if self.is_recording() {
            return 0;
        }
        #[cfg(feature = "inspect")]
        if self.inspector.is_some() {
            return 0;
        }
        let is_busy =
            self.tick_state.families.has_work || !self.tick_state.output.requests.is_empty();
        let first_due = self.pools.idle_until.iter().copied().min().unwrap_or(u64::MAX);
        if is_busy { 0 } else { first_due.saturating_sub(self.tick_state.now + 1) }
    }

    /// Makes a template's machines step only on every `period`th tick, a share of them on each: 6
    /// gives AI at 10 Hz in a game at 60. Signals still reach them at once. Delays still count the
    /// runtime's ticks, and fire on the machine's first turn once they are due.
    ///
    /// For an address this holds for every version of its template, later ones too.
    pub fn set_period(&mut self, template: impl Into<TemplateId>, period: NonZeroU32) {
        let template = template.into();
        record!(self, set_period(&template, period));
        self.pools.set_period(&template.canonical(), period);
    }

    /// Runs a tick, in which `step` ticks each pool.
    pub(crate) fn run_tick<'r, 'a, 'b>(
        &mut self,
        context: &mut Lent<'r, 'a, 'b, F>,
        mut step: impl FnMut(&mut dyn Machines<F, E>, PoolCall<'_, E>, &mut Lent<'r, 'a, 'b, F>),
    ) -> Result<(), Failures<E>> {
        #[cfg(feature = "inspect")]
        if !self.serve_inspector(context) {
            return Ok(());
        }
        record!(self, tick());
        // A call that has no context may have left children to cancel.
        self.end_call(context);
        self.tick_state.now += 1;
        self.pools.each_due(self.tick_state.now, |entry| {
            #[cfg(feature = "load")]
            entry.shrink_if_sparse(&mut self.directory, &self.tick_state, self.tick_state.now - 1);
            let (machines, call) = entry.call(&mut self.tick_state);
            step(machines, call, context);
        });
        self.end_call(context);
        self.failures_as_result()
    }

    #[inline]
    fn failures_as_result(&mut self) -> Result<(), Failures<E>> {
        if self.tick_state.failures.is_empty() { Ok(()) } else { Err(self.take_failures()) }
    }

    /// Every failure that has not been returned yet.
    pub fn take_failures(&mut self) -> Failures<E> {
        std::mem::take(&mut self.tick_state.failures)
    }

    /// An entity has left the world: its machines stop ticking and hearing signals, and their delays
    /// stand still. They keep their names, and can be cancelled. Tells how many were running.
    pub fn suspend_entity(&mut self, entity: &E) -> usize {
        record!(self, suspend_entity(entity));
        self.set_entity_suspended(entity, true)
    }

    /// Lets an entity's suspended machines carry on where they stood. Tells how many there were.
    pub fn resume_entity(&mut self, entity: &E) -> usize {
        record!(self, resume_entity(entity));
        self.set_entity_suspended(entity, false)
    }

    /// Drops an entity's machines for good, without running any hook. Tells how many there were. Their children on other
    /// entities are cancelled, and their owners told, in the next call that has a context.
    pub fn remove_entity(&mut self, entity: &E) -> usize {
        record!(self, remove_entity(entity));
        self.drop_entity(entity)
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
