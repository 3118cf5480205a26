//! The language, read literally: it walks sets of states, and works nothing out in advance.

mod enter;
mod evaluate;
mod keep;
mod select;
mod step;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fsm_runtime::{Fault, QUEUE_CAPACITY, STEP_LIMIT, Status};

use self::keep::Kept;
use crate::chart::{Action, Chart, Id, Kind, ROOT, TAGS, Transition, Trigger, Value};
use crate::play::{Numbers, Player, Position, nth_state};
use crate::recorder::Recorder;
use crate::script::Sent;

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
    values: BTreeMap<&'a str, Value>,
    /// What each computed delay came to when its state was entered.
    delays: BTreeMap<Edge, u64>,
    /// The field of the signal that is being handled.
    damage: i64,
    kept: Vec<Kept<'a>>,
    /// Whether `always` is to be tried before anything else.
    is_unsettled: bool,
    /// Whether guards are only asked about, and must change nothing.
    is_asking: bool,
    now: u64,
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
            values: BTreeMap::new(),
            delays: BTreeMap::new(),
            damage: 0,
            kept: Vec::new(),
            is_unsettled: true,
            is_asking: false,
            now: 0,
        };
        model.start_variables(ROOT);
        model.read_delays(ROOT, host);
        model.enter(&model.entry_set(ROOT, &chart[ROOT].initial), host);
        model.settle(host);
        model.offer_kept(host);
        model
    }

    /// Tries `always` and handles raised signals until neither is left. Tells whether a transition fired.
    fn settle(&mut self, host: &Recorder) -> bool {
        let (mut has_fired, mut steps) = (false, 0);
        loop {
            if self.has_overflowed {
                self.fail(Fault::QueueOverflow);
            }
            if !self.status.is_running() {
                return has_fired;
            }
            let chosen = if std::mem::take(&mut self.is_unsettled) {
                let (chosen, _) = self.climb(|it| matches!(it, Trigger::Always), None, host);
                steps += u32::from(!chosen.is_empty());
                chosen
            } else if let Some(event) = self.queue.pop_front() {
                steps += 1;
                if steps > STEP_LIMIT { Vec::new() } else { self.select_for_event(&event, host) }
            } else {
                return has_fired;
            };
            has_fired |= !chosen.is_empty();
            self.step(&chosen, host);
            if steps > STEP_LIMIT {
                self.fail(Fault::StepLimit);
            }
        }
    }

    fn fail(&mut self, fault: Fault) {
        if self.status.is_running() {
            self.status = Status::Faulted(fault);
        }
    }

    fn select_for_event(&mut self, event: &Event<'_>, host: &Recorder) -> Vec<Edge> {
        let signal = match *event {
            Event::Signal(name) => Sent::bare(name),
            Event::Done(id) => return self.select_for_done(id, host),
        };
        let (chosen, stop) = self.select_for_signal(signal, host);
        if let Some(terms) = stop.filter(|_| chosen.is_empty())
            && !self.keep(signal, terms)
        {
            self.fail(Fault::NoRoom);
        }
        chosen
    }

    fn run(&mut self, id: Id, actions: &'a [Action], host: &Recorder) {
        for action in actions {
            match action {
                Action::Command(text) => _ = host.call("command", text, self.ages[id]),
                Action::Set { variable, operator, value } => {
                    let value = self.evaluate(id, value, host);
                    self.assign(variable, operator, value);
                }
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

    fn has_tag(&self, tag: &str) -> bool {
        self.active.iter().any(|&id| self.chart[id].tags.contains(&tag))
    }

    fn numbers(&self) -> Numbers {
        let variables = self.active.iter().flat_map(|&id| &self.chart[id].variables);
        Numbers {
            variables: variables.map(|it| (it.name.clone(), self.values[&*it.name])).collect(),
            tags: TAGS.map(|tag| self.has_tag(tag)),
            kept: self
                .kept
                .iter()
                .filter(|_| self.status.is_running())
                .map(|it| it.signal.name.into())
                .collect(),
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
        self.settle(host);
        if !self.status.is_running() {
            // The tick has passed all the same.
            return self.active.iter().for_each(|&id| self.ages[id] += 1);
        }
        self.now += 1;
        self.entered_this_tick.clear();
        for id in self.active.clone() {
            self.ages[id] += 1;
            self.run(id, &self.chart[id].hooks.tick, host);
        }
        self.settle(host);
        if self.status.is_running() {
            let chosen = self.select_for_tick(host);
            self.step(&chosen, host);
            self.is_unsettled = true;
            self.settle(host);
        }
        self.offer_kept(host);
        self.kept.retain(|it| it.last_tick != Some(self.now));
    }

    fn advance(&mut self, ticks: u64, host: &mut Recorder) {
        (0..ticks).for_each(|_| self.tick(host));
    }

    fn go_to(&mut self, state: usize, host: &mut Recorder) {
        if self.status.is_running() {
            self.jump(nth_state(self.chart, state), host);
            self.settle(host);
            self.offer_kept(host);
        }
    }

    fn emit(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        let has_fired = self.settle(host);
        if !self.status.is_running() {
            return false;
        }
        let (chosen, stop) = self.select_for_signal(signal, host);
        let is_accepted = !chosen.is_empty() || stop.is_some_and(|terms| self.keep(signal, terms));
        self.step(&chosen, host);
        self.settle(host);
        if has_fired || !chosen.is_empty() {
            self.offer_kept(host);
        }
        is_accepted
    }

    fn can(&mut self, signal: Sent<'_>, host: &mut Recorder) -> bool {
        self.is_asking = true;
        let is_about_to_move = self.is_unsettled
            && !self.climb(|it| matches!(it, Trigger::Always), None, host).0.is_empty();
        let is_taken = !is_about_to_move && !self.select_for_signal(signal, host).0.is_empty();
        self.is_asking = false;
        self.status.is_running() && is_taken
    }

    fn set(&mut self, name: &str, value: Value, _: &mut Recorder) {
        self.assign(name, "", value);
        self.is_unsettled = true;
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
            numbers: self.numbers(),
        })
    }
}
