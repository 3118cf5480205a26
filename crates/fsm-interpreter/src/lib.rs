//! Runs a lowered chart as data.
//!
//! The interpreter owns no machine, clock or registry. Whoever does passes them to each call,
//! along with the [`Hooks`] that answer conditions and run actions.

mod abstraction;
mod assemble;
mod call;
mod code;
mod formulas;
mod frameless;
mod hooks;
mod interpreter;
mod link;
mod machine;
mod memory;
mod quiet;
mod ranges;
mod step;
mod tree;
mod tree_hooks;

use std::ops::Range;
use std::sync::OnceLock;

use fsm_core::{CellKind, Effect, Input, Life, Listeners, NodeId, SignalId, StateId, TransitionId};
use fsm_template::sort::Arrange;
use fsm_template::wording::Wording;
use fsm_template::{Chart, lower_with_notes};

use self::assemble::Purpose;
use self::code::Instruction;
use self::frameless::{Frameless, Position, Stage};
use self::quiet::QuietTicks;

pub use self::abstraction::{Abstraction, Question, Tracking};
pub use self::hooks::Hooks;
pub use self::interpreter::Interpreter;
pub use self::machine::{Configuration, SignalFilter};
pub use self::memory::{Scratch, Word, Words};
pub use self::ranges::settled;
pub use self::step::Begun;
pub use self::tree_hooks::TreeHooks;

impl Interpreter {
    /// Assembles an outline, for exploring it.
    #[must_use]
    pub fn new(chart: Chart, abstraction: Abstraction<'_>) -> Self {
        Self::assemble(chart, Purpose::Prover(abstraction), &[])
    }

    /// The same for a game, which has the time to prepare for many ticks. If it `gives_notes`, an observer gets
    /// [those](fsm_core::Note) too.
    #[must_use]
    pub fn for_game(chart: Chart, gives_notes: bool) -> Self {
        let polled = chart.shape().grouping.iter().copied().filter(|&lane| lane != 0);
        let lanes: Vec<_> = std::iter::once(0).chain(polled).collect();
        let with_notes = gives_notes.then(OnceLock::new);
        Self { with_notes, ..Self::assemble(chart, Purpose::Game, &lanes) }
    }

    fn with_notes(&self) -> Option<&Self> {
        let assemble = || Self::assemble(lower_with_notes(&self.chart), Purpose::Game, &[]).into();
        Some(self.with_notes.as_ref()?.get_or_init(assemble))
    }

    fn assemble(chart: Chart, purpose: Purpose<'_>, combined_lanes: &[u32]) -> Self {
        let signals = &chart.template().signals;
        let mut signals_by_name: Vec<_> = (0..signals.len()).map(SignalId::new).collect();
        signals_by_name.arrange_by_key(|signal| &signals[signal.index()].text);
        let wording = Wording::brief(chart.template());
        let nodes = chart.shape().trees.ids();
        let node_labels = nodes.map(|node| wording.node(node)).collect();
        let invariants = wording.invariants().collect();
        let code = assemble::assemble(&chart, purpose);
        let quiet_ticks = QuietTicks::new(&code, chart.shape(), combined_lanes);
        Self {
            chart,
            code,
            quiet_ticks,
            signals_by_name,
            node_labels,
            invariants,
            with_notes: None,
        }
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
        let mut frameless =
            Frameless { interpreter: self, words: memory::shared(words), now, hooks };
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

    /// The word that holds a cell.
    #[must_use]
    pub fn word_of(&self, kind: CellKind, index: u32) -> usize {
        self.code.bases.at(kind, index) as usize
    }

    /// Some words, as the cells of one of this chart's machines.
    #[inline]
    pub fn read<W>(&self, words: W) -> Words<W> {
        Words { words, bases: self.code.bases }
    }
}
