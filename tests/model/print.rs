//! A chart as SNBT.

use crate::chart::{Action, Chart, Condition, Effect, Id, Kind, ROOT, Transition, Trigger};

const ALLOWED: &str = "[no-final-state, final-has-transitions, no-path-to-final, \
    unreachable-state, shadowed-transition, unused-hook, refiring-transition, \
    resets-sibling-region, unheard-signal, deadlock, dead-transition, signal-loop, flicker]";

/// A key, and its value unless the key is left out.
type Field = (&'static str, Option<String>);

impl Chart {
    pub(crate) fn to_snbt(&self) -> String {
        let own = [("allow", Some(ALLOWED.into())), ("on_cancel", actions(&self.on_cancel))];
        compound(own.into_iter().chain(self.contents(ROOT)))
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

    fn contents(&self, id: Id) -> [Field; 3] {
        let indent = "  ".repeat(self.lineage(id).count());
        let line = |text| format!("\n{indent}{text}");
        [
            ("initial", self.names(&self[id].initial)),
            ("transitions", list(&self[id].transitions, |each| line(self.transition(each)))),
            ("states", list(&self[id].children, |&child| line(self.state(child)))),
        ]
    }

    fn transition(&self, transition: &Transition) -> String {
        let Transition { trigger, guard, effect, reset, action, priority } = transition;
        compound([
            self.trigger(trigger),
            ("when", guard.as_ref().map(|guard| self.condition(guard))),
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

fn actions(actions: &[Action]) -> Option<String> {
    one_or_list(actions, |action| match action {
        Action::Command(text) => format!("{text:?}"),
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
