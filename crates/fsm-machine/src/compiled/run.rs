//! One call into a generated machine: the operations that its code is printed in terms of.

use core::cell::Cell;
use core::fmt;

use fsm_core::{
    CallBuffers, CellKind, Cells, CellsMut, Event, Fields, Frame, FrameHeader, Input, Life, Shape,
    Stamp, StateId, Status, TransitionId, View, draw,
};

use super::cx::{Cx, Fsm};
use super::traits::Compiled;
use crate::call::{CallEnv, Outcome, RequestSink, begin_jump, report_exits};
use crate::hook::caller::{Caller, HookState};
use crate::hook::host::Host;
use crate::machine::variant::Variant;

type BuffersOf<M, G> = CallBuffers<G, <M as Compiled>::Choices, <M as Compiled>::Marks>;

/// One call into a generated machine.
#[doc(hidden)]
pub struct Run<'a, M: Compiled, C: ?Sized, G> {
    pub cells: &'a mut M::Cells,
    pub frame: Frame<'a, G, M::Choices, M::Marks>,
    #[cfg_attr(not(feature = "behavior"), expect(dead_code))]
    pub(crate) tasks: &'a mut M::Tasks,
    /// Where [`Self::move_buffers`] puts that, until it has.
    spare: Option<&'a mut Option<BuffersOf<M, G>>>,
    data: &'a mut M::Data,
    context: &'a mut C,
    pub(super) owner: OwnerAccess<'a, M::Entity>,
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
        (buffers, spare): (&'a mut BuffersOf<M, G>, &'a mut Option<BuffersOf<M, G>>),
        input: Option<Input<'_, G>>,
        context: &'a mut C,
        env: CallEnv<'l, M::Entity>,
    ) -> (Self, &'a mut M::StateData) {
        let super::instance::Instance { cells, life, data, state_data, tasks } =
            machine.instance_mut();
        let (header, owner) = OwnerAccess::split(env, life);
        let is_always_checked = const { !M::NEVER.is_empty() }
            && (matches!(input, Some(Input::Start | Input::Placed(_)))
                || size_of::<M::Vars>() > 0 && matches!(input, Some(Input::Tick)));
        let (frame, spare) = (Frame { header, sent: None, buffers }, Some(spare));
        (
            Self {
                cells,
                frame,
                tasks,
                spare,
                data,
                context,
                owner,
                error: None,
                is_always_checked,
            },
            state_data,
        )
    }

    #[inline]
    pub fn finish(self, acted: bool) -> Outcome<M::Error> {
        let FrameHeader { has_changed, is_checked, .. } = self.frame.header;
        if const { !M::NEVER.is_empty() }
            && (has_changed || self.is_always_checked)
            && is_checked
            && M::broken_invariant(self.cells).is_some()
        {
            self.frame.header.life.violate();
        }
        Outcome { acted, has_changed, error: self.error }
    }

    #[inline]
    pub fn move_buffers(&mut self) {
        if let Some(spare) = self.spare.take() {
            self.frame.buffers =
                spare.insert(core::mem::replace(self.frame.buffers, CallBuffers::empty()));
        }
    }

    /// The argument of a hook whose state has been active for that many ticks.
    #[inline]
    pub fn cx<S>(&mut self, ticks: u64, listed: ListedOn, state: S) -> Cx<'_, M, C, S, G> {
        let cells: &dyn Cells = self.cells;
        let caller = self.owner.caller(ticks, listed, M::SHAPE, cells);
        let CallBuffers { raised, queue, .. } = &mut *self.frame.buffers;
        let signal = match self.frame.sent {
            None => raised.as_ref(),
            sent => sent,
        };
        Cx {
            fsm: Fsm {
                context: self.context,
                data: self.data,
                state,
                signal,
                queue,
                caller,
                cells,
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
        self.frame.buffers.raised.take()
    }

    /// Gives it back, after a hook that has only changed it.
    #[inline]
    pub fn return_signal(&mut self, signal: Option<G>) {
        self.frame.buffers.raised = signal;
    }

    pub fn begin_jump(&mut self, target: StateId) -> StateId {
        self.owner.begin_jump(M::SHAPE, self.cells, target)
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
        let cells: &dyn Cells = self.cells;
        if self.owner.has_children.get() {
            report_exits(M::SHAPE, cells, transition, self.owner.sink);
        }
        self.frame.header.take(*M::SHAPE, cells, self.frame.buffers.marks.as_mut(), transition);
    }

    #[inline]
    pub fn choose(&mut self, transition: TransitionId) {
        self.frame.buffers.chosen.choose(transition);
    }

    #[inline]
    pub fn offer(&mut self, transition: TransitionId) -> bool {
        self.frame.buffers.chosen.offer(*M::SHAPE, transition)
    }

    #[inline]
    pub fn will_exit(&mut self, state: StateId) -> bool {
        self.frame.buffers.chosen.will_exit(*M::SHAPE, state)
    }

    #[inline]
    pub fn raise(&mut self, signal: G) {
        self.frame.buffers.queue.push(Event::Signal(signal));
    }

    #[inline]
    pub fn done(&mut self, state: StateId) {
        self.frame.buffers.queue.push(Event::Done(state));
    }

    #[inline]
    pub fn end(&mut self) {
        *self.frame.header.life = Status::Ended.into();
    }

    #[inline]
    pub fn flip(&mut self, clock: usize) {
        let flipped: Stamp = self.cells.clock(narrow(clock)).flipped(self.frame.header.now);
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
        View { shape: *M::SHAPE, cells: &*self.cells, now: self.frame.header.now }
            .ticks_in_first_leaf()
    }
}

impl<M: Compiled, C: ?Sized, G> fmt::Debug for Run<'_, M, C, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("frame", &self.frame).finish_non_exhaustive()
    }
}

/// What a call keeps of its [`CallEnv`]. Machines with one type of entity share its code.
pub(super) struct OwnerAccess<'a, E> {
    entity: Option<&'a E>,
    pub(super) sink: &'a mut dyn RequestSink<E>,
    has_children: &'a Cell<bool>,
}

impl<'a, E> OwnerAccess<'a, E> {
    #[inline]
    fn split<'l: 'a>(env: CallEnv<'l, E>, life: &'a mut Life) -> (FrameHeader<'a>, Self) {
        let CallEnv { time, entity, sink, has_children, listeners } = env;
        (FrameHeader::new(life, time, listeners.shortened()), Self { entity, sink, has_children })
    }

    #[inline]
    fn caller<'c>(
        &'c mut self,
        ticks: u64,
        listed: ListedOn,
        shape: &'static Shape<'static>,
        cells: &'c dyn Cells,
    ) -> Caller<'c, E> {
        let state = match listed {
            ListedOn::State(state) => HookState::Known(state),
            ListedOn::Clock(clock) => HookState::WithClock(narrow(clock), shape, cells),
        };
        Caller { entity: self.entity, ticks, state, sink: self.sink }
    }

    fn begin_jump(&mut self, shape: &Shape<'_>, cells: &dyn Cells, target: StateId) -> StateId {
        begin_jump(shape, cells, target, self.has_children.get().then_some(self.sink))
    }
}

/// Generated code indexes arrays with the numbers that lowering gave as `u32`.
#[inline]
#[must_use]
#[expect(clippy::cast_possible_truncation, reason = "it was a `u32`")]
pub const fn narrow(number: usize) -> u32 {
    number as u32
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
