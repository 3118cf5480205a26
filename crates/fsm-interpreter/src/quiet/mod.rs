//! The way through a tick in which no transition fires, worked out in advance for each combination of states.
//!
//! That is most ticks. Such a way has no switches, and its hooks and tests lie in a row. A machine leaves it at the
//! first test that goes the other way, and carries on in the steps.
//!
//! Five regions have too many combinations, so the lanes are combined in two sets. A tick then goes in legs, each of which
//! knows the states of one set, and ends at a switch on a lane of the other.

mod lanes;
mod waits;
mod way;

use fsm_core::Shape;

pub(crate) use self::lanes::Combinations;
use self::lanes::LaneSet;
pub(crate) use self::waits::Waits;
use self::way::NextLeg;
pub(crate) use self::way::{Calls, Stop, Way};
use crate::code::{Code, Position, Stage};
use crate::memory::Word;

/// It bounds the time and the memory of a load.
const MOST_LEGS: usize = 12;

#[derive(Debug)]
pub(crate) struct QuietTicks {
    sets: [LaneSet; 2],
    /// Those of the leg that a tick begins with.
    first_ways: Vec<[Way; 2]>,
    later_legs: Vec<Leg>,
    /// By combination of the first set.
    waits: Vec<Waits>,
}

#[derive(Debug)]
struct Leg {
    is_of_second_set: bool,
    /// By combination of its set, and then by [`Time::may_be_due`](fsm_core::Time::may_be_due).
    ways: Vec<[Way; 2]>,
}

impl QuietTicks {
    /// `lanes` are those to combine, as far as there is room.
    pub(crate) fn new(code: &Code, shape: Shape<'_>, lanes: &[u32]) -> Self {
        let (first, in_first) = LaneSet::new(shape, lanes);
        let (second, in_second) = LaneSet::new(shape, &lanes[first.len()..]);
        let mut starts = vec![(Position { stage: Stage::First, label: code.tick }, false)];
        let mut legs = Vec::new();
        while let Some(&(start, is_of_second_set)) = starts.get(legs.len()) {
            let (known, other) =
                if is_of_second_set { (&in_second, &first) } else { (&in_first, &second) };
            let mut leg_from = |end: Position| {
                let next = other.decides(code, end.label).then_some((end, !is_of_second_set))?;
                if !starts[1..].contains(&next) && starts.len() < MOST_LEGS {
                    starts.push(next);
                }
                starts[1..].iter().position(|&it| it == next)?.try_into().ok()
            };
            let mut ways = Vec::new();
            for states in known {
                ways.push(
                    [false, true]
                        .map(|may_be_due| Way::new(code, states, start, may_be_due, &mut leg_from)),
                );
            }
            legs.push(Leg { is_of_second_set, ways });
        }
        let waits = in_first.iter().map(|states| Waits::new(code, states)).collect();
        Self { sets: [first, second], first_ways: legs.remove(0).ways, later_legs: legs, waits }
    }

    pub(crate) fn combinations(&self, words: &[impl Word]) -> Combinations {
        Combinations::of(&self.sets, words)
    }

    #[inline]
    pub(crate) fn first_way(&self, combinations: Combinations, may_be_due: bool) -> &Way {
        &self.first_ways[combinations.index(false)][usize::from(may_be_due)]
    }

    #[inline]
    pub(crate) fn next_way(
        &self,
        NextLeg { index, may_be_due }: NextLeg,
        combinations: Combinations,
    ) -> &Way {
        let Leg { is_of_second_set, ways } = &self.later_legs[usize::from(index)];
        &ways[combinations.index(*is_of_second_set)][usize::from(may_be_due)]
    }

    #[inline]
    pub(crate) fn waits(&self, combinations: Combinations) -> &Waits {
        &self.waits[combinations.index(false)]
    }
}
