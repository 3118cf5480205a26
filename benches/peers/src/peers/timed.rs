//! `sleepy`, `busy` and `churn` in statig, which has no timers, so each state counts down.

use statig::prelude::*;

use super::contender;
use crate::workloads::Contender;
use crate::workloads::timed::{Entries, checksum, crowd};

type Delays = [u32; 6];

struct Routine {
    left: u32,
    first: u8,
}

impl Routine {
    fn count_down(
        &mut self,
        next: usize,
        delays: &Delays,
        entries: &mut Entries,
    ) -> Outcome<State> {
        self.left -= 1;
        if self.left > 0 {
            return Handled;
        }
        self.left = delays[next];
        entries[next] += 1;
        Transition(STATES[next]())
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
    fn blink(&mut self, event: &Delays, context: &mut Entries) -> Outcome<State> {
        self.count_down(1, event, context)
    }

    #[state]
    fn stretch(&mut self, event: &Delays, context: &mut Entries) -> Outcome<State> {
        self.count_down(2, event, context)
    }

    #[state]
    fn look(&mut self, event: &Delays, context: &mut Entries) -> Outcome<State> {
        self.count_down(3, event, context)
    }

    #[state]
    fn stroll(&mut self, event: &Delays, context: &mut Entries) -> Outcome<State> {
        self.count_down(4, event, context)
    }

    #[state]
    fn eat(&mut self, event: &Delays, context: &mut Entries) -> Outcome<State> {
        self.count_down(5, event, context)
    }

    #[state]
    fn sleep(&mut self, event: &Delays, context: &mut Entries) -> Outcome<State> {
        self.count_down(0, event, context)
    }
}

pub(crate) fn statig(size: u32, delays: Delays) -> impl Contender {
    let start = |(state, elapsed): (usize, u32)| {
        let (first, unseen) =
            (u8::try_from(state).expect("there are six"), &mut Entries::default());
        let mut routine = Routine { left: delays[state] - elapsed, first }
            .uninitialized_state_machine()
            .init_with_context(unseen);
        routine.handle_with_context(&delays, unseen);
        routine
    };
    let index = |state: &State| STATES.iter().position(|each| each() == *state).unwrap_or(0) as u64;
    contender(
        (crowd(size, delays).map(start).collect::<Vec<_>>(), Entries::default()),
        move |(routines, entries)| {
            for routine in routines {
                routine.handle_with_context(&delays, entries);
            }
        },
        move |(routines, entries)| {
            checksum(
                *entries,
                routines.iter().map(|it| [index(it.state()), it.inner().left.into()]),
            )
        },
    )
}
