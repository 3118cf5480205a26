//! A machine's life cycle, over the entry points of its lowered program.

use crate::{Event, Fault, Frame, Life, STEP_LIMIT, StateId, TransitionId};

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
pub enum Input<'a, S> {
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
}

impl<S> Clone for Input<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Input<'_, S> {}

impl<'a, S> Input<'a, S> {
    /// Whether it puts a machine in its first states.
    #[inline]
    #[must_use]
    pub fn is_beginning(self) -> bool {
        matches!(self, Self::Start | Self::Placed(_))
    }

    /// The same input, with its signal in another form.
    #[inline]
    pub fn map<T>(self, convert: impl FnOnce(&'a S) -> &'a T) -> Input<'a, T> {
        match self {
            Self::Start => Input::Start,
            Self::Placed(entered) => Input::Placed(entered),
            Self::Signal(signal) => Input::Signal(convert(signal)),
            Self::Tick => Input::Tick,
            Self::Cancel => Input::Cancel,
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

    /// Ends the call. It has `acted` if a transition fired, or the machine was cancelled.
    fn finish(self, acted: bool) -> Self::Output;

    /// The state of this call.
    fn frame(&mut self) -> &mut Frame<'a, Self::Signal, Self::Choices, Self::Marks>;

    /// Calls [`Frame::take`].
    fn take(&mut self, transition: TransitionId);

    /// Enters the initial states.
    #[inline]
    fn on_start(&mut self) {}

    /// Derives what entering would have, for states that were made active without hooks.
    #[inline]
    fn on_placed(&mut self) {}

    /// Runs a state's `on_enter` and nothing else. Only a reload needs that, so only the interpreter has it.
    #[inline]
    fn run_entry_hook(&mut self, _state: StateId) {}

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

    /// Runs an input to completion.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(mut self, input: Input<'a, Self::Signal>) -> Self::Output {
        if !self.frame().life.is_running() {
            return self.finish(false);
        }
        match input {
            Input::Start => self.on_start(),
            Input::Placed(entered) => {
                self.on_placed();
                for &state in entered {
                    self.run_entry_hook(state);
                }
            }
            Input::Signal(signal) => {
                self.frame().sent = Some(signal);
                self.on_signal();
            }
            Input::Tick => {
                self.on_tick();
                if self.frame().room.queue.was_used() {
                    return settle([self], true);
                }
                self.on_visit();
            }
            Input::Cancel => {
                *self.frame().life = Life::Cancelled;
                self.on_cancel();
                return self.finish(true);
            }
        }
        self.fire();
        if self.frame().room.queue.was_used() {
            return settle([self], false);
        }
        let fired = self.frame().fired;
        self.finish(fired)
    }
}

/// The rest of a call that has queued something. Only this copy of the program needs an address, and it never goes back,
/// so a call that queues nothing stays in registers.
#[inline(never)]
fn settle<'a, P: Program<'a>>([mut program]: [P; 1], mut owes_visit: bool) -> P::Output {
    loop {
        if let Err(fault) = drain(&mut program) {
            *program.frame().life = Life::Faulted(fault);
        }
        if !core::mem::take(&mut owes_visit) || !program.frame().life.is_running() {
            let fired = program.frame().fired;
            return program.finish(fired);
        }
        program.on_visit();
        program.fire();
    }
}

/// Notes that the chosen transitions fire as one step, and tells how many they are.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn take_chosen<'a>(program: &mut impl Program<'a>) -> usize {
    let count = program.frame().room.chosen.take_len();
    for place in 0..count {
        let transition = program.frame().room.chosen.get(place);
        program.take(transition);
        program.frame().is_joint = place + 1 < count;
    }
    count
}

/// Runs one part of each of those.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn run_phase<'a>(program: &mut impl Program<'a>, phase: Phase, count: usize) {
    for turn in 0..count {
        let place = if phase == Phase::Exit { count - 1 - turn } else { turn };
        let transition = program.frame().room.chosen.get(place);
        program.on_phase(transition, phase);
    }
}

/// Handles what is queued, until nothing is left.
fn drain<'a, P: Program<'a>>(program: &mut P) -> Result<(), Fault> {
    program.frame().sent = None;
    program.frame().last = None;
    let trail = program.frame().listeners.trail;
    if let Some(trail) = trail {
        trail.clear();
    }
    for step in 0..=STEP_LIMIT {
        let frame = program.frame();
        frame.room.raised = None;
        if let Some((trail, last)) = trail.zip(frame.last.take()) {
            trail.push(last);
        }
        if !frame.life.is_running() {
            return Ok(());
        }
        if frame.room.queue.was_used_by_hook() {
            frame.life.leave_proof();
            frame.is_checked = true;
        }
        if frame.room.queue.has_overflowed() {
            return Err(Fault::QueueOverflow);
        }
        match frame.room.queue.pop() {
            None => return Ok(()),
            Some(_) if step == STEP_LIMIT => {}
            Some(Event::Done(state)) => program.on_done(state),
            Some(Event::Signal(signal)) => {
                frame.room.raised = Some(signal);
                program.on_signal();
                program.fire();
            }
        }
    }
    Err(Fault::StepLimit)
}
