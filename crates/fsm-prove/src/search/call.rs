//! One call into a machine whose clocks are those of a zone.

use std::ops::Range;

use fsm_core::{Life, Listeners, Seen, Stamp, Status, Taken, Trail, TransitionId, View};
use fsm_interpreter::{Hooks, Interpreter, Scratch};
use fsm_template::{Caveat, UNCOUNTED};

use super::configurations::Configuration;
use super::graph::MoveKind;
use super::oracle::Oracle;
use super::zone::{LENGTH, ZERO, Zone};
use crate::fuel::{Fuel, price};
use crate::holds::holds_in;
use crate::slicing::slice::Slice;

/// The tick at which every call is made. A running clock holds this less its place in the zone, and
/// so a paused one holds that place itself.
const NOW: u64 = Stamp::MAX_ELAPSED;

/// The outcome of the latest call. Its room is reused, since a search makes so many.
pub(crate) struct Call<'a> {
    interpreter: &'a Interpreter,
    slice: &'a Slice,
    pub(crate) oracle: Oracle<'a>,
    pub(crate) words: Box<[u64]>,
    pub(crate) status: Status,
    /// Each transition that fired, once.
    pub(crate) fired: Vec<TransitionId>,
    /// For each clock of the new zone, the one of the old whose reading it takes.
    pub(crate) origins: Vec<usize>,
    /// For each of those, whether it runs, and the longest delay that is counted on it.
    clocks: Vec<(bool, i64)>,
    /// By transition.
    has_fired: Box<[bool]>,
    /// By word, the longest delay that waits for it. It is 0 between calls.
    longest: Box<[u64]>,
    clock_words: Range<usize>,
    scratch: Scratch,
    trail: Trail,
}

impl<'a> Call<'a> {
    pub(crate) fn new(interpreter: &'a Interpreter, slice: &'a Slice, oracle: Oracle<'a>) -> Self {
        let words = unstarted(interpreter, slice);
        Self {
            interpreter,
            slice,
            oracle,
            status: Status::Running,
            fired: Vec::new(),
            origins: vec![ZERO, LENGTH],
            clocks: vec![(false, 0), (true, 0)],
            has_fired: vec![false; interpreter.chart().template().transitions.len()].into(),
            longest: vec![0; words.len()].into(),
            clock_words: interpreter.clocks(),
            scratch: interpreter.scratch(),
            trail: Trail::default(),
            words,
        }
    }

    /// Makes the call in the way that the oracle's choices say. Tells whether the fuel lasted.
    pub(crate) fn make(
        &mut self,
        from: Option<(&Configuration, &Zone)>,
        kind: MoveKind,
        fuel: &mut Fuel,
    ) -> bool {
        self.oracle.begin(*fuel);
        if let Some((before, zone)) = from {
            self.words.copy_from_slice(&before.words);
            self.oracle.zone.advance(zone, kind.takes_time().then_some(&*before.runs));
        } else {
            self.words = unstarted(self.interpreter, self.slice);
        }
        if let Some(bound) =
            self.slice.bound.filter(|_| kind.takes_time() && self.slice.forgets_signals())
            && !self.may_hold(bound)
            && let [.., clock, _] = &mut *self.words
        {
            *clock = 0;
        }
        self.oracle.is_stand_in = kind == MoveKind::StandIn;
        self.run(kind);
        if let Some(bound) = self.slice.bound {
            self.time_bound(bound);
        }
        if from.is_none() && self.oracle.answers.conditions.iter().any(|&(_, answer)| answer) {
            self.oracle.depends_on(Caveat::AtStart);
        }
        let sizes = self.oracle.zone.area() + self.words.len() + self.scratch.marks();
        fuel.spend(price::CALL + self.oracle.meter.work + sizes)
    }

    fn run(&mut self, kind: MoveKind) {
        let Self { oracle, words, status, fired, has_fired, scratch, trail, .. } = self;
        while let Some(transition) = fired.pop() {
            has_fired[transition.index()] = false;
        }
        let mut count = 0;
        let observer = &mut |seen: Seen<'_>| {
            let Seen::Taken(Taken { transition, .. }) = seen else { return };
            count += 1;
            if !std::mem::replace(&mut has_fired[transition.index()], true) {
                fired.push(transition);
            }
        };
        let mut life = Life::Proved;
        let listeners = Listeners { observer: Some(observer), trail: Some(trail) };
        self.interpreter.run((words, &mut life), scratch, kind.input(), NOW, oracle, listeners);
        *status = life.status();
        oracle.meter.work += count * price::QUERY;
    }

    fn may_hold(&mut self, bound: usize) -> bool {
        let (chart, cells) = (self.interpreter.chart(), &self.interpreter.read(&*self.words));
        let (template, view) = (chart.template(), View { shape: chart.shape(), cells, now: 0 });
        let (condition, meter) = (&template.never[bound].condition, &mut self.oracle.meter);
        condition.for_each_state_asked(&mut |_| meter.work += price::QUERY);
        holds_in(template, condition, (view, &self.slice.variables), &|it| view.is_active(it))
            != Some(false)
    }

    /// Keeps the clock of a bound in time running while its condition may hold, and notes if that is for too long.
    ///
    /// A slice that forgets signals rests where the whole goes on to offer them. There the clock only stops once time passes.
    fn time_bound(&mut self, bound: usize) {
        let may_hold = self.may_hold(bound) && self.status.is_running();
        let invariant = &self.interpreter.chart().template().never[bound];
        let [.., clock, is_broken] = &mut *self.words else { return };
        if may_hold && *clock == 0 {
            *clock = NOW;
        } else if !may_hold && !self.slice.forgets_signals() {
            *clock = 0;
        }
        let most = invariant.longer_than.unwrap_or_default();
        *is_broken = u64::from(may_hold && self.oracle.is_due(NOW - *clock, most));
    }

    /// The transitions that go round, if the call did not settle.
    pub(crate) fn cycle(&self) -> Option<Box<[TransitionId]>> {
        self.status.fault().map(|_| self.trail.distinct().collect())
    }

    /// Gives a place in the new zone to each clock that a delay still depends on, and makes the
    /// others read as nothing. Gives the work that it took.
    pub(crate) fn number_clocks(&mut self, before: Option<&Configuration>) -> usize {
        let mut waits = 0;
        self.interpreter.waits(&self.words, |word, wait| {
            waits += 1;
            if wait < UNCOUNTED && wait > self.longest[word] {
                self.longest[word] = wait;
            }
        });
        self.origins.truncate(LENGTH + 1);
        self.clocks.truncate(LENGTH + 1);
        for word in self.clock_words.start..self.clock_words.end {
            self.number_clock(word, before);
        }
        if let Some(bound) = self.slice.bound.filter(|_| is_timing(&self.words)) {
            let (word, never) = (self.words.len() - 2, &self.interpreter.chart().template().never);
            self.longest[word] = never[bound].longer_than.unwrap_or_default();
            self.number_clock(word, before);
        }
        (waits + self.origins.len()) * price::INSTRUCTION + 3 * self.clock_words.len()
    }

    fn number_clock(&mut self, word: usize, before: Option<&Configuration>) {
        let (stamp, longest) = (self.words[word], self.longest[word]);
        let runs = stamp > NOW / 2;
        if stamp == 0 || runs && longest == 0 {
            self.words[word] = if runs { NOW } else { 0 };
            return;
        }
        let origin = usize::try_from(if runs { NOW - stamp } else { stamp }).unwrap_or(ZERO);
        let paused = before.filter(|_| !runs);
        self.clocks.push((runs, paused.map_or(longest.cast_signed(), |it| it.limits[origin])));
        let number = self.origins.len() as u64;
        self.origins.push(origin);
        (self.words[word], self.longest[word]) = (if runs { NOW - number } else { number }, 0);
    }

    /// Whether each clock that has been numbered keeps its place.
    pub(crate) fn keeps_clocks(&self) -> bool {
        self.origins.iter().enumerate().all(|(clock, &origin)| clock == origin)
    }

    /// Where it ended, once its clocks have been numbered.
    pub(crate) fn configuration(&self) -> Configuration {
        let (mut runs, mut limits) = (Vec::new(), Vec::new());
        for &(is_running, limit) in &self.clocks {
            runs.push(is_running);
            limits.push(limit);
        }
        let (words, runs, limits) = (self.words.clone(), runs.into(), limits.into());
        Configuration { words, status: self.status, runs, limits, places: Vec::new() }
    }
}

/// A bound in time has two more words: its clock, and whether it is broken.
fn unstarted(interpreter: &Interpreter, slice: &Slice) -> Box<[u64]> {
    [&*interpreter.unstarted(), if slice.bound.is_some() { &[0, 0] } else { &[] }].concat().into()
}

/// Whether the clock of a bound in time runs, in the words of a slice that has one.
pub(crate) fn is_timing(words: &[u64]) -> bool {
    matches!(words, [.., clock, _] if *clock != 0)
}

/// The same, for whether that bound is broken.
pub(crate) fn has_overrun(words: &[u64]) -> bool {
    matches!(words, [.., 1])
}
