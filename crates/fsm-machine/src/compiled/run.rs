//! One call into a generated machine: the operations that its code is printed in terms of.

use core::cell::Cell;
use core::fmt;

use fsm_core::{
    CellKind, Cells, CellsMut, Event, Fields, Frame, Input, Room, Stamp, StateId, Status,
    TransitionId, View, Wake, draw,
};

use super::cx::{Cx, Fsm};
use super::traits::Compiled;
use crate::call::{CallEnv, Outcome, RequestSink, begin_jump, report_exits};
use crate::hook::caller::{Caller, HookState};
use crate::hook::host::Host;
use crate::machine::variant::Variant;

type RoomOf<M, G> = Room<G, <M as Compiled>::Choices, <M as Compiled>::Marks>;

/// One call into a generated machine.
#[doc(hidden)]
pub struct Run<'a, M: Compiled, C: ?Sized, G> {
    pub cells: &'a mut M::Cells,
    pub frame: Frame<'a, G, M::Choices, M::Marks>,
    #[cfg_attr(not(feature = "behavior"), expect(dead_code))]
    pub(crate) tasks: &'a mut M::Tasks,
    /// Where [`Self::move_room`] puts that, until it has.
    spare: Option<&'a mut Option<RoomOf<M, G>>>,
    data: &'a mut M::Data,
    context: &'a mut C,
    entity: Option<&'a M::Entity>,
    pub(super) sink: &'a mut dyn RequestSink<M::Entity>,
    has_children: &'a Cell<bool>,
    error: Option<M::Error>,
    /// Whether the call can break a `never` without firing a transition.
    is_always_checked: bool,
}

#[doc(hidden)]
impl<'a, M: Compiled, C: ?Sized, G> Run<'a, M, C, G> {
    /// The states' data comes apart, so that a hook can borrow some of it beside the rest.
    #[inline]
    pub fn new<'l: 'a>(
        machine: &'a mut M,
        (room, spare): (&'a mut RoomOf<M, G>, &'a mut Option<RoomOf<M, G>>),
        input: Option<Input<'_, G>>,
        context: &'a mut C,
        env: CallEnv<'l, M::Entity>,
    ) -> (Self, &'a mut M::StateData) {
        let super::instance::Instance { cells, life, data, state_data, tasks } =
            machine.instance_mut();
        let CallEnv { time, entity, sink, has_children, listeners } = env;
        let is_always_checked = matches!(input, Some(Input::Start | Input::Placed(_)))
            || size_of::<M::Vars>() > 0 && matches!(input, Some(Input::Tick));
        let frame = Frame::new(life, time, room, listeners.shortened());
        (
            Self {
                cells,
                frame,
                tasks,
                spare: Some(spare),
                data,
                context,
                entity,
                sink,
                has_children,
                error: None,
                is_always_checked,
            },
            state_data,
        )
    }

    #[inline]
    pub fn finish(self, acted: bool) -> Outcome<M::Error> {
        let Frame { has_changed, is_checked, .. } = self.frame;
        let needs_check =
            !M::NEVER.is_empty() && (has_changed || self.is_always_checked) && is_checked;
        if needs_check && M::broken_invariant(self.cells).is_some() {
            self.frame.life.violate();
        }
        Outcome { acted, has_changed, error: self.error }
    }

    #[inline]
    pub fn move_room(&mut self) {
        if let Some(spare) = self.spare.take() {
            let room = core::mem::replace(self.frame.room, Room::new(M::CHOICES, M::MARKS));
            self.frame.room = spare.insert(room);
        }
    }

    /// The argument of a hook whose state has been active for that many ticks.
    #[inline]
    pub fn cx<S>(&mut self, ticks: u64, listed: ListedOn, state: S) -> Cx<'_, M, C, S, G> {
        let listed = match listed {
            ListedOn::State(state) => HookState::Known(state),
            ListedOn::Clock(clock) => HookState::WithClock(narrow(clock), &M::SHAPE, self.cells),
        };
        let caller = Caller { entity: self.entity, ticks, state: listed, sink: self.sink };
        let Frame { sent, room: Room { raised, queue, .. }, .. } = &mut self.frame;
        let signal = match (*sent, &*raised) {
            (Some(signal), _) | (None, Some(signal)) => Some(signal),
            (None, None) => None,
        };
        Cx {
            fsm: Fsm {
                context: self.context,
                data: self.data,
                state,
                signal,
                queue,
                caller,
                cells: self.cells,
            },
        }
    }

    #[inline]
    pub fn host(&mut self, ticks: u64, listed: ListedOn, quoted: Quoted) -> bool
    where
        C: Host<M::Entity>,
    {
        let Fsm { context, mut caller, .. } = self.cx(ticks, listed, ()).fsm;
        match quoted {
            Quoted::Command(command) => context.command(command, &mut caller),
            Quoted::Predicate(id) => context.predicate(id, &caller),
        }
    }

    /// The signal of a step that is taken for one.
    #[inline]
    pub fn signal(&self) -> &G {
        let Some(signal) = self.frame.signal() else { unreachable!("a signal is being handled") };
        signal
    }

    /// That signal, for a hook that owns its payload.
    #[inline]
    pub fn take_signal(&mut self) -> Option<G> {
        self.frame.room.raised.take()
    }

    /// Gives it back, after a hook that has only changed it.
    #[inline]
    pub fn return_signal(&mut self, signal: Option<G>) {
        self.frame.room.raised = signal;
    }

    pub fn begin_jump(&mut self, target: StateId) -> StateId {
        begin_jump(&M::SHAPE, self.cells, target, self.has_children.get().then_some(self.sink))
    }

    /// Keeps the first error.
    #[inline]
    pub fn report(&mut self, error: Option<M::Error>) {
        if self.error.is_none() {
            self.error = error;
        }
    }

    #[inline]
    pub fn take(&mut self, transition: TransitionId) {
        if self.has_children.get() {
            report_exits(&M::SHAPE, self.cells, transition, self.sink);
        }
        self.frame.take(M::SHAPE, self.cells, transition);
    }

    #[inline]
    pub fn choose(&mut self, transition: TransitionId) {
        self.frame.room.chosen.choose(transition);
    }

    #[inline]
    pub fn offer(&mut self, transition: TransitionId) -> bool {
        self.frame.room.chosen.offer(M::SHAPE, transition)
    }

    #[inline]
    pub fn will_exit(&mut self, state: StateId) -> bool {
        self.frame.room.chosen.will_exit(M::SHAPE, state)
    }

    #[inline]
    pub fn raise(&mut self, signal: G) {
        self.frame.room.queue.push(Event::Signal(signal));
    }

    #[inline]
    pub fn done(&mut self, state: StateId) {
        self.frame.room.queue.push(Event::Done(state));
    }

    #[inline]
    pub fn end(&mut self) {
        *self.frame.life = Status::Ended.into();
    }

    #[inline]
    pub fn flip(&mut self, clock: usize) {
        let flipped: Stamp = self.cells.clock(narrow(clock)).flipped(self.frame.now);
        self.cells.set(CellKind::Clock, narrow(clock), flipped.tick());
    }

    #[inline]
    pub fn chance(&mut self, word: usize, threshold: u64) -> bool {
        let mut generator = self.cells.get(CellKind::Word, narrow(word));
        let passes = draw(&mut generator, threshold);
        self.cells.set(CellKind::Word, narrow(word), generator);
        passes
    }

    #[inline]
    pub fn random(&mut self, word: usize, low: i64, high: i64) -> i64 {
        let mut generator = self.cells.get(CellKind::Word, narrow(word));
        let value = fsm_core::random(&mut generator, low, high);
        self.cells.set(CellKind::Word, narrow(word), generator);
        value
    }

    /// The payload of the signal that is being handled.
    #[must_use]
    pub fn fields<V: Variant<Enum = G>>(&self) -> Fields {
        let mut fields = Fields::default();
        V::each_field(self.signal(), &mut |place, _, bits| fields[place] = bits);
        fields
    }

    #[inline]
    #[must_use]
    pub fn ticks_in_first_leaf(&self) -> u64 {
        View { shape: M::SHAPE, cells: &*self.cells, now: self.frame.now }.ticks_in_first_leaf()
    }
}

impl<M: Compiled, C: ?Sized, G> fmt::Debug for Run<'_, M, C, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("frame", &self.frame).finish_non_exhaustive()
    }
}

/// Generated code indexes arrays with the numbers that lowering gave as `u32`.
#[inline]
#[must_use]
#[expect(clippy::cast_possible_truncation, reason = "it was a `u32`")]
pub const fn narrow(number: usize) -> u32 {
    number as u32
}

/// What a generated machine waits for, while that is being worked out.
#[derive(Debug)]
#[doc(hidden)]
pub struct Waiting<'a> {
    pub wake: Wake,
    clocks: &'a [Stamp],
    now: u64,
}

#[doc(hidden)]
impl<'a> Waiting<'a> {
    #[inline]
    #[must_use]
    pub fn new(clocks: &'a [Stamp], now: u64) -> Self {
        Self { wake: Wake::NEVER, clocks, now }
    }

    #[inline]
    pub fn poll(&mut self) {
        self.wake.polls = true;
    }

    #[inline]
    pub fn delay(&mut self, clock: usize, wait: u64) {
        self.wake.delay(wait, self.clocks[clock].elapsed(self.now));
    }

    #[inline]
    pub fn threshold(&mut self, clock: usize, number: i64) {
        self.wake.threshold(number, self.clocks[clock].elapsed(self.now));
    }

    #[inline]
    pub fn listed_delay(&mut self, clock: usize, wait: u64) {
        self.wake.listed_delay(wait, self.clocks[clock].elapsed(self.now));
    }
}

/// How generated code says which state a hook is listed on.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum ListedOn {
    /// The template, or a region.
    State(StateId),
    /// The outermost active state that has this clock.
    Clock(usize),
}

/// Text for the host.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Quoted {
    Command(&'static str),
    Predicate(&'static str),
}

/// Names `!`, the type of a hook that is only `todo!()`, on stable Rust.
pub(super) type Never = <fn() -> ! as Function>::Output;

#[doc(hidden)]
pub trait Function {
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

/// What an action may return in a template that has an `error`.
#[diagnostic::on_unimplemented(
    message = "an action must return `()` or a `Result` of `()` and the template's `error`, but this returns `{Self}`",
    note = "end it with `;` to ignore the value, or with `?; Ok(())` to convert the error"
)]
#[doc(hidden)]
pub trait ActionResult<E> {
    fn into_error(self) -> Option<E>;
}

impl<E> ActionResult<E> for () {
    #[inline]
    fn into_error(self) -> Option<E> {
        None
    }
}

impl<E> ActionResult<E> for Result<(), E> {
    #[inline]
    fn into_error(self) -> Option<E> {
        self.err()
    }
}

#[diagnostic::do_not_recommend]
impl<E> ActionResult<E> for Never {
    fn into_error(self) -> Option<E> {
        self
    }
}

/// Runs an action that may fail.
#[inline]
pub fn act<E, R: ActionResult<E>>(action: impl FnOnce() -> R) -> Option<E> {
    action().into_error()
}

/// `data` that needs no value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `Default`, and this data can be needed without a value",
    note = "give it one: `data: {Self} = …`",
    note = "or give `data: |cx| …` to every transition into its state; a start, a history or a delay is a way in too"
)]
pub trait DefaultValue {
    /// Its default.
    fn default_value() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultValue for T {
    #[inline]
    fn default_value() -> Self {
        Self::default()
    }
}

/// A type that a delay can have.
#[diagnostic::on_unimplemented(message = "a delay must be an integer, but this is `{Self}`")]
#[doc(hidden)]
pub trait Ticks {
    fn into_ticks(self) -> u64;
}

macro_rules! impl_ticks {
    ($($integer:ty),*) => {$(
        impl Ticks for $integer {
            #[inline]
            fn into_ticks(self) -> u64 {
                u64::try_from(self.max(1)).unwrap_or(u64::MAX)
            }
        }
    )*};
}

impl_ticks!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

#[diagnostic::do_not_recommend]
impl Ticks for Never {
    fn into_ticks(self) -> u64 {
        self
    }
}

/// Refuses a constant delay that is not an integer.
pub const fn integer<T: Ticks>(delay: T) -> T {
    delay
}

/// Reads a delay. One of 0 or less acts as 1.
#[inline]
pub fn ticks<T: Ticks>(delay: impl FnOnce() -> T) -> u64 {
    delay().into_ticks()
}

/// A type that a delay in seconds can have.
#[diagnostic::on_unimplemented(
    message = "`seconds` must be an `f32`, an `f64` or a `Duration`, but this is `{Self}`"
)]
#[doc(hidden)]
pub trait Seconds {
    fn into_seconds(self) -> f64;
}

impl Seconds for f32 {
    fn into_seconds(self) -> f64 {
        self.into()
    }
}

impl Seconds for f64 {
    fn into_seconds(self) -> f64 {
        self
    }
}

impl Seconds for core::time::Duration {
    fn into_seconds(self) -> f64 {
        self.as_secs_f64()
    }
}

/// Reads a delay in seconds.
#[inline]
pub fn seconds<T: Seconds>(delay: impl FnOnce() -> T, tick_rate: f64) -> u64 {
    fsm_core::seconds_to_ticks(delay().into_seconds(), tick_rate)
}

/// A state's data, or a signal's payload, where lowering has shown that it is there.
///
/// # Panics
///
/// If lowering is wrong.
#[inline]
pub fn alive<T>(data: Option<T>) -> T {
    data.expect("lowering has shown that it is there")
}
