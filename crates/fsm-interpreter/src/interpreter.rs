//! What the interpreter keeps for a chart.

use std::ops::Range;
use std::sync::OnceLock;

use fsm_core::{CellKind, NodeId, SignalId, TransitionId};
use fsm_template::sort::Arrange;
use fsm_template::wording::Wording;
use fsm_template::{Chart, lower_with_notes};

use crate::abstraction::Abstraction;
use crate::assemble::{self, Purpose};
use crate::code::Code;
use crate::memory::{Scratch, Words};
use crate::quiet::QuietTicks;

/// A chart, assembled for running.
#[derive(Debug)]
pub struct Interpreter {
    pub(crate) chart: Chart,
    pub(crate) code: Code,
    pub(crate) quiet_ticks: QuietTicks,
    /// Every signal, in the order of its name.
    signals_by_name: Vec<SignalId>,
    node_labels: Vec<String>,
    invariants: Vec<String>,
    /// If observers get notes, the same chart with those. It is made for the first call that has an observer.
    with_notes: Option<OnceLock<Box<Self>>>,
}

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
        let mut lanes = vec![0];
        lanes.extend(chart.shape().grouping.lanes.iter().filter(|&&lane| lane != 0));
        let with_notes = gives_notes.then(OnceLock::new);
        Self { with_notes, ..Self::assemble(chart, Purpose::Game, &lanes) }
    }

    pub(crate) fn with_notes(&self) -> Option<&Self> {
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
