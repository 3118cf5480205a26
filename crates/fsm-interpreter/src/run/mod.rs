//! A call into a loaded machine. A game's has two halves, so that the game only readies its hooks if they are needed.

mod call;
mod formulas;
mod frameless;
mod tree;

use std::cell::Cell;

use fsm_core::{Effect, Input, Life, Listeners, SignalId, Time, Trail};

use self::frameless::{Frameless, Resume};
use crate::code::{Position, RETURN, Stage};
use crate::hooks::Hooks;
use crate::interpreter::Interpreter;
use crate::machine::{Configuration, Known};
use crate::memory::{Scratch, Word, shared};
use crate::quiet::{Combinations, Way};

/// A call that has more to do.
#[derive(Debug)]
pub struct Begun<'a> {
    /// The machine's words, which its hooks can read.
    pub words: &'a [Cell<u64>],
    life: &'a mut Life,
    known: &'a mut Known,
    now: u64,
    next: Next<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Next<'a> {
    /// All of the call, in a frame.
    Frame,
    Signal(SignalId),
    /// All of a tick, which begins along this way.
    Way(&'a Way),
    /// The rest of one.
    Tick(Position),
}

impl Interpreter {
    /// Runs an input to completion at the tick `now`.
    pub fn run<'a>(
        &'a self,
        (words, life): (&'a mut [u64], &'a mut Life),
        scratch: &'a mut Scratch,
        input: Input<'a, SignalId>,
        now: u64,
        hooks: &'a mut impl Hooks,
        listeners: Listeners<'a>,
    ) -> Effect {
        let mut frameless = Frameless { interpreter: self, words: shared(words), now, hooks };
        let resume = match input {
            _ if self.needs_frame(frameless.words, *life, &listeners) => None,
            Input::Signal(&signal) => Some(frameless.signal(signal)),
            Input::Tick => {
                Some(frameless.tick(Position { stage: Stage::First, label: self.code.tick }))
            }
            _ => None,
        };
        call::run_rest(frameless, life, scratch, input, listeners, resume)
    }

    /// Whether a call needs a frame from its beginning.
    #[inline]
    fn needs_frame(&self, words: &[impl Word], life: Life, listeners: &Listeners<'_>) -> bool {
        listeners.observer.is_some()
            || !life.is_running()
            || self.code.settles && self.is_waiting(words)
    }

    /// Whether a machine keeps a signal, or has `always` to try before anything else.
    fn is_waiting(&self, words: &[impl Word]) -> bool {
        let (shape, cells) = (self.chart.shape(), &self.read(words));
        shape.kept.is_used(cells) || shape.is_unsettled(cells)
    }

    /// Takes a call as far as it gets without hooks. Many ticks are then over, and give nothing.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    #[must_use]
    pub fn begin<'a>(
        &'a self,
        machine: &'a mut Configuration,
        input: Input<'_, SignalId>,
        Time { now, may_be_due }: Time,
        listeners: &Listeners<'_>,
    ) -> Option<Begun<'a>> {
        let Configuration { words, life, known } = machine;
        let words = shared(words);
        let next = match input {
            _ if self.needs_frame(words, *life, listeners) => Next::Frame,
            Input::Signal(&signal) => Next::Signal(signal),
            Input::Tick => match self.quiet_ticks.first_way(known.combinations, may_be_due) {
                Way { count: Some(count), end, .. } => Next::Tick(count.follow(words).or(*end)?),
                way => Next::Way(way),
            },
            _ => Next::Frame,
        };
        Some(Begun { words, life, known, now, next })
    }

    /// Runs the rest of it.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    pub fn finish<'a>(
        &'a self,
        Begun { words, life, known, now, next }: Begun<'_>,
        scratch: &'a mut Scratch,
        input: Input<'a, SignalId>,
        hooks: &'a mut impl Hooks,
        listeners: Listeners<'a>,
    ) -> Effect {
        let mut frameless = Frameless { interpreter: self, words, now, hooks };
        let resume = match next {
            Next::Frame => None,
            Next::Signal(signal) => Some(frameless.signal(signal)),
            Next::Way(way) => {
                let Some(position) = frameless.follow(way, known) else {
                    return Effect::default();
                };
                return finish_tick(
                    frameless.reborrow(),
                    (life, known),
                    scratch,
                    listeners.trail,
                    position,
                );
            }
            Next::Tick(position) => {
                return finish_tick(
                    frameless.reborrow(),
                    (life, known),
                    scratch,
                    listeners.trail,
                    position,
                );
            }
        };
        finish_call(frameless, (life, known), scratch, input, listeners.shortened(), resume)
    }
}

/// The rest of a tick that has left its way. It stands apart so that a quiet tick keeps less in its registers.
#[inline(never)]
fn finish_tick<'a>(
    mut frameless: Frameless<'a, impl Hooks>,
    machine: (&'a mut Life, &mut Known),
    scratch: &'a mut Scratch,
    trail: Option<&'a Trail>,
    position: Position,
) -> Effect {
    let resume = frameless.tick(position);
    finish_call(
        frameless,
        machine,
        scratch,
        Input::Tick,
        Listeners { observer: None, trail },
        Some(resume),
    )
}

#[inline(always)]
#[expect(clippy::inline_always, reason = "callers know the input")]
fn finish_call<'a>(
    mut frameless: Frameless<'a, impl Hooks>,
    (life, known): (&'a mut Life, &mut Known),
    scratch: &'a mut Scratch,
    input: Input<'a, SignalId>,
    listeners: Listeners<'a>,
    resume: Option<Resume>,
) -> Effect {
    let Frameless { interpreter, words, .. } = frameless;
    let effect =
        call::run_rest(frameless.reborrow(), life, scratch, input, listeners.shortened(), resume);
    let has_changed = effect.has_changed || input.is_beginning();
    match input {
        // More signals may come before the next tick.
        Input::Signal(_) | Input::Cancel if has_changed => *known = Known::NOTHING,
        Input::Signal(_) | Input::Cancel | Input::Guard(..) => {}
        _ if has_changed || known.combinations == Combinations::UNKNOWN => {
            *known = interpreter.work_out(words);
        }
        _ => {}
    }
    // Loading proves nothing, and a bound function can do what no proof would see.
    if interpreter.code.never != RETURN
        && (has_changed || !interpreter.code.variables.is_empty() && matches!(input, Input::Tick))
        && interpreter.first_broken(words).is_some()
    {
        life.violate();
    }
    effect
}
