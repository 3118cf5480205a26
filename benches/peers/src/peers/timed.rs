//! `sleepy` and `churn` in statig, which has no timers, so each state counts down.

use statig::prelude::*;

use super::contender;
use crate::workloads::timed::crowd;
use crate::workloads::{Contender, digest};

type Delays = [u32; 6];

struct Routine {
    left: u32,
    entries: u32,
    first: u8,
}

impl Routine {
    fn count_down(&mut self, next_delay: u32, next: State) -> Outcome<State> {
        self.left -= 1;
        if self.left > 0 {
            return Handled;
        }
        self.left = next_delay;
        self.entries += 1;
        Transition(next)
    }
}

const STATES: [fn() -> State; 6] =
    [State::blink, State::stretch, State::look, State::stroll, State::eat, State::sleep];

#[state_machine(initial = "State::unplaced()", state(derive(PartialEq)))]
impl Routine {
    /// statig cannot start in a given state.
    #[state]
    fn unplaced(&mut self) -> Outcome<State> {
        Transition(STATES[usize::from(self.first)]())
    }

    #[state]
    fn blink(&mut self, event: &Delays) -> Outcome<State> {
        self.count_down(event[1], State::stretch())
    }

    #[state]
    fn stretch(&mut self, event: &Delays) -> Outcome<State> {
        self.count_down(event[2], State::look())
    }

    #[state]
    fn look(&mut self, event: &Delays) -> Outcome<State> {
        self.count_down(event[3], State::stroll())
    }

    #[state]
    fn stroll(&mut self, event: &Delays) -> Outcome<State> {
        self.count_down(event[4], State::eat())
    }

    #[state]
    fn eat(&mut self, event: &Delays) -> Outcome<State> {
        self.count_down(event[5], State::sleep())
    }

    #[state]
    fn sleep(&mut self, event: &Delays) -> Outcome<State> {
        self.count_down(event[0], State::blink())
    }
}

pub(crate) fn statig(size: u32, delays: Delays) -> impl Contender {
    let start = |(state, elapsed): (usize, u32)| {
        let first = u8::try_from(state).expect("there are six states");
        let mut routine = Routine { left: delays[state] - elapsed, entries: 0, first }
            .uninitialized_state_machine()
            .init();
        routine.handle(&delays);
        routine
    };
    let index = |state: &State| STATES.iter().position(|each| each() == *state).unwrap_or(0) as u64;
    contender(
        crowd(size, delays).map(start).collect::<Vec<_>>(),
        move |routines| {
            for routine in routines {
                routine.handle(&delays);
            }
        },
        move |routines| {
            digest(routines.iter().flat_map(|routine| {
                [
                    index(routine.state()),
                    routine.inner().left.into(),
                    routine.inner().entries.into(),
                ]
            }))
        },
    )
}
