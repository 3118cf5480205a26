//! A loaded machine, and what its owner asks about it.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use fsm_core::{Effect, Input, Life, Listeners, SignalId, Stamp, StateId, Status, Wake};
use smallvec::SmallVec;

use super::code::{Instruction, RETURN};
use super::memory::{Word, shared};
use super::quiet::Combination;
use super::{Hooks, Interpreter, Scratch, Words};

const INLINE_WORDS: usize = 2;

/// All that a loaded machine remembers between calls.
#[derive(Debug)]
pub struct Configuration {
    words: SmallVec<[u64; INLINE_WORDS]>,
    life: Life,
    /// What its lanes come to, if that has been worked out since they changed.
    known: Option<Known>,
}

#[derive(Clone, Copy, Debug)]
struct Known {
    combination: Combination,
    group: u8,
}

impl PartialEq for Configuration {
    fn eq(&self, other: &Self) -> bool {
        (&self.words, self.life) == (&other.words, other.life)
    }
}

impl Eq for Configuration {}

impl Hash for Configuration {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.words, self.life).hash(hasher);
    }
}

impl Clone for Configuration {
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.life, self.known) = (source.life, source.known);
        if self.is_flat() && source.is_flat() {
            self.words[..INLINE_WORDS].copy_from_slice(&source.words[..INLINE_WORDS]);
        } else {
            self.copy_words(&source.words);
        }
    }
}

impl Configuration {
    /// A lane and a clock just fill the inline words, which takes one comparison to see.
    #[inline]
    fn is_flat(&self) -> bool {
        !self.words.spilled() && self.words.len() == INLINE_WORDS
    }

    fn copy_words(&mut self, words: &[u64]) {
        if self.words.len() == words.len() {
            self.words.copy_from_slice(words);
        } else {
            self.words = SmallVec::from_slice(words);
        }
    }

    /// Readies it for a call.
    #[inline]
    pub fn open(&mut self) -> Open<'_> {
        Open { words: shared(&mut self.words), life: &mut self.life, known: &mut self.known }
    }

    /// Whether the machine runs.
    #[inline]
    #[must_use]
    pub fn status(&self) -> Status {
        self.life.status()
    }

    /// Whether the machine runs, for an owner that has to stop it.
    #[inline]
    pub fn life_mut(&mut self) -> &mut Life {
        &mut self.life
    }
}

/// A machine for the length of one call, during which its hooks can read its words.
#[derive(Debug)]
pub struct Open<'a> {
    /// Its words.
    pub words: &'a [Cell<u64>],
    life: &'a mut Life,
    known: &'a mut Option<Known>,
}

/// A set of signals, in which those that are equal modulo 64 are not told apart.
#[derive(Clone, Copy, Debug)]
pub struct SignalFilter(u64);

impl SignalFilter {
    /// Whether a signal may be in it.
    #[inline]
    #[must_use]
    pub fn admits(self, signal: SignalId) -> bool {
        self.0.rotate_right(signal.0) & 1 != 0
    }
}

impl Interpreter {
    /// A machine that has not been started.
    #[must_use]
    pub fn configuration(&self, seed: u64) -> Configuration {
        let mut machine =
            Configuration { words: self.blank(seed).collect(), life: Life::Checked, known: None };
        self.chart.shape().start_variables(StateId::ROOT, &mut self.cells_mut(&mut machine));
        machine
    }

    /// The words of one, with the seed 0.
    #[must_use]
    pub fn unstarted(&self) -> Box<[u64]> {
        self.configuration(0).words.into_boxed_slice()
    }

    /// Whether a machine is too large to be held without a heap allocation.
    #[must_use]
    pub fn needs_heap(&self) -> bool {
        self.chart.sizes().cells.iter().sum::<u32>() as usize > INLINE_WORDS
    }

    /// A machine's cells.
    #[inline]
    #[must_use]
    pub fn cells<'a>(&self, machine: &'a Configuration) -> Words<&'a [u64]> {
        self.read(&machine.words[..])
    }

    /// A machine's cells, for putting it in given states.
    #[inline]
    #[must_use]
    pub fn cells_mut<'a>(&self, machine: &'a mut Configuration) -> Words<&'a [Cell<u64>]> {
        machine.known = None;
        self.read(shared(&mut machine.words))
    }

    /// Runs an input to completion at the tick `now`.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    pub fn step<'a>(
        &'a self,
        Open { words, life, known: cache }: Open<'_>,
        scratch: &'a mut Scratch,
        input: Input<'a, SignalId>,
        now: u64,
        hooks: &'a mut impl Hooks,
        listeners: Listeners<'a>,
    ) -> Effect {
        let known = cache.take();
        let known = if matches!(input, Input::Tick) {
            known.or_else(|| Some(self.work_out(words)))
        } else {
            known
        };
        let cells = (words, &mut *life, known.map_or(Combination::UNKNOWN, |it| it.combination));
        let effect = self.run_from(cells, scratch, input, now, hooks, listeners.shortened());
        let has_changed = effect.has_changed || input.is_beginning();
        *cache = match input {
            _ if !has_changed => known,
            // More signals may come before the next tick.
            Input::Signal(_) | Input::Cancel => None,
            _ => Some(self.work_out(words)),
        };
        // Loading proves nothing, and a bound function can do what no proof would see.
        if self.code.never != RETURN
            && (has_changed || !self.code.variables.is_empty() && matches!(input, Input::Tick))
            && self.first_broken(words).is_some()
        {
            life.violate();
        }
        effect
    }

    #[inline(never)]
    fn work_out(&self, words: &[impl Word]) -> Known {
        let group = self.chart.shape().group(|lane| words[lane as usize].get());
        Known { combination: self.quiet_ticks.combination(words), group }
    }

    /// As [`Shape::group`](fsm_core::Shape::group).
    #[inline]
    #[must_use]
    pub fn group(&self, machine: &Configuration) -> u8 {
        // Owners ask this of their machines in a row, in which order memory delivers the words far sooner.
        std::hint::black_box(machine.words[0]);
        machine.known.unwrap_or_else(|| self.work_out(&machine.words)).group
    }

    /// The first condition in `never` that holds, by its index.
    #[must_use]
    pub fn broken_invariant(&self, machine: &Configuration) -> Option<usize> {
        self.first_broken(&machine.words)
    }

    pub(super) fn first_broken(&self, words: &[impl Word]) -> Option<usize> {
        match self.code.follow_branches(self.code.never, words, 0)?.instruction {
            Instruction::Broken(index) => Some(index as usize),
            _ => None,
        }
    }

    /// The signals that could make a machine do anything. Asking saves beginning a call.
    #[inline]
    #[must_use]
    pub fn heard(&self, machine: &Configuration) -> SignalFilter {
        let is_unsettled =
            self.code.settles && self.chart.shape().is_unsettled(&self.cells(machine));
        SignalFilter(if is_unsettled {
            u64::MAX
        } else {
            self.code.entries(machine.words[0]).heard
        })
    }

    /// What a machine is waiting for.
    #[inline]
    #[must_use]
    pub fn wake(&self, machine: &Configuration, now: u64) -> Wake {
        let (mut wake, words) = (Wake::default(), &machine.words[..]);
        let elapsed = |clock: u32| Stamp::at(words[clock as usize]).elapsed(now);
        let mut next = self.code.entries(words[0]).wake;
        while let Some(step) = self.code.follow_branches(next, words, now) {
            match step.instruction {
                Instruction::Await { clock, wait } => wake.delay(wait, elapsed(clock)),
                Instruction::AwaitListed { clock, table } => {
                    wake.listed_delay(self.code.listed(table, words), elapsed(clock));
                }
                Instruction::AwaitComputed { clock, cell } => {
                    wake.delay(words[cell as usize], elapsed(clock));
                }
                Instruction::Watch(formula) => {
                    let clock = self.code.formulas[formula as usize].clock;
                    wake.threshold(
                        self.code.evaluate(formula, words, now).cast_signed(),
                        elapsed(clock),
                    );
                }
                _ => wake.polls = true,
            }
            next = step.next;
        }
        wake
    }

    /// The ticks until a tick may do anything to a machine, if one ever may.
    #[inline]
    #[must_use]
    pub fn ticks_until_work(&self, machine: &Configuration, now: u64) -> Option<u64> {
        if machine.known.is_some_and(|it| self.quiet_ticks.of(it.combination).polls) {
            Some(1)
        } else {
            self.wake(machine, now).ticks()
        }
    }

    /// Makes a machine's running clocks that many ticks older.
    #[inline]
    pub fn age(&self, machine: &mut Configuration, ticks: u64) {
        let (mut next, words) = (self.code.age, &mut machine.words[..]);
        while let Some(step) = self.code.follow_branches(next, words, 0) {
            if let Instruction::Age { clock } = step.instruction {
                words[clock as usize] = Stamp::at(words[clock as usize]).aged(ticks).tick();
            }
            next = step.next;
        }
    }
}
