//! `signal-nested` in statig.

use statig::prelude::*;

use super::contender;
use crate::workloads::nested::{
    ALIVE, CALM, CRAWL, Counters, DOWN, Event, FIGHT, GONE, IDLE, STUNNED, WALK,
};
use crate::workloads::{Contender, random_sequence};

#[derive(Default)]
struct Hero(Counters);

#[state_machine(initial = "State::idle()")]
impl Hero {
    #[superstate(entry_action = "enter_alive", exit_action = "exit_alive")]
    fn alive(event: &Event) -> Outcome<State> {
        match event {
            Event::Hit => Transition(State::stunned()),
            _ => Super,
        }
    }

    #[action]
    fn enter_alive(&mut self) {
        self.0.entries[ALIVE] += 1;
    }

    #[action]
    fn exit_alive(&mut self) {
        self.0.exits[ALIVE] += 1;
    }

    #[superstate(superstate = "alive", entry_action = "enter_calm", exit_action = "exit_calm")]
    fn calm(event: &Event) -> Outcome<State> {
        match event {
            Event::Threat => Transition(State::fight()),
            _ => Super,
        }
    }

    #[action]
    fn enter_calm(&mut self) {
        self.0.entries[CALM] += 1;
    }

    #[action]
    fn exit_calm(&mut self) {
        self.0.exits[CALM] += 1;
    }

    #[state(superstate = "calm", entry_action = "enter_idle", exit_action = "exit_idle")]
    fn idle(event: &Event) -> Outcome<State> {
        match event {
            Event::Move => Transition(State::walk()),
            Event::Look => Transition(State::fight()),
            _ => Super,
        }
    }

    #[action]
    fn enter_idle(&mut self) {
        self.0.entries[IDLE] += 1;
    }

    #[action]
    fn exit_idle(&mut self) {
        self.0.exits[IDLE] += 1;
    }

    #[state(superstate = "calm", entry_action = "enter_walk", exit_action = "exit_walk")]
    fn walk(event: &Event) -> Outcome<State> {
        match event {
            Event::Move => Transition(State::idle()),
            Event::Trip => Transition(State::stunned()),
            _ => Super,
        }
    }

    #[action]
    fn enter_walk(&mut self) {
        self.0.entries[WALK] += 1;
    }

    #[action]
    fn exit_walk(&mut self) {
        self.0.exits[WALK] += 1;
    }

    #[state(superstate = "alive", entry_action = "enter_fight", exit_action = "exit_fight")]
    fn fight(event: &Event) -> Outcome<State> {
        match event {
            Event::Look => Transition(State::idle()),
            Event::Turn => Transition(State::gone()),
            _ => Super,
        }
    }

    #[action]
    fn enter_fight(&mut self) {
        self.0.entries[FIGHT] += 1;
    }

    #[action]
    fn exit_fight(&mut self) {
        self.0.exits[FIGHT] += 1;
    }

    #[superstate(entry_action = "enter_down", exit_action = "exit_down")]
    fn down(event: &Event) -> Outcome<State> {
        match event {
            Event::Turn => Transition(State::idle()),
            _ => Super,
        }
    }

    #[action]
    fn enter_down(&mut self) {
        self.0.entries[DOWN] += 1;
    }

    #[action]
    fn exit_down(&mut self) {
        self.0.exits[DOWN] += 1;
    }

    #[state(superstate = "down", entry_action = "enter_stunned", exit_action = "exit_stunned")]
    fn stunned(event: &Event) -> Outcome<State> {
        match event {
            Event::Move => Transition(State::crawl()),
            _ => Super,
        }
    }

    #[action]
    fn enter_stunned(&mut self) {
        self.0.entries[STUNNED] += 1;
    }

    #[action]
    fn exit_stunned(&mut self) {
        self.0.exits[STUNNED] += 1;
    }

    #[state(superstate = "down", entry_action = "enter_crawl", exit_action = "exit_crawl")]
    fn crawl(event: &Event) -> Outcome<State> {
        match event {
            Event::Look => Transition(State::stunned()),
            _ => Super,
        }
    }

    #[action]
    fn enter_crawl(&mut self) {
        self.0.entries[CRAWL] += 1;
    }

    #[action]
    fn exit_crawl(&mut self) {
        self.0.exits[CRAWL] += 1;
    }

    #[state(entry_action = "enter_gone", exit_action = "exit_gone")]
    fn gone(event: &Event) -> Outcome<State> {
        match event {
            Event::Trip => Transition(State::idle()),
            _ => Super,
        }
    }

    #[action]
    fn enter_gone(&mut self) {
        self.0.entries[GONE] += 1;
    }

    #[action]
    fn exit_gone(&mut self) {
        self.0.exits[GONE] += 1;
    }
}

pub(crate) fn statig() -> impl Contender {
    let signals = random_sequence(Event::ALL);
    contender(
        Hero::default().uninitialized_state_machine().init(),
        move |hero| {
            for signal in &signals {
                hero.handle(signal);
            }
        },
        |hero| hero.inner().0.checksum(),
    )
}
