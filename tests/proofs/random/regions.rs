//! Random charts of regions that are rings, so that the graph rules mostly pass, and that have a
//! say in each other just often enough for slicing to matter.

use fastrand::Rng;

use crate::chart::{
    Action, Chart, Condition, Effect, FLAGS, Id, Kind, ROOT, SIGNALS, State, Transition, Trigger,
};

/// The only conditions that a case has.
pub(crate) const CONDITIONS: [&str; 2] = [FLAGS[0], FLAGS[1]];

pub(crate) fn chart(rng: &mut Rng) -> Chart {
    let mut rate = |rates: [u8; 3]| rates[rng.usize(..3)];
    let (timed, asks, raises) = (rate([10, 40, 80]), rate([0, 15, 40]), rate([0, 0, 12]));
    let (exits, commands) = (rate([0, 10, 30]), rate([0, 0, 30]));
    let chart = Chart { states: vec![State::default()], ..Chart::default() };
    let mut maker = Maker { rng, chart, leaves: Vec::new(), timed, asks, raises, commands };
    maker.chart.states[ROOT].kind = Kind::Compound;
    maker.fill(exits);
    maker.chart
}

/// The rates are in percent.
struct Maker<'a> {
    rng: &'a mut Rng,
    chart: Chart,
    /// Those in regions.
    leaves: Vec<Id>,
    timed: u8,
    asks: u8,
    raises: u8,
    commands: u8,
}

impl Maker<'_> {
    fn fill(&mut self, exits: u8) {
        let all = self.add(ROOT, Kind::Parallel);
        let rings: Vec<_> = (0..self.rng.usize(2..=3)).map(|_| self.add_region(all)).collect();
        let awaits = self.roll(25);
        for ring in &rings {
            self.link_ring(ring, awaits);
        }
        if self.roll(25) {
            self.add_aside(all, &rings);
        }
        if awaits || exits > 0 {
            self.add_end(all, exits, awaits);
        }
    }

    fn add(&mut self, parent: Id, kind: Kind) -> Id {
        let id = self.chart.states.len();
        let state =
            State { name: format!("s{id}"), parent: Some(parent), kind, ..State::default() };
        self.chart.states.push(state);
        let parent = &mut self.chart.states[parent];
        parent.children.push(id);
        if parent.kind == Kind::Compound && parent.initial.is_empty() {
            parent.initial.push(id);
        }
        id
    }

    /// Gives its leaves, which its history state follows.
    fn add_region(&mut self, all: Id) -> Vec<Id> {
        let region = self.add(all, Kind::Compound);
        let ring: Vec<_> =
            (0..self.rng.usize(2..=3)).map(|_| self.add(region, Kind::Leaf)).collect();
        self.leaves.extend(&ring);
        self.add(region, Kind::ShallowHistory);
        ring
    }

    fn link_ring(&mut self, ring: &[Id], completes: bool) {
        for (place, &state) in ring.iter().enumerate() {
            if completes && place + 1 == ring.len() {
                self.chart.states[state].is_final = true;
                continue;
            }
            self.link(state, Effect::To(vec![ring[(place + 1) % ring.len()]]));
            if self.roll(25) {
                let effect =
                    if self.roll(30) { Effect::Stay } else { Effect::To(vec![self.pick(ring)]) };
                self.link(state, effect);
            }
            if self.roll(self.raises) {
                self.chart.states[state].hooks.tick = self.actions();
            }
            self.chart.states[state].hooks.enter = self.actions();
        }
    }

    /// A top-level state that interrupts the regions, by the stack or by history.
    fn add_aside(&mut self, all: Id, rings: &[Vec<Id>]) {
        let (aside, from) = (self.add(ROOT, Kind::Leaf), self.leaf_or(all));
        if self.roll(50) {
            self.link(from, Effect::Push(aside));
            self.link(aside, Effect::Pop);
            return;
        }
        let histories = rings.iter().map(|ring| ring[0] + ring.len());
        self.link(from, Effect::To(vec![aside]));
        self.link(aside, Effect::To(histories.collect()));
        if self.roll(50) {
            let (source, region) = (self.leaf_or(aside), rings[0][0] - 1);
            self.link(source, Effect::Stay).reset = Some(region);
        }
    }

    fn add_end(&mut self, all: Id, exits: u8, awaits: bool) {
        let end = self.add(ROOT, Kind::Leaf);
        self.chart.states[end].is_final = true;
        let from = if awaits { all } else { self.leaf_or(all) };
        let way_out = self.link(from, Effect::To(vec![end]));
        if awaits {
            way_out.trigger = Trigger::Done;
        }
        for source in self.leaves.clone().into_iter().chain([all, ROOT]) {
            if !self.chart[source].is_final && self.roll(exits) {
                self.link(source, Effect::To(vec![end]));
            }
        }
    }

    fn leaf_or(&mut self, other: Id) -> Id {
        let leaf = self.leaves[self.rng.usize(..self.leaves.len())];
        if self.chart[leaf].is_final || self.roll(30) { other } else { leaf }
    }

    fn link(&mut self, source: Id, effect: Effect) -> &mut Transition {
        let trigger = self.trigger();
        let guard = if self.roll(self.asks) {
            Some(Condition::In(self.leaves[self.rng.usize(..self.leaves.len())]))
        } else {
            (matches!(trigger, Trigger::When) || self.roll(10)).then(|| self.predicate())
        };
        let (action, priority) = (self.actions(), i32::from(self.roll(20)));
        let transitions = &mut self.chart.states[source].transitions;
        transitions.push(Transition { trigger, guard, effect, reset: None, action, priority });
        transitions.last_mut().expect("one was just added")
    }

    fn trigger(&mut self) -> Trigger {
        if !self.roll(self.timed) {
            return Trigger::On(self.pick(&SIGNALS).into());
        }
        match self.rng.u8(..10) {
            0..5 => Trigger::After(self.rng.u64(1..=4)),
            5 => Trigger::Every(self.rng.u64(1..=4)),
            6 => Trigger::Becomes(self.predicate()),
            _ => Trigger::When,
        }
    }

    fn predicate(&mut self) -> Condition {
        let predicate = Condition::Predicate(self.pick(&CONDITIONS).into());
        if self.roll(25) { Condition::Not(Box::new(predicate)) } else { predicate }
    }

    fn actions(&mut self) -> Vec<Action> {
        let raise = self.roll(self.raises).then(|| Action::Raise(self.pick(&SIGNALS).into()));
        let command = self.roll(self.commands).then(|| Action::Command("say".into()));
        raise.into_iter().chain(command).collect()
    }

    fn roll(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}
