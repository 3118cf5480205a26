//! Runs a lowered chart as data.
//!
//! The interpreter owns no machine, clock or registry. Whoever does passes them to each call,
//! along with the [`Hooks`] that answer conditions and run actions.

mod assemble;
mod call;
mod code;

use fsm_core::{
    CellKind, Cells, Frame, Observer, Queue, SignalId, Stamp, StateId, Status, TransitionId, Wake,
};
use smallvec::SmallVec;

pub use self::call::Call;
use self::code::{Bases, Code, Instruction, RETURN};
use crate::Chart;
use crate::ast::HookId;

/// Who gives commands and predicates their meaning.
pub trait Hooks {
    /// Runs an action or evaluates a condition, in a state that has been active for `ticks`. An
    /// action's result is ignored.
    fn call(&mut self, hook: HookId, ticks: u64) -> bool;

    /// Says which raised signal is being handled from now on, if any.
    fn handle_raised(&mut self, signal: Option<SignalId>);

    /// The signals that hooks have raised. The interpreter empties this after each.
    fn raised(&mut self) -> &mut Queue<SignalId>;
}

/// All that a loaded machine remembers between calls.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Configuration {
    words: SmallVec<[u64; 2]>,
    status: Status,
}

impl Configuration {
    /// The id of the innermost active state outside any region.
    #[inline]
    #[must_use]
    pub fn first_lane(&self) -> u64 {
        self.words[0]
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
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        self.words[self.bases.at(kind, index) as usize] = value;
    }
}

/// Working space for calls into the machines of one chart. Reusing it saves allocating.
#[derive(Clone, Debug)]
pub struct Scratch {
    choices: Box<[TransitionId]>,
    marks: Box<[bool]>,
    /// Whether marks may be left over from an earlier call.
    is_dirty: bool,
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

    /// Working space for calls.
    #[must_use]
    pub fn scratch(&self) -> Scratch {
        let sizes = self.chart.sizes();
        Scratch {
            choices: vec![TransitionId::default(); sizes.choices as usize].into(),
            marks: vec![false; sizes.marks as usize].into(),
            is_dirty: false,
        }
    }

    /// A machine's cells.
    #[inline]
    #[must_use]
    pub fn cells<'a>(&self, machine: &'a Configuration) -> Words<&'a [u64]> {
        Words { words: &machine.words, bases: self.code.bases }
    }

    /// A machine's cells, for putting it in given states.
    #[must_use]
    pub fn cells_mut<'a>(&self, machine: &'a mut Configuration) -> Words<&'a mut [u64]> {
        Words { words: &mut machine.words, bases: self.code.bases }
    }

    /// Begins a call into a machine at the tick `now`. [`fsm_core::Program`] has its operations.
    #[inline]
    pub fn call<'a, H: Hooks>(
        &'a self,
        machine: &'a mut Configuration,
        scratch: &'a mut Scratch,
        now: u64,
        hooks: &'a mut H,
        observer: Observer<'a>,
    ) -> Call<'a, H> {
        let Scratch { choices, marks, is_dirty } = scratch;
        let frame = Frame::new(&mut machine.status, now, &mut **choices, &mut **marks, observer);
        Call { interpreter: self, words: &mut machine.words, frame, hooks, is_dirty }
    }

    /// Whether a signal could make a machine do anything. Asking saves beginning a call.
    #[inline]
    #[must_use]
    pub fn hears(&self, machine: &Configuration, signal: SignalId) -> bool {
        self.code.signal_entry(machine.words[0], signal) != RETURN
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
