//! Random charts with variables, expressions, `always`, `defer` and tags, made by adding those to the plain ones.

use std::mem::{discriminant, take};

use fastrand::Rng;

use crate::chart::{
    Action, Chart, Condition, DAMAGE, Deferral, Effect, Expression, HURT, Hooks, INPUT, Id, ROOT,
    SIGNALS, TAGS, Transition, Trigger, Value, Variable,
};
use crate::generate;

/// Each value stands for its type.
const BOOL: Value = Value::Bool(false);
const INT: Value = Value::Int(0);
const FLOAT: Value = Value::Float(0.0);

/// Every template has these variables, so that a script can set them.
const SHARED: [(&str, Value); 3] = [("armed", BOOL), ("count", INT), ("level", FLOAT)];

pub(crate) fn chart(seed: u64) -> Chart {
    let mut rng = Rng::with_seed(seed.rotate_left(32) ^ 1);
    let style = Style::new(&mut rng);
    let mut chart = generate::chart(seed);
    let mut generator =
        Generator { rng, style, variables: Vec::new(), others: Vec::new(), tags: Vec::new() };
    chart.parameters = vec![("limit", generator.value(INT)), ("ratio", generator.value(FLOAT))];
    let states: Vec<_> = (0..chart.states.len()).filter(|&id| !chart.is_history(id)).collect();
    for &id in &states {
        generator.declare(&mut chart, id);
    }
    for id in states {
        generator.furnish(&mut chart, id);
    }
    chart
}

/// How often one chart uses each feature, in percent.
struct Style {
    locals: u8,
    sets: u8,
    /// A guard that is replaced asks nothing of the host, so that its state can sleep.
    replaced_guards: u8,
    added_guards: u8,
    watches: u8,
    delays: u8,
    always: u8,
    deferrals: u8,
    tags: u8,
    inputs: u8,
    draws: u8,
}

impl Style {
    fn new(rng: &mut Rng) -> Self {
        let mut rate = |rates: [u8; 4]| rates[rng.usize(..4)];
        Self {
            locals: rate([0, 20, 50, 80]),
            sets: rate([5, 20, 40, 60]),
            replaced_guards: rate([0, 50, 100, 100]),
            added_guards: rate([0, 15, 30, 50]),
            watches: rate([0, 10, 25, 40]),
            delays: rate([0, 30, 60, 100]),
            always: rate([0, 0, 8, 20]),
            deferrals: rate([0, 8, 20, 40]),
            tags: rate([0, 0, 20, 40]),
            inputs: rate([0, 0, 15, 40]),
            draws: rate([0, 0, 30, 100]),
        }
    }
}

struct Generator {
    rng: Rng,
    style: Style,
    /// What the next expression can see, with the types.
    variables: Vec<(String, Value)>,
    others: Vec<(&'static str, Value)>,
    tags: Vec<&'static str>,
}

impl Generator {
    fn declare(&mut self, chart: &mut Chart, id: Id) {
        let state = &mut chart.states[id];
        for (name, ty) in SHARED {
            if id == ROOT {
                state.variables.push(self.variable(name.into(), ty));
            } else if self.roll(self.style.locals / 2) {
                state.variables.push(self.variable(format!("{name}{id}"), ty));
            }
        }
        for signal in SIGNALS.into_iter().chain([HURT]) {
            if self.roll(self.style.deferrals / if id == ROOT { 2 } else { 1 }) {
                let expiry = self.pick([None, None, None, Some(1), Some(2), Some(5), Some(260)]);
                let room = self.pick([None, Some(1), Some(2), Some(4)]);
                state.deferrals.push(Deferral { signal, expiry, room });
            }
        }
        state.tags.extend(TAGS.into_iter().filter(|_| id != ROOT && self.roll(self.style.tags)));
        self.tags.extend(&state.tags);
    }

    fn variable(&mut self, name: String, ty: Value) -> Variable {
        let start = self.value(ty);
        let range = match start {
            Value::Int(it) => Some((
                Value::Int(it - self.rng.i64(0..4)),
                Value::Int(it + self.pick([1, 3, 9, 300])),
            )),
            Value::Float(it) => Some((Value::Float(it - 1.0), Value::Float(it + 2.5))),
            Value::Bool(_) => None,
        };
        Variable { name, start, range: range.filter(|_| self.roll(65)) }
    }

    fn value(&mut self, ty: Value) -> Value {
        match ty {
            Value::Bool(_) => Value::Bool(self.rng.bool()),
            Value::Int(_) => Value::Int(self.rng.i64(-1..7)),
            Value::Float(_) => Value::Float(self.pick([-1.5, 0.0, 0.25, 0.5, 1.0, 2.5])),
        }
    }

    fn furnish(&mut self, chart: &mut Chart, id: Id) {
        let visible = chart.lineage(id).flat_map(|id| &chart[id].variables);
        self.variables = visible.map(|it| (it.name.clone(), it.start)).collect();
        self.others = [&chart.parameters[..], &[("ticks", INT)]].concat();
        let state = &mut chart.states[id];
        if id != ROOT {
            let Hooks { enter, tick, exit, pause, resume } = &mut state.hooks;
            for hook in [enter, exit, pause, resume] {
                self.add_sets(hook);
            }
            if self.roll(20) {
                self.add_sets(tick);
            }
        }
        for transition in &mut state.transitions {
            self.rewrite(transition);
        }
    }

    fn rewrite(&mut self, transition: &mut Transition) {
        match transition.trigger {
            Trigger::Done => {}
            _ if self.roll(self.style.always) => return self.make_immediate(transition),
            _ if self.roll(self.style.watches) => self.make_watchful(transition),
            Trigger::After(_) | Trigger::Every(_) if self.roll(self.style.delays) => {
                let repeats = matches!(transition.trigger, Trigger::Every(_));
                transition.trigger = Trigger::Computed { ticks: self.int(1), repeats };
            }
            Trigger::On(_) if self.roll(25) => transition.trigger = Trigger::On(HURT.into()),
            _ => {}
        }
        let seen = self.others.len();
        if matches!(&transition.trigger, Trigger::On(signal) if signal == HURT) {
            self.others.extend([(DAMAGE, INT); 3]);
        }
        transition.guard = match transition.guard.take() {
            Some(_) if self.roll(self.style.replaced_guards) => Some(self.condition()),
            guard if !self.roll(self.style.added_guards) => guard,
            None => Some(self.condition()),
            Some(guard) if self.roll(70) => Some(Condition::All(vec![self.condition(), guard])),
            Some(guard) => Some(Condition::Any(vec![guard, self.condition()])),
        };
        self.add_sets(&mut transition.action);
        self.others.truncate(seen);
    }

    /// Most use up what enables them, or nearly every chart would run into the limit on steps.
    fn make_immediate(&mut self, transition: &mut Transition) {
        transition.trigger = Trigger::Always;
        let mut guards = vec![self.condition()];
        guards.extend(take(&mut transition.guard).filter(|_| self.roll(40)));
        if matches!(transition.effect, Effect::Stay) || self.roll(75) {
            guards.insert(0, Condition::If(Expression::Name("armed".into())));
            let value = Expression::Literal(BOOL);
            transition.action.push(Action::Set { variable: "armed".into(), operator: "", value });
        }
        transition.guard = Some(Condition::All(guards));
    }

    fn make_watchful(&mut self, transition: &mut Transition) {
        let condition = self.condition();
        (transition.trigger, transition.guard) = if self.roll(65) {
            (Trigger::When, Some(condition))
        } else {
            (Trigger::Becomes(condition), None)
        };
    }

    fn add_sets(&mut self, actions: &mut Vec<Action>) {
        while self.roll(self.style.sets) {
            let (variable, ty) = self.variables[self.rng.usize(..self.variables.len())].clone();
            let operator = self.pick(["", "", "+", "+", "-", "*"]);
            let (operator, value) = match ty {
                Value::Bool(_) => ("", self.bool(1)),
                Value::Int(_) => (operator, self.int(2)),
                Value::Float(_) => (operator, self.number(2)),
            };
            actions.insert(
                self.rng.usize(..=actions.len()),
                Action::Set { variable, operator, value },
            );
        }
    }

    fn condition(&mut self) -> Condition {
        let condition = match self.rng.choice(&self.tags).copied() {
            Some(tag) if self.roll(30) => Condition::Tag(tag),
            _ => Condition::If(self.bool(2)),
        };
        if self.roll(15) { Condition::Not(Box::new(condition)) } else { condition }
    }

    fn bool(&mut self, depth: u8) -> Expression {
        let comparison = self.pick(["<", "<=", "==", "!=", ">=", ">"]);
        let ticks = Expression::Name("ticks".into());
        match self.rng.u8(..if depth == 0 { 9 } else { 13 }) {
            0 => self.leaf(BOOL),
            1 | 2 => infix(comparison, ticks, self.int(depth.min(1))),
            3 => infix(comparison, self.number(depth.min(1)), ticks),
            4..7 => infix(comparison, self.int(depth), self.int(0)),
            7 | 8 => infix(comparison, self.float(depth), self.number(0)),
            9 => Expression::Prefix("!", Box::new(self.bool(depth - 1))),
            _ => {
                let operator = self.pick(["&&", "&&", "||", "||", "==", "!="]);
                infix(operator, self.bool(depth - 1), self.bool(depth - 1))
            }
        }
    }

    fn number(&mut self, depth: u8) -> Expression {
        if self.roll(30) { self.int(depth) } else { self.float(depth) }
    }

    fn int(&mut self, depth: u8) -> Expression {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(INT) };
        match self.rng.u8(..14) {
            0..3 => infix(self.pick(["+", "-", "*"]), self.int(depth), self.int(depth)),
            3 => {
                let divisor = vec![self.int(depth), Expression::Literal(Value::Int(2))];
                infix(self.pick(["/", "%"]), self.int(depth), Expression::Call("max", divisor))
            }
            4 => {
                Expression::Call(self.pick(["min", "max"]), vec![self.int(depth), self.int(depth)])
            }
            5 => Expression::Call(self.pick(["floor", "round"]), vec![self.float(depth)]),
            6 => Expression::Call("abs", vec![self.int(depth)]),
            7 => Expression::Prefix("-", Box::new(self.int(depth))),
            8 | 9 if self.roll(self.style.draws) => {
                Expression::Call("random", vec![self.int(depth), self.int(depth)])
            }
            _ => self.leaf(INT),
        }
    }

    fn float(&mut self, depth: u8) -> Expression {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(FLOAT) };
        match self.rng.u8(..10) {
            0..2 => {
                infix(self.pick(["+", "-", "*", "/", "%"]), self.float(depth), self.number(depth))
            }
            2 => infix(self.pick(["+", "-", "*", "/", "%"]), self.int(depth), self.float(depth)),
            3 => Expression::Call(
                self.pick(["min", "max"]),
                vec![self.number(depth), self.float(depth)],
            ),
            4 => Expression::Call("abs", vec![self.float(depth)]),
            5 => Expression::Prefix("-", Box::new(self.float(depth))),
            _ => self.leaf(FLOAT),
        }
    }

    fn leaf(&mut self, ty: Value) -> Expression {
        if ty == FLOAT && self.roll(self.style.inputs) {
            return Expression::Name(INPUT.into());
        }
        let variables = self.variables.iter().map(|(name, it)| (name.as_str(), *it));
        let names = variables.chain(self.others.iter().copied());
        let names: Vec<_> = names.filter(|it| discriminant(&it.1) == discriminant(&ty)).collect();
        let name = names[self.rng.usize(..names.len())].0.into();
        if self.roll(65) { Expression::Name(name) } else { Expression::Literal(self.value(ty)) }
    }

    fn roll(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.rng.usize(..N)]
    }
}

fn infix(operator: &'static str, a: Expression, b: Expression) -> Expression {
    Expression::Infix(operator, Box::new([a, b]))
}
