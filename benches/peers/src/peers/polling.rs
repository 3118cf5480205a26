//! `polling` in statig.

use statig::prelude::*;

use super::contender;
use crate::workloads::polling::{Agent, crowd};
use crate::workloads::{Contender, digest};

struct Brain {
    agent: Agent,
    first: usize,
}

impl Brain {
    fn decide(&self, lucky: State, unlucky: State) -> Outcome<State> {
        if self.agent.is_lucky() {
            Transition(lucky)
        } else if self.agent.is_unlucky() {
            Transition(unlucky)
        } else {
            Handled
        }
    }
}

#[state_machine(initial = "State::unplaced()")]
impl Brain {
    /// statig cannot start in a given state.
    #[state]
    fn unplaced(&mut self) -> Outcome<State> {
        let states =
            [State::rest, State::wander, State::patrol, State::chase, State::attack, State::flee];
        Transition(states[self.first]())
    }

    #[state]
    fn rest(&mut self) -> Outcome<State> {
        self.agent.rest();
        self.decide(State::wander(), State::chase())
    }

    #[state]
    fn wander(&mut self) -> Outcome<State> {
        self.agent.wander();
        self.decide(State::patrol(), State::attack())
    }

    #[state]
    fn patrol(&mut self) -> Outcome<State> {
        self.agent.patrol();
        self.decide(State::chase(), State::flee())
    }

    #[state]
    fn chase(&mut self) -> Outcome<State> {
        self.agent.chase();
        self.decide(State::attack(), State::rest())
    }

    #[state]
    fn attack(&mut self) -> Outcome<State> {
        self.agent.attack();
        self.decide(State::flee(), State::wander())
    }

    #[state]
    fn flee(&mut self) -> Outcome<State> {
        self.agent.flee();
        self.decide(State::rest(), State::patrol())
    }
}

pub(crate) fn statig(size: u32) -> impl Contender {
    let start = |(first, agent)| {
        let mut brain = Brain { agent, first }.uninitialized_state_machine().init();
        brain.step();
        brain
    };
    contender(
        crowd(size).map(start).collect::<Vec<_>>(),
        |brains| {
            for brain in brains {
                brain.step();
            }
        },
        |brains| digest(brains.iter().map(|brain| brain.inner().agent.checksum())),
    )
}
