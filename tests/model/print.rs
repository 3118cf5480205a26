//! A chart as SNBT.

use std::fmt;

use crate::chart::{
    Action, Chart, Condition, DAMAGE, Deferral, Effect, Expression, HURT, INPUT, Id, Kind, ROOT,
    SIGNALS, Transition, Trigger, Value, Variable,
};

const ALLOWED: &str = "[no-final-state, final-has-transitions, no-path-to-final, \
    unreachable-state, shadowed-transition, unused-hook, refiring-transition, \
    resets-sibling-region, unheard-signal, deadlock, dead-transition, signal-loop, flicker, \
    unkept-signal, integer-division, unused-binding]";

/// A key, and its value unless the key is left out.
type Field = (&'static str, Option<String>);

impl Chart {
    pub(crate) fn to_snbt(&self) -> String {
        let own = [("allow", Some(ALLOWED.into())), ("on_cancel", actions(&self.on_cancel))];
        let declarations = self.declarations().into_iter().filter(|_| self.has_numbers());
        compound(own.into_iter().chain(declarations).chain(self.contents(ROOT)))
    }

    fn declarations(&self) -> [Field; 3] {
        let parameters = self.parameters.iter().map(|&(name, it)| (name, Some(it.to_string())));
        let bare = SIGNALS.map(|name| (name, Some("{}".into())));
        let hurt = (HURT, Some(format!("{{ {DAMAGE}: int }}")));
        [
            ("params", Some(compound(parameters))),
            ("reads", Some(format!("[{INPUT}]"))),
            ("signals", Some(compound(bare.into_iter().chain([hurt])))),
        ]
    }

    fn state(&self, id: Id) -> String {
        let (state, hooks) = (&self[id], &self[id].hooks);
        let depth = if state.kind == Kind::DeepHistory { "deep" } else { "shallow" };
        let own = [
            ("name", Some(self.name(id))),
            ("parallel", flag(state.kind == Kind::Parallel)),
            ("history", self.is_history(id).then(|| depth.into())),
            ("final", flag(state.is_final)),
            ("on_enter", actions(&hooks.enter)),
            ("on_tick", actions(&hooks.tick)),
            ("on_exit", actions(&hooks.exit)),
            ("on_pause", actions(&hooks.pause)),
            ("on_resume", actions(&hooks.resume)),
        ];
        compound(own.into_iter().chain(self.contents(id)))
    }

    fn contents(&self, id: Id) -> [Field; 6] {
        let indent = "  ".repeat(self.lineage(id).count());
        let line = |text| format!("\n{indent}{text}");
        [
            ("vars", variables(&self[id].variables)),
            ("defer", one_or_list(&self[id].deferrals, deferral)),
            ("tags", list(&self[id].tags, ToString::to_string)),
            ("initial", self.names(&self[id].initial)),
            ("transitions", list(&self[id].transitions, |each| line(self.transition(each)))),
            ("states", list(&self[id].children, |&child| line(self.state(child)))),
        ]
    }

    fn transition(&self, transition: &Transition) -> String {
        let Transition { trigger, guard, effect, reset, action, priority } = transition;
        let (test, guard) = split_guard(guard.as_ref());
        compound([
            self.trigger(trigger),
            ("if", test.map(quoted)),
            ("when", guard.map(|guard| self.condition(guard))),
            self.effect(effect),
            ("internal", flag(matches!(effect, Effect::Internal(_) | Effect::Stay))),
            ("reset", reset.map(|id| self.name(id))),
            ("action", actions(action)),
            ("priority", (*priority != 0).then(|| priority.to_string())),
        ])
    }

    fn trigger(&self, trigger: &Trigger) -> Field {
        match trigger {
            Trigger::On(signal) => ("on", Some(signal.clone())),
            Trigger::Done => ("condition", Some("done".into())),
            Trigger::After(ticks) => ("after", Some(ticks.to_string())),
            Trigger::Every(ticks) => ("every", Some(ticks.to_string())),
            Trigger::Computed { ticks, repeats } => {
                (if *repeats { "every" } else { "after" }, Some(quoted(ticks)))
            }
            Trigger::Always => ("condition", Some("always".into())),
            Trigger::Becomes(condition) => ("becomes", Some(self.condition(condition))),
            Trigger::When => ("when", None),
        }
    }

    fn effect(&self, effect: &Effect) -> Field {
        match effect {
            Effect::To(targets) | Effect::Internal(targets) => ("to", self.names(targets)),
            Effect::Stay => ("to", None),
            Effect::Push(target) => ("push", Some(self.name(*target))),
            Effect::Pop => ("pop", flag(true)),
        }
    }

    fn condition(&self, condition: &Condition) -> String {
        let each = |conditions| list(conditions, |inner| self.condition(inner));
        compound([match condition {
            Condition::Predicate(id) => return format!("{id:?}"),
            Condition::Command(text) => ("command", Some(format!("{text:?}"))),
            Condition::Not(inner) => ("not", Some(self.condition(inner))),
            Condition::All(conditions) => ("all", each(conditions)),
            Condition::Any(conditions) => ("any", each(conditions)),
            Condition::In(id) => ("in", Some(self.name(*id))),
            Condition::If(test) => ("if", Some(quoted(test))),
            Condition::Tag(tag) => ("tag", Some(tag.to_string())),
            Condition::Chance(probability) => ("chance", Some(format!("{probability:?}"))),
        }])
    }

    fn names(&self, ids: &[Id]) -> Option<String> {
        one_or_list(ids, |&id| self.name(id))
    }

    fn name(&self, id: Id) -> String {
        self[id].name.clone()
    }
}

/// A guard as a transition's `if` and its `when`.
fn split_guard(guard: Option<&Condition>) -> (Option<&Expression>, Option<&Condition>) {
    match guard {
        Some(Condition::If(test)) => (Some(test), None),
        Some(Condition::All(all)) => match &all[..] {
            [Condition::If(test), rest] => (Some(test), Some(rest)),
            _ => (None, guard),
        },
        _ => (None, guard),
    }
}

fn variables(variables: &[Variable]) -> Option<String> {
    let print = |Variable { name, start, range }: &Variable| match range {
        Some((low, high)) => format!("{name}: {{ start: {start}, range: [{low}, {high}] }}"),
        None => format!("{name}: {start}"),
    };
    let all: Vec<_> = variables.iter().map(print).collect();
    (!all.is_empty()).then(|| format!("{{ {} }}", all.join(", ")))
}

fn deferral(&Deferral { signal, expiry, room }: &Deferral) -> String {
    if expiry.is_none() && room.is_none() {
        return signal.into();
    }
    compound([
        ("signal", Some(signal.into())),
        ("for", expiry.map(|it| it.to_string())),
        ("room", room.map(|it| it.to_string())),
    ])
}

fn quoted(expression: &Expression) -> String {
    format!("\"{expression}\"")
}

fn actions(actions: &[Action]) -> Option<String> {
    one_or_list(actions, |action| match action {
        Action::Command(text) => format!("{text:?}"),
        Action::Set { variable, operator, value } => {
            format!("{{ set: \"{variable} {operator}= {value}\" }}")
        }
        Action::Raise(signal) => format!("{{ raise: {signal} }}"),
    })
}

fn flag(is_set: bool) -> Option<String> {
    is_set.then(|| "true".into())
}

fn one_or_list<T>(items: &[T], print: impl Fn(&T) -> String) -> Option<String> {
    if let [only] = items { Some(print(only)) } else { list(items, print) }
}

fn list<T>(items: &[T], print: impl Fn(&T) -> String) -> Option<String> {
    let items: Vec<_> = items.iter().map(print).collect();
    (!items.is_empty()).then(|| format!("[{}]", items.join(", ").replace(" \n", "\n")))
}

fn compound(fields: impl IntoIterator<Item = Field>) -> String {
    let print = |(key, value): Field| Some(format!("{key}: {}", value?));
    format!("{{ {} }}", fields.into_iter().filter_map(print).collect::<Vec<_>>().join(", "))
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => write!(f, "{value}"),
            Self::Name(name) => f.write_str(name),
            Self::Prefix(operator, operand) => write!(f, "{operator}{operand}"),
            Self::Infix(operator, both) => write!(f, "({} {operator} {})", both[0], both[1]),
            Self::Call(function, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(ToString::to_string).collect();
                write!(f, "{function}({})", arguments.join(", "))
            }
        }
    }
}
