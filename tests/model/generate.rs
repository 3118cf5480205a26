//! Random charts without the keys that `numbers.rs` adds. They break no rule that cannot be allowed.

use fastrand::Rng;

use crate::chart::{
    Action, Chart, Condition, Effect, FLAGS, Hooks, Id, Kind, ROOT, SIGNALS, State, Transition,
    Trigger,
};

const MAX_DEPTH: usize = 4;

pub(crate) fn chart(seed: u64) -> Chart {
    let mut rng = Rng::with_seed(seed);
    let chart = Chart::default();
    let (style, size) = (Style::new(&mut rng), rng.usize(2..20));
    let mut generator = Generator { rng, style, size, chart, texts: 0 };
    generator.grow(None, Kind::Compound);
    (0..generator.chart.states.len()).rev().for_each(|id| generator.furnish(id));
    generator.chart.on_cancel = generator.actions(ROOT, "cancel");
    generator.chart
}

/// How often one chart uses each feature, in percent. The engines leave out the machinery for what
/// a chart does not use, so every feature has to be absent from many.
struct Style {
    nesting: u8,
    parallel: u8,
    history: u8,
    finals: u8,
    hooks: u8,
    polling: u8,
    delays: u8,
    guards: u8,
    raises: u8,
    stack: u8,
}

impl Style {
    fn new(rng: &mut Rng) -> Self {
        let mut rate = |rates: [u8; 4]| rates[rng.usize(..4)];
        Self {
            nesting: rate([0, 40, 60, 80]),
            parallel: rate([0, 30, 50, 70]),
            history: rate([0, 0, 35, 60]),
            finals: rate([0, 10, 30, 50]),
            hooks: rate([15, 60, 100, 100]),
            polling: rate([0, 0, 15, 35]),
            delays: rate([0, 15, 30, 60]),
            guards: rate([0, 25, 40, 70]),
            raises: rate([0, 0, 3, 10]),
            stack: rate([0, 0, 12, 30]),
        }
    }
}

struct Generator {
    rng: Rng,
    style: Style,
    /// The number of states from which no more are nested.
    size: usize,
    chart: Chart,
    texts: usize,
}

impl Generator {
    fn grow(&mut self, parent: Option<Id>, kind: Kind) {
        let id = self.chart.states.len();
        let name = if id == ROOT { "template".into() } else { format!("s{id}") };
        self.chart.states.push(State { name, parent, kind, ..State::default() });
        if let Some(parent) = parent {
            self.chart.states[parent].children.push(id);
        }
        if matches!(kind, Kind::Compound | Kind::Parallel) {
            self.grow_children(id);
        }
    }

    fn grow_children(&mut self, id: Id) {
        self.grow_history(id);
        let count = if id == ROOT { self.rng.usize(1..=5) } else { self.rng.usize(1..=3) };
        for _ in 0..count {
            let kind = self.kind_of_child(id);
            self.grow(Some(id), kind);
        }
        self.grow_history(id);
    }

    fn grow_history(&mut self, parent: Id) {
        if parent != ROOT && self.roll(self.style.history) {
            let kind = self.pick([Kind::ShallowHistory, Kind::DeepHistory]);
            self.grow(Some(parent), kind);
        }
    }

    fn kind_of_child(&mut self, parent: Id) -> Kind {
        let has_room = self.chart.states.len() < self.size;
        if self.chart[parent].kind == Kind::Parallel && !has_room && self.roll(70) {
            Kind::Compound
        } else if !has_room
            || self.chart.lineage(parent).count() > MAX_DEPTH
            || !self.roll(self.style.nesting)
        {
            Kind::Leaf
        } else if self.roll(self.style.parallel) {
            Kind::Parallel
        } else {
            Kind::Compound
        }
    }

    /// Its children must have been furnished.
    fn furnish(&mut self, id: Id) {
        self.chart.states[id].initial = self.initial(id);
        if self.chart.is_history(id) {
            return;
        }
        if id != ROOT {
            self.chart.states[id].is_final = self.is_final(id);
            self.chart.states[id].hooks = self.hooks(id);
        }
        let count = self.transition_count(id);
        self.chart.states[id].transitions = (0..count).map(|_| self.transition(id)).collect();
    }

    fn initial(&mut self, id: Id) -> Vec<Id> {
        match (self.chart[id].kind, self.chart[id].parent) {
            (Kind::Compound, _) => self.default_targets(id, true),
            (Kind::ShallowHistory | Kind::DeepHistory, Some(parent)) if self.roll(50) => {
                self.default_targets(parent, false)
            }
            _ => Vec::new(),
        }
    }

    /// Targets inside `scope` that form no cycle of defaults.
    fn default_targets(&mut self, scope: Id, may_use_own_history: bool) -> Vec<Id> {
        loop {
            let targets = self.targets(scope);
            let is_cycle = |&id: &Id| {
                let is_own = self.chart.is_history(id) && self.chart[id].parent == Some(scope);
                is_own && (!may_use_own_history || self.chart[id].initial.is_empty())
            };
            if !targets.iter().any(is_cycle) {
                return targets;
            }
        }
    }

    fn targets(&mut self, scope: Id) -> Vec<Id> {
        let target = self.pick(self.chart.descendants(scope).collect::<Vec<_>>());
        let mut targets = self.spread(target);
        self.rng.shuffle(&mut targets);
        targets
    }

    /// The state, or for a parallel one perhaps states in several of its regions.
    fn spread(&mut self, id: Id) -> Vec<Id> {
        if self.chart[id].kind != Kind::Parallel || self.roll(40) {
            return vec![id];
        }
        let mut regions: Vec<_> = self.chart.substates(id).collect();
        self.rng.shuffle(&mut regions);
        regions.truncate(self.rng.usize(2..=3));
        let within = |region| {
            let target = self.pick(self.family(region));
            self.spread(target)
        };
        regions.into_iter().flat_map(within).collect()
    }

    fn family(&self, id: Id) -> Vec<Id> {
        self.chart.descendants(id).chain([id]).collect()
    }

    fn is_final(&mut self, id: Id) -> bool {
        let is_region =
            self.chart[id].parent.is_some_and(|up| self.chart[up].kind == Kind::Parallel);
        let is_rare = self.chart[id].kind != Kind::Leaf || self.chart[id].parent == Some(ROOT);
        !is_region && self.roll(self.style.finals / if is_rare { 4 } else { 1 })
    }

    fn hooks(&mut self, id: Id) -> Hooks {
        let (ticks, pauses) = (self.roll(self.style.polling), self.style.stack > 0);
        let mut hook = |name, wanted| if wanted { self.actions(id, name) } else { Vec::new() };
        Hooks {
            enter: hook("enter", true),
            tick: hook("tick", ticks),
            exit: hook("exit", true),
            pause: hook("pause", pauses),
            resume: hook("resume", pauses),
        }
    }

    fn actions(&mut self, id: Id, verb: &str) -> Vec<Action> {
        let mut actions = Vec::new();
        if self.roll(self.style.hooks) {
            actions.push(Action::Command(self.text(verb, id)));
        }
        let rate = self.style.raises * if verb == "tick" { 4 } else { 1 };
        while self.roll(rate) {
            actions.push(Action::Raise(self.pick(SIGNALS).into()));
        }
        self.rng.shuffle(&mut actions);
        actions
    }

    fn transition_count(&mut self, id: Id) -> usize {
        let State { is_final, parent, kind, .. } = self.chart[id];
        match (parent, kind) {
            (None, _) => self.pick([0, 0, 1, 2]),
            _ if is_final => self.pick([0, 0, 0, 1]),
            (Some(ROOT), Kind::Leaf) => self.pick([0, 1, 2, 2, 3, 3, 3, 4, 4, 4]),
            _ => self.rng.usize(0..=3),
        }
    }

    fn transition(&mut self, id: Id) -> Transition {
        let trigger = self.trigger(id);
        let is_guarded = matches!(trigger, Trigger::When) || self.roll(self.style.guards);
        Transition {
            trigger,
            guard: is_guarded.then(|| self.condition(id, 2)),
            effect: self.effect(id),
            reset: self.reset(),
            action: self.actions(id, "action"),
            priority: if self.roll(15) { self.rng.i32(-1..=2) } else { 0 },
        }
    }

    fn trigger(&mut self, id: Id) -> Trigger {
        if id != ROOT && self.chart[id].kind != Kind::Leaf && self.roll(self.style.finals) {
            Trigger::Done
        } else if self.roll(self.style.delays) {
            let ticks = if self.roll(4) { self.rng.u64(60..300) } else { self.rng.u64(..7) };
            if self.roll(65) { Trigger::After(ticks) } else { Trigger::Every(ticks) }
        } else if self.roll(self.style.polling) {
            if self.roll(50) { Trigger::When } else { Trigger::Becomes(self.condition(id, 1)) }
        } else {
            Trigger::On(self.pick(SIGNALS).into())
        }
    }

    fn effect(&mut self, id: Id) -> Effect {
        if self.roll(self.style.stack) {
            let target = self.pick(self.chart[ROOT].children.clone());
            if self.roll(55) { Effect::Push(target) } else { Effect::Pop }
        } else if self.roll(12) {
            Effect::Stay
        } else if self.chart[id].kind == Kind::Compound && self.roll(25) {
            Effect::Internal(self.targets(id))
        } else {
            let scope = self.nearby_scope(id);
            Effect::To(self.targets(scope))
        }
    }

    fn nearby_scope(&mut self, id: Id) -> Id {
        let ancestors: Vec<_> = self.chart.lineage(id).skip(1).collect();
        ancestors.into_iter().find(|_| self.roll(60)).unwrap_or(ROOT)
    }

    fn reset(&mut self) -> Option<Id> {
        let has_children = |&id: &Id| !self.chart[id].children.is_empty();
        let parents: Vec<_> = self.chart.descendants(ROOT).filter(has_children).collect();
        self.rng.choice(parents).filter(|_| self.roll(self.style.history / 4))
    }

    fn condition(&mut self, id: Id, depth: u8) -> Condition {
        let flag = self.pick(FLAGS);
        match self.rng.u8(..if depth == 0 { 7 } else { 11 }) {
            0..4 => Condition::Predicate(self.text(flag, id)),
            4 => Condition::Command(self.text(flag, id)),
            5 => Condition::In(self.real_state()),
            6 => Condition::Chance(self.pick([0.0, 0.25, 0.5, 0.75, 1.0])),
            7..9 => Condition::Not(Box::new(self.condition(id, depth - 1))),
            9 => Condition::All(self.conditions(id, depth - 1)),
            _ => Condition::Any(self.conditions(id, depth - 1)),
        }
    }

    fn conditions(&mut self, id: Id, depth: u8) -> Vec<Condition> {
        (0..self.rng.usize(1..=3)).map(|_| self.condition(id, depth)).collect()
    }

    fn real_state(&mut self) -> Id {
        let states = self.chart.descendants(ROOT).filter(|&id| !self.chart.is_history(id));
        self.pick(states.collect::<Vec<_>>())
    }

    /// A text that stands nowhere else, so that a trace tells which hook ran.
    fn text(&mut self, word: &str, id: Id) -> String {
        self.texts += 1;
        format!("{word}/{}/{}", self.chart[id].name, self.texts)
    }

    fn roll(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: impl AsRef<[T]>) -> T {
        *self.rng.choice(choices.as_ref()).expect("there is a choice")
    }
}
