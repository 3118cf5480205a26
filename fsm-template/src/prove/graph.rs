//! What exploring has found: places that a machine can be, and the moves between them.

use std::ops::Range;
use std::rc::Rc;

use fsm_core::{Input, SignalId, StateId, Status, TransitionId, View};

use super::Caveat;
use super::oracle::Answers;
use super::slice::Slice;
use super::zone::{LENGTH, Zone};
use crate::interpret::{Interpreter, Words};

/// A configuration, and a set of readings of its clocks.
pub(super) struct Place {
    pub(super) words: Rc<[u64]>,
    pub(super) status: Status,
    pub(super) zone: Zone,
    /// For each clock of the zone, whether it runs, and the longest delay that is counted on it.
    pub(super) runs: Vec<bool>,
    pub(super) limits: Vec<i64>,
    /// The move that it was first reached by, and the worst caveat on that way.
    pub(super) way_in: usize,
    pub(super) caveat: Option<Caveat>,
    /// Its moves, unless the budget ran out before all were known.
    pub(super) moves: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Start,
    Signal(SignalId),
    Tick,
    /// One tick or more, each of which leaves the configuration as it is.
    Wait,
}

impl Kind {
    pub(super) fn input(&self) -> Input<'_, SignalId> {
        match self {
            Self::Start => Input::Start,
            Self::Signal(signal) => Input::Signal(signal),
            Self::Tick | Self::Wait => Input::Tick,
        }
    }
}

/// One way that one call can go.
pub(super) struct Move {
    /// The start comes from nowhere.
    pub(super) from: Option<usize>,
    /// A place that includes where it leads, unless the budget ran out first.
    pub(super) to: Option<usize>,
    pub(super) kind: Kind,
    /// The worst caveat and the least length of the way that ends with it.
    pub(super) rank: (Option<Caveat>, i64),
    pub(super) answers: Answers,
    /// Each transition that fires, once.
    pub(super) fired: Vec<TransitionId>,
    /// The transitions that go round, if raised signals do not settle.
    pub(super) cycle: Option<Vec<TransitionId>>,
    /// For each clock after the move, the one whose reading it takes.
    pub(super) origins: Vec<usize>,
}

pub(super) struct Graph {
    pub(super) slice: Slice,
    pub(super) interpreter: Interpreter,
    /// The nearest come first, except that those with a caveat come last.
    pub(super) places: Vec<Place>,
    pub(super) moves: Vec<Move>,
    /// Whether it has every place and move.
    pub(super) is_complete: bool,
}

impl Graph {
    pub(super) fn view<T>(
        &self,
        place: &Place,
        ask: impl FnOnce(View<'_, Words<&[u64]>>) -> T,
    ) -> T {
        let cells = &self.interpreter.read(&*place.words);
        ask(View { shape: self.interpreter.chart().shape(), cells, now: 0 })
    }

    /// The active states, the template itself first.
    pub(super) fn active(&self, place: &Place) -> Vec<StateId> {
        self.view(place, |view| [StateId::ROOT].into_iter().chain(view.active()).collect())
    }

    /// The moves from the start up to and including this one.
    pub(super) fn way_to(&self, last: usize) -> Vec<usize> {
        let before = |&step: &usize| Some(self.places[self.moves[step].from?].way_in);
        let mut way: Vec<_> = std::iter::successors(Some(last), before).collect();
        way.reverse();
        way
    }

    /// Which clocks a move adds to.
    pub(super) fn clocks_in(&self, from: Option<usize>, kind: Kind) -> Vec<bool> {
        match (from.map(|from| &self.places[from]), kind) {
            (Some(place), Kind::Tick | Kind::Wait) => place.runs.clone(),
            (Some(place), _) => (0..place.zone.size()).map(|clock| clock == LENGTH).collect(),
            (None, _) => vec![false; 2],
        }
    }
}
