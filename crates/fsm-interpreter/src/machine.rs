//! A loaded machine, and what its owner asks about it.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use fsm_core::{CellKind, Life, SignalId, Stamp, StateId, Wake};

use crate::code::Instruction;
use crate::interpreter::Interpreter;
use crate::memory::{Storage, Word, Words, shared};
use crate::quiet::{Combinations, Waits};

/// All that a loaded machine remembers between calls.
#[derive(Debug)]
pub struct Configuration {
    pub(crate) words: Storage,
    pub(crate) life: Life,
    pub(crate) known: Known,
}

/// What a machine's lanes come to, if that has been worked out since they changed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Known {
    pub(crate) combinations: Combinations,
    group: u16,
}

impl Known {
    pub(crate) const NOTHING: Self = Self { combinations: Combinations::UNKNOWN, group: 0 };
}

impl PartialEq for Configuration {
    fn eq(&self, other: &Self) -> bool {
        (&self.words[..], self.life) == (&other.words[..], other.life)
    }
}

impl Eq for Configuration {}

impl Hash for Configuration {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.words[..], self.life).hash(hasher);
    }
}

impl Clone for Configuration {
    fn clone(&self) -> Self {
        Self { words: self.words.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.life, self.known) = (source.life, source.known);
        self.words.clone_from(&source.words);
    }
}

impl Configuration {
    /// Whether the machine runs.
    #[inline]
    #[must_use]
    pub fn life(&self) -> Life {
        self.life
    }

    /// Whether the machine runs, for an owner that has to stop it.
    #[inline]
    pub fn life_mut(&mut self) -> &mut Life {
        &mut self.life
    }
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
        let mut machine = Configuration {
            words: Storage::new(self.word_count(), self.blank(seed)),
            life: Life::Checked,
            known: Known::NOTHING,
        };
        self.chart.shape().start_variables(StateId::ROOT, &mut self.cells_mut(&mut machine));
        machine
    }

    /// The words of one, with the seed 0.
    #[must_use]
    pub fn unstarted(&self) -> Box<[u64]> {
        self.configuration(0).words[..self.word_count()].into()
    }

    /// Whether a machine is too large to be held without a heap allocation.
    #[must_use]
    pub fn needs_heap(&self) -> bool {
        self.word_count() > Storage::INLINE
    }

    fn word_count(&self) -> usize {
        self.chart.sizes().cells.iter().sum::<u32>() as usize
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
        machine.known = Known::NOTHING;
        self.read(shared(&mut machine.words))
    }

    #[inline(never)]
    pub(crate) fn work_out(&self, words: &[impl Word]) -> Known {
        let group = self.chart.shape().grouping.of(|lane| words[lane as usize].get());
        Known { combinations: self.quiet_ticks.combinations(words), group }
    }

    /// As [`Grouping::of`](fsm_core::Grouping::of).
    #[inline]
    #[must_use]
    pub fn group(&self, machine: &Configuration) -> u16 {
        machine.words.fetch();
        if machine.known.combinations == Combinations::UNKNOWN {
            self.work_out(&machine.words[..]).group
        } else {
            machine.known.group
        }
    }

    /// The first condition in `never` that holds, by its index.
    #[must_use]
    pub fn broken_invariant(&self, machine: &Configuration) -> Option<usize> {
        self.first_broken(&machine.words[..])
    }

    pub(crate) fn first_broken(&self, words: &[impl Word]) -> Option<usize> {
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
        let (words, Waits { polls, delays, end }) =
            (&machine.words[..], self.quiet_ticks.waits(machine.known.combinations));
        let elapsed = |clock: u32| Stamp::at(words[clock as usize]).elapsed(now);
        let (mut wake, mut next) = (Wake { polls: *polls, ..Wake::NEVER }, *end);
        for &(clock, wait) in delays {
            wake.delay(wait, elapsed(clock));
        }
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

    /// Tells of each delay that a machine of an [outline](fsm_template::lower_outline) waits for: the word that holds its clock, and
    /// its ticks.
    /// Returns whether the machine also needs every tick.
    #[inline]
    pub fn waits(&self, words: &[u64], mut tell: impl FnMut(usize, u64)) -> bool {
        let (mut polls, mut next) = (false, self.code.wake);
        while let Some(step) = self.code.follow_branches(next, words, 0) {
            match step.instruction {
                Instruction::Await { clock, wait } => tell(clock as usize, wait),
                Instruction::AwaitComputed { clock, cell } => {
                    tell(clock as usize, words[cell as usize]);
                }
                _ => polls = true,
            }
            next = step.next;
        }
        let (kept, cells) = (self.chart.shape().kept, self.read(words));
        for (clock, signal) in (kept.clock..).zip(kept.all(&cells)).filter(|(_, it)| it.expiry > 0)
        {
            tell(self.code.bases.at(CellKind::Clock, clock) as usize, signal.expiry.into());
        }
        polls
    }

    /// The words of a machine that has not been started, without its variables' start values.
    fn blank(&self, seed: u64) -> impl Iterator<Item = u64> {
        let sizes = self.chart.sizes();
        let random = sizes.random.map(|word| self.code.bases.at(CellKind::Word, word));
        (0..sizes.cells.iter().sum()).map(move |word| match word {
            _ if word < sizes.of(CellKind::Lane) => StateId::UNUSED.0.into(),
            _ if Some(word) == random => seed,
            _ => 0,
        })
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
