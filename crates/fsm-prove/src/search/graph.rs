//! What exploring has found: places that a machine can be, and the moves between them.

use std::ops::Range;
use std::rc::Rc;

use fsm_core::{Fault, Input, SignalId, StateId, TransitionId, View};
use fsm_expression::Probe;
use fsm_interpreter::{Interpreter, Words};
use fsm_template::Caveat;

use super::configurations::{Configuration, Configurations};
use super::lists::{List, Lists};
use super::zone::{Bound, LENGTH, Zone};
use crate::slicing::slice::Slice;

/// The worst caveat and the least length of a way. The lower is the better.
pub(crate) type Rank = (Option<Caveat>, u64);

/// A configuration, and a set of readings of its clocks.
pub(crate) struct Place {
    pub(crate) configuration: usize,
    pub(crate) zone: Zone,
    /// The move that it was first reached by, and the worst caveat on that way.
    pub(crate) way_in: usize,
    pub(crate) caveat: Option<Caveat>,
    /// Its moves, unless the budget ran out before all were known.
    pub(crate) moves: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MoveKind {
    Start,
    Signal(SignalId),
    /// Any signal that only moves hidden states.
    StandIn,
    Tick,
    /// One tick or more, each of which leaves the configuration as it is.
    Wait,
}

impl MoveKind {
    pub(crate) fn input(&self) -> Input<'_, SignalId> {
        match self {
            Self::Start => Input::Start,
            Self::Signal(signal) => Input::Signal(signal),
            Self::StandIn => Input::Signal(&SignalId(0)),
            Self::Tick | Self::Wait => Input::Tick,
        }
    }

    pub(crate) fn takes_time(self) -> bool {
        matches!(self, Self::Tick | Self::Wait)
    }
}

/// One way that one call can go. Its lists are in the [`Graph`], under the same names.
pub(crate) struct Move {
    /// The start comes from nowhere.
    pub(crate) from: Option<usize>,
    /// A place that includes where it leads, unless the budget ran out first.
    pub(crate) to: Option<usize>,
    pub(crate) kind: MoveKind,
    /// That of the way which ends with it.
    pub(crate) rank: Rank,
    pub(crate) caveat: Option<Caveat>,
    /// Whether another way that the call could have gone was passed over.
    pub(crate) is_partial: bool,
    /// The first answer to each condition that was asked.
    pub(crate) conditions: List,
    /// The answers about inputs and fields.
    pub(crate) probes: List,
    /// What the delays were told.
    pub(crate) bounds: List,
    /// Each transition that fires, once.
    pub(crate) fired: List,
    pub(crate) fault: Option<Fault>,
    /// The transitions that go round, if it faults.
    pub(crate) cycle: Option<Box<[TransitionId]>>,
    /// For each clock after the move, the one whose reading it takes.
    pub(crate) origins: List,
}

pub(crate) struct Graph {
    pub(crate) slice: Slice,
    pub(crate) interpreter: Rc<Interpreter>,
    pub(crate) configurations: Configurations,
    /// The nearest come first, except that those with a caveat come last.
    pub(crate) places: Vec<Place>,
    pub(crate) moves: Vec<Move>,
    pub(crate) conditions: Lists<(usize, bool)>,
    pub(crate) probes: Lists<(Probe, bool)>,
    pub(crate) bounds: Lists<Bound>,
    pub(crate) fired: Lists<TransitionId>,
    pub(crate) origins: Lists<usize>,
    /// Whether it has every place and move.
    pub(crate) is_complete: bool,
    /// Whether that is only so if two uses of one condition agree.
    pub(crate) assumes: bool,
}

impl Graph {
    pub(crate) fn new(slice: Slice, interpreter: Rc<Interpreter>) -> Self {
        let (places, moves, conditions, probes, bounds, fired, origins) = Default::default();
        Self {
            slice,
            interpreter,
            configurations: Configurations::new(),
            places,
            moves,
            conditions,
            probes,
            bounds,
            fired,
            origins,
            is_complete: false,
            assumes: false,
        }
    }

    pub(crate) fn configuration(&self, place: usize) -> &Configuration {
        &self.configurations[self.places[place].configuration]
    }

    pub(crate) fn view<T>(
        &self,
        place: usize,
        ask: impl FnOnce(View<'_, Words<&[u64]>>) -> T,
    ) -> T {
        let cells = &self.interpreter.read(&*self.configuration(place).words);
        ask(View { shape: self.interpreter.chart().shape(), cells, now: 0 })
    }

    /// The active states, the template itself first.
    pub(crate) fn active(&self, place: usize) -> Vec<StateId> {
        let mut states = vec![StateId::ROOT];
        self.view(place, |view| view.active().for_each(|state| states.push(state)));
        states
    }

    /// The same by state.
    pub(crate) fn is_active(&self, place: usize) -> Vec<bool> {
        let mut is_active = vec![false; self.slice.states.len()];
        self.active(place).into_iter().for_each(|state| is_active[state.index()] = true);
        is_active
    }

    /// The moves from the start up to and including this one.
    pub(crate) fn way_to(&self, last: usize) -> Vec<usize> {
        let before = |&step: &usize| Some(self.places[self.moves[step].from?].way_in);
        let mut way: Vec<_> = std::iter::successors(Some(last), before).collect();
        way.reverse();
        way
    }

    /// The most clocks of the machine that any place has.
    pub(crate) fn clocks(&self) -> usize {
        self.configurations.iter().map(|it| it.runs.len() - (LENGTH + 1)).max().unwrap_or(0)
    }
}
