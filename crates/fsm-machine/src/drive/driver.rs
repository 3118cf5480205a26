//! A machine with its time and its next wake.

use std::cell::Cell;
use std::fmt;

use fsm_core::{Input, Number, Observer, Seen, Shape, Stamp};

use super::crossings::Crossings;
use super::engine::{Engine, RunsWith};
use super::requests::{Collector, Requests};
use super::view::StateView;
use super::writable::Writable;
use crate::call::{CallEnv, Outcome};
use crate::chart::variables::VarError;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::Fits;
use crate::hook::error::HookError;
use crate::machine::StateName;
use crate::request::StartRequest;
use crate::signal::{Signal, Undeliverable, hand_over};
use crate::standalone;
use crate::standalone::{NOW, Owner};

/// The `due` of a machine that has not started. That of any other is after its `now`.
const UNSTARTED: u64 = 0;

/// The `due` of a machine that waits for no tick.
const NEVER: u64 = u64::MAX;

/// A machine for an owner of your own, such as a component of an ECS. It counts its own ticks, and one on
/// which it has nothing to do costs a comparison.
///
/// [`tick`](Self::tick), [`emit`](Self::emit) and [`cancel`](Self::cancel) start the machine first if it is new.
/// They return the first error of an action, or else the fault with which the call stopped the machine. An owner that
/// has a borrowed context, or orders the work itself, uses [`count_tick`](Self::count_tick) and [`call`](Self::call).
///
/// ```
/// # use fsm_runtime::{Runtime, fsm};
/// # fsm! { Door for () { initial: Shut, endless: true, states: [
/// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
/// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
/// # ] } }
/// use fsm_runtime::drive::Driver;
///
/// let (entity, seed) = (7_u32, 42);
/// let mut door = Driver::compiled(Door::setup(), seed);
/// door.emit(DoorSignal::Push, &mut (), &entity)?;
/// door.tick(&mut (), &entity)?;
/// assert_eq!(door.view().ticks_until_due(), Some(19));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Driver<G: Engine> {
    pub(crate) engine: G,
    pub(crate) machine: G::Machine,
    pub(crate) scratch: G::Scratch,
    pub(crate) now: u64,
    due: u64,
}

#[expect(clippy::missing_errors_doc, reason = "the type's documentation covers them all")]
impl<G: Engine> Driver<G> {
    /// Enters the initial states, unless the machine has started.
    pub fn start<C: 'static, E>(&mut self, context: &mut C, entity: &E) -> Result<(), HookError>
    where
        G: RunsWith<C, E>,
    {
        if self.has_started() {
            Ok(())
        } else {
            self.checked(Input::Start, context, entity).map(drop)
        }
    }

    /// Advances the machine by one tick.
    #[inline]
    pub fn tick<C: 'static, E>(&mut self, context: &mut C, entity: &E) -> Result<(), HookError>
    where
        G: RunsWith<C, E>,
    {
        let started = self.start(context, entity);
        if self.count_tick() {
            started.and(self.checked(Input::Tick, context, entity).map(drop))
        } else {
            started
        }
    }

    /// Advances the machine by that many ticks. Those on which it only waits take no time.
    pub fn advance<C: 'static, E>(
        &mut self,
        ticks: u64,
        context: &mut C,
        entity: &E,
    ) -> Result<(), HookError>
    where
        G: RunsWith<C, E>,
    {
        let (mut result, end) =
            (self.start(context, entity), self.now.saturating_add(ticks).min(NEVER - 1));
        while self.due <= end && self.now < end {
            self.now = self.now.max(self.due - 1);
            result = result.and(self.tick(context, entity));
        }
        // Clocks wrap at this mask, so it changes no reading, and leaves the count room to go on.
        self.now = if self.due == NEVER { end & Stamp::MAX_ELAPSED } else { end };
        result
    }

    /// Sends the machine to a state, with the exits and the entries on the way. Tells whether it was running.
    #[expect(clippy::needless_pass_by_value, reason = "states are given by value everywhere")]
    pub fn go_to<C: 'static, E>(
        &mut self,
        state: impl StateName,
        context: &mut C,
        entity: &E,
    ) -> Result<bool, HookError>
    where
        G: RunsWith<C, E>,
    {
        self.start(context, entity)?;
        let target = self.engine.labels().jump_target(state.state_name(), &self.view());
        self.checked(Input::GoTo(target.map_err(HookError::displayed)?), context, entity)
    }

    /// Sends a signal, and tells whether a transition took it.
    pub fn emit<C: 'static, E>(
        &mut self,
        signal: impl Signal,
        context: &mut C,
        entity: &E,
    ) -> Result<bool, HookError>
    where
        G: RunsWith<C, E>,
    {
        self.start(context, entity)
            .and(hand_over(signal, |it| self.checked(Input::Signal(it), context, entity)))
    }

    /// Whether a transition would take a signal at once. It changes nothing, and a machine that has not started takes none.
    pub fn can<C: 'static, E>(
        &mut self,
        signal: &impl Signal,
        context: &mut C,
        entity: &E,
    ) -> Result<bool, HookError>
    where
        G: RunsWith<C, E>,
    {
        self.can_with::<C, E>(signal, context, entity).map_err(HookError::displayed)
    }

    /// Stops the machine and runs `on_cancel`. Tells whether it was running.
    pub fn cancel<C: 'static, E>(&mut self, context: &mut C, entity: &E) -> Result<bool, HookError>
    where
        G: RunsWith<C, E>,
    {
        self.start(context, entity).and(self.checked(Input::Cancel, context, entity))
    }

    #[inline]
    fn checked<C: 'static, E>(
        &mut self,
        input: Input<'_, dyn Signal + '_>,
        context: &mut C,
        entity: &E,
    ) -> Result<bool, HookError>
    where
        G: RunsWith<C, E>,
    {
        let was_running = self.view().is_running();
        let Outcome { acted, error, .. } =
            self.call_with_requests::<C, E>(input, context, entity, None);
        error.or_else(|| was_running.then(|| fault_of(self.view()))?).map_or(Ok(acted), Err)
    }
}

impl<G: Engine> Driver<G> {
    pub(crate) fn unstarted(engine: G, machine: G::Machine) -> Self {
        Self { scratch: engine.scratch(), engine, machine, now: NOW, due: UNSTARTED }
    }

    /// The child that a machine has asked for, which is yet to start. `seed` is for a request that gives none.
    ///
    /// # Errors
    ///
    /// If the request is for another template, or for given states, or has a start value that fits no variable.
    pub fn requested<F: Context + ?Sized, E>(
        engine: G,
        request: StartRequest,
        seed: u64,
    ) -> Result<Self, HookError>
    where
        G: RunsWith<F, E>,
    {
        let StartRequest { seed: given, states, vars, data, .. } = request;
        let data = data.unwrap_or_else(|| Box::new(()));
        let machine = engine.create(data, given.unwrap_or(seed)).filter(|_| states.is_none());
        let unfit =
            || HookError::displayed("it lacks the machine's data, or gives states to begin in");
        let mut driver = Self::unstarted(engine, machine.ok_or_else(unfit)?);
        for (name, value) in vars {
            let refused = |problem| HookError::displayed(format!("cannot set `{name}`: {problem}"));
            driver.set_var(&name, value).map_err(refused)?;
        }
        Ok(driver)
    }

    /// A clone, given one of its machine.
    pub(crate) fn with_machine(&self, machine: G::Machine) -> Self {
        Self { engine: self.engine.clone(), machine, scratch: self.scratch.clone(), ..*self }
    }

    /// Takes over a machine that ran on its own.
    pub(crate) fn started(engine: G, machine: G::Machine) -> Self {
        let mut driver = Self::unstarted(engine, machine);
        driver.plan();
        driver
    }

    /// Answers questions about the machine, which is in no state until it has [started](Self::has_started).
    #[inline]
    pub fn view(&self) -> StateView<'_, G> {
        StateView::new(&self.engine, &self.machine, self.now)
    }

    /// Whether it has entered its first states.
    #[inline]
    pub fn has_started(&self) -> bool {
        self.due != UNSTARTED
    }

    /// Replaces the seed of a machine that has not started.
    pub fn seed(&mut self, seed: u64) {
        self.engine.seed(&mut self.machine, seed);
    }

    /// Sets one of the template's variables, within its range. Before the start, that is its start value. If `never` then
    /// holds, the fault shows in the [view](Self::view).
    ///
    /// # Errors
    ///
    /// If there is no such variable, or the value has the wrong type.
    pub fn set_var(&mut self, name: &str, value: impl Into<Number>) -> Result<(), VarError> {
        let (has_started, value) = (self.has_started(), value.into());
        {
            let machine: &mut dyn Writable = &mut self.engine.writable(&mut self.machine);
            if !has_started {
                return machine.start_var(self.engine.labels(), name, value);
            }
            machine.set_var(self.engine.labels(), name, value)?;
        }
        self.plan();
        Ok(())
    }

    /// As [`can`](Self::can), for a borrowed context. `F` has to be given.
    ///
    /// # Errors
    ///
    /// If the machine could not take the signal in any state, because of how it is sent.
    pub fn can_with<F: Context + ?Sized, E>(
        &mut self,
        signal: &impl Signal,
        context: &mut Lent<'_, '_, '_, F>,
        entity: &E,
    ) -> Result<bool, Undeliverable>
    where
        G: RunsWith<F, E>,
    {
        if !self.has_started() {
            return Ok(false);
        }
        self.engine.can(
            (&mut self.machine, &mut self.scratch),
            signal,
            context,
            (self.now, Fits::from_owner(entity)),
        )
    }

    /// Counts a tick, and tells whether the machine has to be given [`Input::Tick`] for it.
    #[inline]
    pub fn count_tick(&mut self) -> bool {
        self.now += 1;
        self.now >= self.due
    }

    /// A small number that machines in the same state share. Ticking those in a row is faster.
    #[inline]
    pub fn group(&self) -> usize {
        self.engine.group(&self.machine).into()
    }

    /// Runs one input. [`Input::Start`] comes first and only once, and anything else is refused with an error. A fault
    /// shows in the [view](Self::view). `F` has to be given, as in `call::<World, _>`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call<F: Context + ?Sized, E>(
        &mut self,
        input: Input<'_, impl Signal>,
        context: &mut Lent<'_, '_, '_, F>,
        entity: &E,
    ) -> Outcome<HookError>
    where
        G: RunsWith<F, E>,
    {
        self.call_with_requests::<F, E>(input.map(|it| it as _), context, entity, None)
    }

    /// The same for an owner that carries out what hooks ask. Without `requests`, asking for anything stops the machine.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call_with_requests<F: Context + ?Sized, E>(
        &mut self,
        input: Input<'_, dyn Signal + '_>,
        context: &mut Lent<'_, '_, '_, F>,
        entity: &E,
        requests: Option<Requests<'_, E>>,
    ) -> Outcome<HookError>
    where
        G: RunsWith<F, E>,
    {
        if matches!(input, Input::Start) == self.has_started() {
            return out_of_turn(self.has_started());
        }
        let is_new = input.is_beginning();
        let Self { engine, machine, scratch, now, .. } = self;
        let outcome = resolve_and_step(
            (engine, machine, scratch),
            input,
            context,
            (*now, entity),
            None,
            requests,
        );
        self.plan_after(outcome.has_changed || is_new);
        outcome
    }

    /// The same, and `crossings` gets the states that it exits and enters. `listener` is for the inspector: it
    /// is told of all that happens, with the machine's own time.
    #[inline(never)]
    pub fn call_observed<F: Context + ?Sized, E>(
        &mut self,
        input: Input<'_, dyn Signal + '_>,
        context: &mut Lent<'_, '_, '_, F>,
        entity: &E,
        requests: Option<Requests<'_, E>>,
        crossings: &mut Crossings,
        mut listener: impl FnMut(u64, Shape<'_>, Seen<'_>),
    ) -> Outcome<HookError>
    where
        G: RunsWith<F, E>,
    {
        let is_new = input.is_beginning();
        crossings.begin(matches!(input, Input::Start));
        if matches!(input, Input::Start) == self.has_started() {
            return out_of_turn(self.has_started());
        }
        let &mut Self { ref engine, ref mut machine, ref mut scratch, now, .. } = self;
        let observer = &mut |seen: Seen<'_>| {
            listener(now, engine.shape(), seen);
            if let Seen::Taken(taken) = seen {
                crossings.take(engine.shape(), taken);
            }
        };
        let outcome = resolve_and_step(
            (engine, machine, scratch),
            input,
            context,
            (now, entity),
            Some(observer),
            requests,
        );
        crossings.finish(self.view().by_id());
        self.plan_after(outcome.has_changed || is_new);
        outcome
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plan_after(&mut self, has_moved: bool) {
        if has_moved || !G::life_mut(&mut self.machine).is_running() {
            self.plan();
        }
    }

    #[inline]
    pub(crate) fn plan(&mut self) {
        let ticks = self.engine.wake(&self.machine, self.now).ticks();
        let ticks = ticks.filter(|_| self.view().is_running());
        self.due = self.now.saturating_add(ticks.unwrap_or(NEVER));
    }
}

#[cold]
fn out_of_turn(has_started: bool) -> Outcome<HookError> {
    let problem = if has_started {
        "the machine has already started"
    } else {
        "the machine has not started; give it `Input::Start` first"
    };
    Outcome::refused(Some(HookError::displayed(problem)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn resolve_and_step<F: Context + ?Sized, E, G: RunsWith<F, E>>(
    parts: (&G, &mut G::Machine, &mut G::Scratch),
    input: Input<'_, dyn Signal + '_>,
    context: &mut Lent<'_, '_, '_, F>,
    (now, entity): (u64, &E),
    observer: Observer<'_>,
    requests: Option<Requests<'_, E>>,
) -> Outcome<HookError> {
    let mut resolved = None;
    if let Some(signal) = input.signal() {
        match parts.0.resolve(signal) {
            Ok(Some(signal)) => resolved = Some(signal),
            unheard => {
                return Outcome::refused(unheard.err().map(HookError::displayed));
            }
        }
    }
    let input = input.map(|_| resolved.as_ref().expect("a signal has just been resolved"));
    step(parts, input, context, Owner::at(now, Fits::from_owner(entity), observer), requests)
}

/// Runs one input outside a runtime, where a spent budget can only be the call's error.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn step<F: Context + ?Sized, E, G: RunsWith<F, E>>(
    (engine, machine, scratch): (&G, &mut G::Machine, &mut G::Scratch),
    input: Input<'_, G::Signal<'_>>,
    context: &mut Lent<'_, '_, '_, F>,
    owner: Owner<'_, '_, G::Entity>,
    requests: Option<Requests<'_, E>>,
) -> Outcome<HookError> {
    let mut collected = None;
    let (outcome, spent) = standalone::call(
        machine,
        G::life_mut,
        owner,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |machine, CallEnv { time, entity, sink, has_children, listeners }| {
            let (own, mut collector);
            let (sink, has_children) = match requests {
                Some(Requests { has_children, list }) => {
                    own = Cell::new(has_children);
                    collector = Collector { has_children: &own, list, spent: &mut collected };
                    (&mut collector as _, &own)
                }
                None => (sink as _, has_children),
            };
            let env =
                CallEnv { time, entity, sink, has_children, listeners: listeners.shortened() };
            engine.step(machine, scratch, input, context, env)
        },
    );
    Outcome {
        error: outcome.error.or_else(|| spent.or(collected).map(HookError::displayed)),
        ..outcome
    }
}

/// The fault that has stopped a machine, as an error.
#[inline]
pub(crate) fn fault_of<G: Engine>(view: StateView<'_, G>) -> Option<HookError> {
    let (fault, message) = (view.status().fault()?, view.fault_message()?);
    Some(HookError::explained(fault, &format_args!("the machine {message}")))
}

impl<G: Engine<Machine: Clone>> Clone for Driver<G> {
    fn clone(&self) -> Self {
        self.with_machine(self.machine.clone())
    }
}

impl<G: Engine> fmt::Debug for Driver<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver")
            .field("now", &self.now)
            .field("status", &self.view().status())
            .finish_non_exhaustive()
    }
}
