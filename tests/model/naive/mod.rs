//! The language, read literally: it walks sets of states, and works nothing out in advance.

mod enter;
mod select;
mod step;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fsm_runtime::{Fault, QUEUE_CAPACITY, STEP_LIMIT, Status};

use crate::chart::{Action, Chart, Id, Kind, ROOT, Transition};
use crate::play::{Player, Position};
use crate::recorder::Recorder;

type States = BTreeSet<Id>;

/// A transition: its state, and its place in that state's list.
type Edge = (Id, usize);

enum Event<'a> {
    Signal(&'a str),
    Done(Id),
}

pub(crate) struct Model<'a> {
    chart: &'a Chart,
    status: Status,
    active: States,
    stack: Vec<States>,
    entered_this_tick: States,
    /// By state. Only active ones grow older.
    ages: Vec<u64>,
    /// What each history state remembers.
    memories: BTreeMap<Id, Vec<Id>>,
    /// The age of a transition's state when it last fired, since that state was entered.
    fired_at: BTreeMap<Edge, u64>,
    /// The `becomes` conditions whose last sample was true.
    held: BTreeSet<Edge>,
    queue: VecDeque<Event<'a>>,
    has_overflowed: bool,
    seed: u64,
    draws: u64,
}

impl<'a> Model<'a> {
    pub(crate) fn start(chart: &'a Chart, seed: u64, host: &Recorder) -> Self {
        let mut model = Self {
            chart,
            status: Status::Running,
            active: States::from([ROOT]),
            stack: Vec::new(),
            entered_this_tick: States::new(),
            ages: vec![0; chart.states.len()],
            memories: BTreeMap::new(),
            fired_at: BTreeMap::new(),
            held: BTreeSet::new(),
            queue: VecDeque::new(),
            has_overflowed: false,
            seed,
            draws: 0,
        };
        model.enter(&model.entry_set(ROOT, &chart[ROOT].initial), host);
        model.settle(host);
        model
    }

    fn settle(&mut self, host: &Recorder) {
        for steps in 0.. {
            if self.has_overflowed && self.status.is_running() {
                self.status = Status::Faulted(Fault::QueueOverflow);
            }
            let Some(event) = self.queue.pop_front().filter(|_| self.status.is_running()) else {
                return;
            };
            if steps == STEP_LIMIT {
                self.status = Status::Faulted(Fault::StepLimit);
                return;
            }
            self.handle(&event, host);
        }
    }

    fn handle(&mut self, event: &Event<'_>, host: &Recorder) -> bool {
        let chosen = match *event {
            Event::Signal(signal) => self.select_for_signal(signal, host),
            Event::Done(id) => self.select_for_done(id, host),
        };
        self.step(&chosen, host);
        !chosen.is_empty()
    }

    fn run(&mut self, id: Id, actions: &'a [Action], host: &Recorder) {
        for action in actions {
            match action {
                Action::Command(text) => _ = host.call("command", text, self.ages[id]),
                Action::Raise(signal) => self.enqueue(Event::Signal(signal)),
            }
        }
    }

    fn enqueue(&mut self, event: Event<'a>) {
        self.queue.push_back(event);
        self.has_overflowed |= self.queue.len() > QUEUE_CAPACITY;
    }

    fn transition(&self, (id, index): Edge) -> &'a Transition {
        &self.chart[id].transitions[index]
    }

    fn leaves_among(&self, states: &States) -> Vec<Id> {
        states.iter().copied().filter(|&id| self.chart[id].kind == Kind::Leaf).collect()
    }

    fn active_inside(&self, outer: Id) -> States {
        self.active.iter().copied().filter(|&id| self.chart.is_inside(id, outer)).collect()
    }

    fn is_complete(&self, id: Id) -> bool {
        let mut children = self.chart.substates(id);
        if self.chart[id].kind == Kind::Parallel {
            children.all(|region| self.is_complete(region))
        } else {
            children.any(|child| self.active.contains(&child) && self.chart[child].is_final)
        }
    }

    fn ticks_until_due(&self) -> Option<u64> {
        let edges = self.active.iter().flat_map(|&id| self.edges(id));
        let soonest = edges.filter_map(|edge| self.ticks_left(edge)).min();
        soonest.map(|ticks| ticks.max(1)).filter(|_| self.status.is_running())
    }
}

impl Player for Model<'_> {
    fn tick(&mut self, host: &mut Recorder) {
        if !self.status.is_running() {
            return;
        }
        self.entered_this_tick.clear();
        for id in self.active.clone() {
            self.ages[id] += 1;
            self.run(id, &self.chart[id].hooks.tick, host);
        }
        self.settle(host);
        if self.status.is_running() {
            let chosen = self.select_for_tick(host);
            self.step(&chosen, host);
            self.settle(host);
        }
    }

    fn emit(&mut self, signal: &str, host: &mut Recorder) -> bool {
        let taken = self.status.is_running() && self.handle(&Event::Signal(signal), host);
        self.settle(host);
        taken
    }

    fn cancel(&mut self, host: &mut Recorder) -> bool {
        let was_running = self.status.is_running();
        if was_running {
            self.status = Status::Cancelled;
            self.run(ROOT, &self.chart.on_cancel, host);
        }
        was_running
    }

    fn status(&self) -> Status {
        self.status
    }

    fn position(&self) -> Option<Position> {
        let name = |id: Id| self.chart[id].name.clone();
        let leaves = self.leaves_among(&self.active);
        Some(Position {
            ticks_in_state: self.ages[leaves[0]],
            leaves: leaves.into_iter().map(name).collect(),
            active: self.active.iter().skip(1).map(|&id| (name(id), self.ages[id])).collect(),
            ticks_until_due: self.ticks_until_due(),
        })
    }
}
