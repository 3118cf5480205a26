//! Runs a lowered chart as data.
//!
//! The interpreter owns no machine, clock or registry. Whoever does passes them to each call,
//! along with the [`Hooks`] that answer conditions and run actions.

mod assemble;
mod call;
mod code;
mod plain;

use fsm_core::{
    CellKind, Cells, Input, Queue, SignalId, Stamp, StateId, Status, TransitionId, Wake, Witnesses,
};
use smallvec::SmallVec;

use self::call::Progress;
use self::code::{Bases, Code, Instruction};
use self::plain::Plain;
use crate::Chart;
use crate::ast::HookId;

/// Who gives commands and predicates their meaning.
pub trait Hooks {
    /// Runs an action or evaluates a condition, in a state that has been active for `ticks`. An
    /// action's result is ignored.
    fn call(&mut self, hook: HookId, ticks: u64) -> bool;

    /// Says which raised signal is being handled from now on, if any.
    fn handle_raised(&mut self, signal: Option<SignalId>);

    /// The signals that hooks have raised. The interpreter empties this.
    fn raised(&mut self) -> &mut Queue<SignalId>;
}

const INLINE_WORDS: usize = 2;

/// All that a loaded machine remembers between calls.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Configuration {
    words: SmallVec<[u64; INLINE_WORDS]>,
    status: Status,
}

impl Clone for Configuration {
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words), status: self.status }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.status = source.status;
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

    /// Whether the machine runs.
    #[inline]
    #[must_use]
    pub fn status(&self) -> Status {
        self.status
    }

    /// Whether the machine runs, for an owner that has to stop it.
    #[inline]
    pub fn status_mut(&mut self) -> &mut Status {
        &mut self.status
    }
}

/// The cells of a [`Configuration`], read with the layout of its chart.
#[derive(Debug)]
pub struct Words<W> {
    words: W,
    bases: Bases,
}

impl<W: AsRef<[u64]>> Cells for Words<W> {
    #[inline]
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.words.as_ref()[self.bases.at(kind, index) as usize]
    }
}

impl fsm_core::CellsMut for Words<&mut [u64]> {
    #[inline]
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        self.words[self.bases.at(kind, index) as usize] = value;
    }
}

/// A set of signals, in which those that are equal modulo 64 are not told apart.
#[derive(Clone, Copy, Debug)]
pub struct Heard(u64);

impl Heard {
    /// Whether a signal may be in it.
    #[inline]
    #[must_use]
    pub fn admits(self, signal: SignalId) -> bool {
        self.0.rotate_right(signal.0) & 1 != 0
    }
}

/// Working space for calls into the machines of one chart. Reusing it saves allocating.
#[derive(Clone, Debug)]
pub struct Scratch {
    choices: Box<[TransitionId]>,
    marks: Box<[bool]>,
}

/// A chart, assembled for running.
#[derive(Debug)]
pub struct Interpreter {
    chart: Chart,
    code: Code,
    /// Every signal, in the order of its name.
    signals_by_name: Vec<SignalId>,
}

impl Interpreter {
    /// Assembles a chart that holds no Rust code.
    #[must_use]
    pub fn new(chart: Chart) -> Self {
        let signals = &chart.template().signals;
        let mut signals_by_name: Vec<_> = (0..signals.len()).map(SignalId::new).collect();
        signals_by_name.sort_unstable_by_key(|signal| &signals[signal.index()].text);
        Self { code: assemble::assemble(&chart), chart, signals_by_name }
    }

    /// The chart.
    #[inline]
    #[must_use]
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// The signal with this name, if the template mentions it. O(log n).
    #[must_use]
    pub fn signal(&self, name: &str) -> Option<SignalId> {
        let name_of =
            |signal: &SignalId| self.chart.template().signals[signal.index()].text.as_str();
        let place = self.signals_by_name.binary_search_by_key(&name, name_of).ok()?;
        Some(self.signals_by_name[place])
    }

    /// A machine that has not been started.
    #[must_use]
    pub fn configuration(&self, seed: u64) -> Configuration {
        let sizes = self.chart.sizes();
        let mut words = SmallVec::from_elem(0, sizes.cells.iter().sum::<u32>() as usize);
        words[..sizes.of(CellKind::Lane) as usize].fill(StateId::UNUSED.0.into());
        if let Some(word) = sizes.random {
            words[self.code.bases.at(CellKind::Word, word) as usize] = seed;
        }
        Configuration { words, status: Status::Running }
    }

    /// Whether a machine is too large to be held without a heap allocation.
    #[must_use]
    pub fn needs_heap(&self) -> bool {
        self.chart.sizes().cells.iter().sum::<u32>() as usize > INLINE_WORDS
    }

    /// Working space for calls.
    #[must_use]
    pub fn scratch(&self) -> Scratch {
        let sizes = self.chart.sizes();
        Scratch {
            choices: vec![TransitionId::default(); sizes.choices as usize].into(),
            marks: vec![false; sizes.marks as usize].into(),
        }
    }

    /// A machine's cells.
    #[inline]
    #[must_use]
    pub fn cells<'a>(&self, machine: &'a Configuration) -> Words<&'a [u64]> {
        Words { words: &machine.words, bases: self.code.bases }
    }

    /// A machine's cells, for putting it in given states.
    #[inline]
    #[must_use]
    pub fn cells_mut<'a>(&self, machine: &'a mut Configuration) -> Words<&'a mut [u64]> {
        Words { words: &mut machine.words, bases: self.code.bases }
    }

    /// Runs an input to completion at the tick `now`. Tells whether a transition fired, or the
    /// machine was cancelled.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    pub fn step<'a>(
        &'a self,
        Configuration { words, status }: &'a mut Configuration,
        scratch: &'a mut Scratch,
        input: Input<'a, SignalId>,
        now: u64,
        hooks: &'a mut impl Hooks,
        witnesses: Witnesses<'a>,
    ) -> bool {
        let (mut plain, mut fired) = (Plain { interpreter: self, words, now, hooks }, false);
        let (first, visit) = match input {
            _ if witnesses.observer.is_some() || !status.is_running() => (None, None),
            Input::Signal(&signal) => {
                let entry = self.code.signal_entry(plain.words[0], signal);
                fired = entry.past_take != entry.label;
                let label = plain.run(entry.past_take, Some(&mut fired));
                if plain.is_settled(label) {
                    return fired;
                }
                (Some(label), None)
            }
            Input::Tick => {
                let entries = self.code.entries(plain.words[0]);
                let label = plain.run(entries.tick, None);
                if plain.is_settled(label) {
                    let label = plain.run(entries.visit, Some(&mut fired));
                    if plain.is_settled(label) {
                        return fired;
                    }
                    (None, Some(label))
                } else {
                    (Some(label), None)
                }
            }
            _ => (None, None),
        };
        call::finish(plain, status, scratch, input, witnesses, Progress { first, visit, fired })
    }

    /// The signals that could make a machine do anything. Asking saves beginning a call.
    #[inline]
    #[must_use]
    pub fn heard(&self, machine: &Configuration) -> Heard {
        Heard(self.code.entries(machine.words[0]).heard)
    }

    /// Whether any state is a [`Hop`](crate::ir::Hop).
    #[inline]
    #[must_use]
    pub fn has_hops(&self) -> bool {
        !self.code.hops.is_empty()
    }

    /// The ticks that a machine's state waits, if it is a hop.
    #[inline]
    #[must_use]
    pub fn hop_wait(&self, machine: &Configuration) -> Option<u64> {
        self.code.hop(machine.words[0]).map(|(wait, _)| wait)
    }

    /// Moves a machine on if its state is a hop, and tells whether it was.
    #[inline]
    pub fn hop(&self, machine: &mut Configuration, now: u64) -> bool {
        let words = &mut machine.words[..];
        let Some((_, to)) = self.code.hop(words[0]) else { return false };
        words[0] = to.0.into();
        words[self.code.bases.at(CellKind::Clock, 0) as usize] = Stamp::at(now).tick();
        true
    }

    /// What a machine is waiting for.
    #[inline]
    #[must_use]
    pub fn wake(&self, machine: &Configuration, now: u64) -> Wake {
        let (mut wake, mut next, words) =
            (Wake::default(), self.code.entries(machine.words[0]).wake, &machine.words[..]);
        while let Some(step) = self.code.follow_branches(next, words) {
            match step.instruction {
                Instruction::Await { clock, wait } => {
                    wake.delay(wait, Stamp::at(words[clock as usize]).elapsed(now));
                }
                _ => wake.polls = true,
            }
            next = step.next;
        }
        wake
    }

    /// Makes a machine's running clocks that many ticks older.
    #[inline]
    pub fn age(&self, machine: &mut Configuration, ticks: u64) {
        let (mut next, words) = (self.code.age, &mut machine.words[..]);
        while let Some(step) = self.code.follow_branches(next, words) {
            if let Instruction::Age { clock } = step.instruction {
                words[clock as usize] = Stamp::at(words[clock as usize]).aged(ticks).tick();
            }
            next = step.next;
        }
    }
}
