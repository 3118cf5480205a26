//! A machine's life cycle, over the entry points of its lowered program.

use core::convert::Infallible;

use crate::jump::{JumpPart, jump};
use crate::settle::{Rest, catch_up, settle, try_always};
use crate::{CellKind, Fields, Frame, Kept, Shape, Stamp, StateId, Status, TransitionId};

/// A part of a transition. A step runs each part of all its transitions before the next part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Run the action of a transition that stays, if another of its state moves in this step.
    Prelude,
    /// Record history, and run `on_exit` or `on_pause`.
    Exit,
    /// Run the transition's action.
    Act,
    /// Drop what the exited states kept.
    Release,
    /// Run `on_enter` or `on_resume`.
    Enter,
}

impl Phase {
    /// In order.
    pub const ALL: [Self; 5] = [Self::Prelude, Self::Exit, Self::Act, Self::Release, Self::Enter];
}

/// What an owner asks of a machine.
#[derive(Debug)]
pub enum Input<'a, S: ?Sized> {
    /// Enter the initial states.
    Start,
    /// Carry on from the states that [`place`](crate::place) made active, and run the
    /// `on_enter` of these.
    Placed(&'a [StateId]),
    /// Handle a signal.
    Signal(&'a S),
    /// Run one tick, at the frame's time.
    Tick,
    /// Stop, and run `on_cancel`.
    Cancel,
    /// Go to this state, with the exits and the entries on the way. The owner has to ask the engine first whether it can.
    #[doc(hidden)]
    GoTo(StateId),
    /// Tell whether this transition is enabled for the signal, and change nothing.
    #[doc(hidden)]
    Guard(&'a S, TransitionId),
}

/// What a call has come to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    /// Whether a transition fired, the signal was kept, or the machine was cancelled.
    pub acted: bool,
    /// Whether its states, or what it waits for, may be other than before.
    pub has_changed: bool,
}

impl<S: ?Sized> Clone for Input<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: ?Sized> Copy for Input<'_, S> {}

impl<'a, S: ?Sized> Input<'a, S> {
    /// Whether it puts a machine in its first states.
    #[inline]
    #[must_use]
    pub fn is_beginning(self) -> bool {
        matches!(self, Self::Start | Self::Placed(_))
    }

    /// Its signal, if it has one.
    #[inline]
    #[must_use]
    pub fn signal(self) -> Option<&'a S> {
        match self {
            Self::Signal(signal) | Self::Guard(signal, _) => Some(signal),
            _ => None,
        }
    }

    /// The same input, with its signal in another form.
    #[inline]
    pub fn map<T: ?Sized>(self, convert: impl FnOnce(&'a S) -> &'a T) -> Input<'a, T> {
        match self {
            Self::Start => Input::Start,
            Self::Placed(entered) => Input::Placed(entered),
            Self::Signal(signal) => Input::Signal(convert(signal)),
            Self::Tick => Input::Tick,
            Self::Cancel => Input::Cancel,
            Self::GoTo(target) => Input::GoTo(target),
            Self::Guard(signal, transition) => Input::Guard(convert(signal), transition),
        }
    }
}

impl<'a> Input<'a, Infallible> {
    /// The same input, for a machine with any signals.
    #[inline]
    #[must_use]
    pub fn without_signal<S: ?Sized>(self) -> Input<'a, S> {
        match self {
            Self::Start => Input::Start,
            Self::Placed(entered) => Input::Placed(entered),
            Self::Tick => Input::Tick,
            Self::Cancel => Input::Cancel,
            Self::GoTo(target) => Input::GoTo(target),
            Self::Signal(&never) | Self::Guard(&never, _) => match never {},
        }
    }
}

/// One call into a machine. An engine supplies the entry points, and the owner calls
/// [`step`](Self::step).
pub trait Program<'a>: Sized {
    /// The form that signals take.
    type Signal: 'a;
    /// Room for the transitions of one step.
    type Choices: AsMut<[TransitionId]> + 'a;
    /// Room for the program's marks.
    type Marks: AsMut<[bool]> + 'a;

    /// What a call comes to.
    type Output;

    /// Whether it may have `always` or `defer`. Only then does it need the methods from [`Self::has_always`] on.
    const SETTLES: bool = false;

    /// Ends the call, with [`Effect::acted`].
    fn finish(self, acted: bool) -> Self::Output;

    /// The state of this call.
    fn frame(&mut self) -> &mut Frame<'a, Self::Signal, Self::Choices, Self::Marks>;

    /// Moves the frame's [`CallBuffers`](crate::CallBuffers) elsewhere, before a function that is not inlined is given the call. The compiler
    /// then knows that nothing else can reach the first, and so that most steps leave its queue empty.
    #[inline]
    fn move_buffers(&mut self) {}

    /// Calls [`Frame::take`], for [`take_chosen`].
    #[inline]
    fn take(&mut self, _transition: TransitionId) {}

    /// Enters the initial states.
    #[inline]
    fn on_start(&mut self) {}

    /// Derives what entering would have, for states that were made active without hooks.
    #[inline]
    fn on_placed(&mut self) {}

    /// Runs a state's `on_enter` and nothing else. Only a reload needs that, so only the interpreter has it.
    #[inline]
    fn run_entry_hook(&mut self, _state: StateId) {}

    /// Tells the owner what a jump to `target` is about to exit, and gives its [domain](crate::View::jump_domain).
    fn begin_jump(&mut self, target: StateId) -> StateId;

    /// Runs a part of a jump.
    #[inline]
    fn on_jump(&mut self, _part: JumpPart, _state: StateId) {}

    /// The tables of the chart.
    fn shape(&self) -> Shape<'a>;

    /// Takes the step for the frame's signal, or chooses its transitions.
    #[inline]
    fn on_signal(&mut self) {}

    /// Takes the step for a state's completion.
    #[inline]
    fn on_done(&mut self, _state: StateId) {}

    /// Runs the `on_tick` of the active states.
    #[inline]
    fn on_tick(&mut self) {}

    /// Takes the step for the automatic transitions, or chooses them.
    #[inline]
    fn on_visit(&mut self) {}

    /// Runs `on_cancel`.
    #[inline]
    fn on_cancel(&mut self) {}

    /// Calls [`take_chosen`], and [`run_phase`] for each phase that has anything to do, in a program that chooses
    /// transitions rather than fire them on the spot.
    #[inline]
    fn fire(&mut self) {}

    /// Runs a part of a chosen transition.
    #[inline]
    fn on_phase(&mut self, _transition: TransitionId, _phase: Phase) {}

    /// Whether a transition on the frame's signal is enabled, if whatever would draw or run a command lets it be.
    #[inline]
    fn is_enabled(&mut self, _transition: TransitionId) -> bool {
        true
    }

    /// Whether any transition has `condition: always`.
    #[inline]
    fn has_always(&self) -> bool {
        false
    }

    /// Whether a condition in `never` holds. Only a machine that has `always` is asked.
    fn is_broken(&self) -> bool {
        false
    }

    /// Takes the step for `always`, or chooses its transitions.
    #[inline]
    fn on_always(&mut self) {}

    /// Reads a cell.
    #[inline]
    fn cell(&self, _kind: CellKind, _index: u32) -> u64 {
        0
    }

    /// Writes a cell.
    #[inline]
    fn set_cell(&mut self, _kind: CellKind, _index: u32, _value: u64) {}

    /// The payload of the frame's signal.
    fn fields(&mut self) -> Fields {
        Fields::default()
    }

    /// A signal that was kept, for handling it.
    fn revive(&mut self, _kept: &Kept) -> Option<Self::Signal> {
        None
    }

    /// Whether that many ticks have passed.
    #[inline]
    fn has_passed(&mut self, since: Stamp, ticks: u64) -> bool {
        since.elapsed(self.frame().header.now) >= ticks
    }

    /// Runs an input to completion.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(mut self, input: Input<'a, Self::Signal>) -> Self::Output {
        let mut rest = Rest::NOTHING;
        if Self::SETTLES && matches!(input, Input::Signal(_) | Input::Tick) {
            (self, rest.offers) = catch_up_if_written(self, matches!(input, Input::Tick));
        }
        if !self.frame().header.life.is_running() {
            return self.finish(false);
        }
        if let Input::GoTo(target) = input {
            self.move_buffers();
            self = jump([self], target);
        }
        match first_step(&mut self, input, &mut rest) {
            Next::Finish { acted } => self.finish(acted),
            Next::Settle => {
                self.move_buffers();
                settle([self], rest)
            }
        }
    }

    /// Runs a signal to completion, whose payload hooks may take.
    #[inline]
    fn step_owned(mut self, signal: Self::Signal) -> Self::Output {
        let mut rest = Rest::NOTHING;
        if Self::SETTLES {
            (self, rest.offers) = catch_up_if_written(self, false);
        }
        if !self.frame().header.life.is_running() {
            return self.finish(false);
        }
        self.frame().buffers.raised = Some(signal);
        self.on_signal();
        match conclude(&mut self, &mut rest) {
            Next::Finish { acted } => self.finish(acted),
            Next::Settle => {
                self.move_buffers();
                settle([self], rest)
            }
        }
    }
}

/// What follows a call's first step.
enum Next {
    Finish { acted: bool },
    Settle,
}

/// Also tells whether a transition fired.
#[cfg_attr(not(debug_assertions), inline(always))]
fn catch_up_if_written<'a, P: Program<'a>>(mut program: P, is_tick: bool) -> (P, bool) {
    if program.shape().unsettled.is_none_or(|flag| program.cell(CellKind::Flag, flag) == 0) {
        return (program, false);
    }
    program.move_buffers();
    catch_up([program], is_tick)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn first_step<'a, P: Program<'a>>(
    program: &mut P,
    input: Input<'a, P::Signal>,
    rest: &mut Rest,
) -> Next {
    match input {
        Input::Start => {
            (rest.tries_always, rest.offers) = (true, true);
            program.on_start();
        }
        Input::Placed(entered) => {
            program.on_placed();
            for &state in entered {
                program.run_entry_hook(state);
            }
        }
        Input::Signal(signal) => {
            program.frame().sent = Some(signal);
            program.on_signal();
        }
        Input::Tick => {
            (rest.offers, rest.is_tick) = (true, true);
            program.on_tick();
            if program.frame().buffers.queue.was_used() {
                rest.owes_visit = true;
                return Next::Settle;
            }
            rest.tries_always = true;
            program.on_visit();
        }
        Input::Cancel => {
            let header = &mut program.frame().header;
            (*header.life, header.has_changed) = (Status::Cancelled.into(), true);
            program.on_cancel();
            return Next::Finish { acted: true };
        }
        // `step` has made the jump.
        Input::GoTo(_) => {}
        Input::Guard(signal, transition) => {
            program.frame().sent = Some(signal);
            return Next::Finish { acted: program.is_enabled(transition) };
        }
    }
    conclude(program, rest)
}

/// Fires what a call's first step has chosen, and tells whether there is more to do.
#[cfg_attr(not(debug_assertions), inline(always))]
fn conclude<'a, P: Program<'a>>(program: &mut P, rest: &mut Rest) -> Next {
    program.fire();
    if P::SETTLES {
        rest.tries_always =
            (rest.tries_always || program.frame().header.has_moved) && try_always(program);
        let kept = program.shape().kept;
        if rest.tries_always
            || program.frame().header.deferred.is_some()
            || kept.places > 0 && program.cell(CellKind::Word, kept.word) != 0
        {
            return Next::Settle;
        }
    }
    let frame = program.frame();
    if frame.buffers.queue.was_used() {
        Next::Settle
    } else {
        Next::Finish { acted: frame.header.fired }
    }
}

/// Notes that the chosen transitions fire as one step, and tells how many they are.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_chosen<'a>(program: &mut impl Program<'a>) -> usize {
    let count = program.frame().buffers.chosen.take_len();
    for place in 0..count {
        let transition = program.frame().buffers.chosen.get(place);
        program.take(transition);
        program.frame().header.is_joint = place + 1 < count;
    }
    count
}

/// Runs one part of each of those.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn run_phase<'a>(program: &mut impl Program<'a>, phase: Phase, count: usize) {
    for turn in 0..count {
        let place = if phase == Phase::Exit { count - 1 - turn } else { turn };
        let transition = program.frame().buffers.chosen.get(place);
        program.on_phase(transition, phase);
    }
}
