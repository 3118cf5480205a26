//! Runs a lowered chart as data.
//!
//! The interpreter owns no machine, clock or registry. Whoever does passes them to each call,
//! along with the [`Hooks`] that answer conditions and run actions.

mod assemble;
mod call;
mod code;
mod hooks;
mod interpreter;
mod machine;
mod memory;
mod plain;
mod quiet;
#[cfg(feature = "behavior")]
mod tree;
#[cfg(feature = "behavior")]
mod tree_hooks;

use std::ops::Range;

use fsm_core::{CellKind, Input, Life, Listeners, NodeId, SignalId, StateId, TransitionId};

use self::code::Instruction;
use self::plain::{Plain, Resume};
use self::quiet::{Combination, QuietTicks};
use crate::Chart;
use crate::sort::Arrange;
use crate::wording::Wording;

pub use self::hooks::Hooks;
pub use self::interpreter::Interpreter;
pub use self::machine::{Configuration, SignalFilter};
pub use self::memory::{Scratch, Words};
#[cfg(feature = "behavior")]
pub use self::tree_hooks::TreeHooks;

impl Interpreter {
    /// Assembles a chart that holds no Rust code, for exploring it.
    #[must_use]
    pub fn new(chart: Chart) -> Self {
        Self::assemble(chart, false, &[])
    }

    /// The same for a game, which has the time to prepare for many ticks. If it `tells_of_guards`, an observer gets
    /// the result of each. That is slower.
    #[must_use]
    pub fn for_game(chart: Chart, tells_of_guards: bool) -> Self {
        let polled = chart.shape().grouping.iter().copied().filter(|&lane| lane != 0);
        let lanes: Vec<_> = std::iter::once(0).chain(polled).collect();
        Self::assemble(chart, tells_of_guards, &lanes)
    }

    fn assemble(chart: Chart, tells_of_guards: bool, combined_lanes: &[u32]) -> Self {
        let signals = &chart.template().signals;
        let mut signals_by_name: Vec<_> = (0..signals.len()).map(SignalId::new).collect();
        signals_by_name.arrange_by_key(|signal| &signals[signal.index()].text);
        let wording = Wording { template: chart.template() };
        let nodes = chart.shape().trees.ids();
        let node_labels = nodes.map(|node| wording.node(node)).collect();
        let invariants = wording.invariants().collect();
        let code = assemble::assemble(&chart, tells_of_guards);
        let quiet_ticks = QuietTicks::new(&code, chart.shape(), combined_lanes);
        Self { chart, code, quiet_ticks, signals_by_name, node_labels, invariants }
    }

    /// What a node of a behavior is called.
    #[must_use]
    pub fn node_label(&self, node: NodeId) -> &str {
        &self.node_labels[node.index()]
    }

    /// A condition in `never`, in words.
    #[must_use]
    pub fn invariant(&self, index: usize) -> &str {
        &self.invariants[index]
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

    /// Working space for calls.
    #[must_use]
    pub fn scratch(&self) -> Scratch {
        let sizes = self.chart.sizes();
        Scratch {
            choices: vec![TransitionId::default(); sizes.choices as usize].into(),
            marks: vec![false; sizes.marks as usize].into(),
        }
    }

    /// Runs an input to completion at the tick `now`. Tells whether a transition fired, or the
    /// machine was cancelled.
    pub fn run<'a>(
        &'a self,
        (words, life): (&'a mut [u64], &'a mut Life),
        scratch: &'a mut Scratch,
        input: Input<'a, SignalId>,
        now: u64,
        hooks: &'a mut impl Hooks,
        listeners: Listeners<'a>,
    ) -> bool {
        self.run_from((words, life, Combination::UNKNOWN), scratch, input, now, hooks, listeners)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn run_from<'a>(
        &'a self,
        (words, life, combination): (&'a mut [u64], &'a mut Life, Combination),
        scratch: &'a mut Scratch,
        input: Input<'a, SignalId>,
        now: u64,
        hooks: &'a mut impl Hooks,
        listeners: Listeners<'a>,
    ) -> bool {
        let (mut plain, mut fired) = (Plain { interpreter: self, words, now, hooks }, false);
        let (first, visit) = match input {
            _ if listeners.observer.is_some() || !life.is_running() => (None, None),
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
                let quiet = self.quiet_ticks.of(combination);
                let label = plain.follow(&quiet.on_tick);
                if plain.is_settled(label) {
                    let label = plain.follow(&quiet.visit);
                    if plain.is_settled(label) {
                        return false;
                    }
                    (None, Some(label))
                } else {
                    (Some(label), None)
                }
            }
            _ => (None, None),
        };
        let Plain { words, hooks, .. } = plain;
        call::finish(
            Plain { interpreter: self, words, now, hooks },
            life,
            scratch,
            input,
            listeners.shortened(),
            Resume { first, visit, fired },
        )
    }

    /// Tells of each delay that a machine of a [slice](crate::lower_slice) waits for: the word that holds its clock, and
    /// its ticks.
    /// Returns whether the machine also needs every tick.
    #[inline]
    pub fn waits(&self, words: &[u64], mut tell: impl FnMut(usize, u64)) -> bool {
        let (mut polls, mut next) = (false, self.code.entries(words[0]).wake);
        while let Some(step) = self.code.follow_branches(next, words) {
            match step.instruction {
                Instruction::Await { clock, wait } => tell(clock as usize, wait),
                _ => polls = true,
            }
            next = step.next;
        }
        polls
    }

    /// The words of a machine that has not been started.
    pub fn blank(&self, seed: u64) -> impl Iterator<Item = u64> {
        let sizes = self.chart.sizes();
        let random = sizes.random.map(|word| self.code.bases.at(CellKind::Word, word));
        (0..sizes.cells.iter().sum()).map(move |word| match word {
            _ if word < sizes.of(CellKind::Lane) => StateId::UNUSED.0.into(),
            _ if Some(word) == random => seed,
            _ => 0,
        })
    }

    /// The number of instructions and entry points, which is what assembling it took.
    #[must_use]
    pub fn size(&self) -> usize {
        self.code.steps.len() + self.code.entries.len() + self.code.signal_entries.len() / 4
    }

    /// The words that hold clocks.
    #[must_use]
    pub fn clocks(&self) -> Range<usize> {
        let first = self.code.bases.at(CellKind::Clock, 0) as usize;
        first..first + self.chart.sizes().of(CellKind::Clock) as usize
    }

    #[inline]
    pub fn read<W>(&self, words: W) -> Words<W> {
        Words { words, bases: self.code.bases }
    }
}
