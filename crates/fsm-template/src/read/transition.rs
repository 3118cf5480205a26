//! Reading transitions and their triggers.

use std::cmp::Reverse;

use fsm_core::{ChildEvent, NodeKind, Progress, StateId, TransitionId};
use fsm_value::sort::Arrange;
use fsm_value::{Compound, Data, Detail, Diagnostic, Field, Rule, Span, Value};

use super::condition::OPERATORS;
use super::reader::{Reader, Site};
use super::values::as_whole;
use crate::ast::{Condition, Effect, HookBody, HookKind, Transition, Trigger};
use crate::keys::{TRANSITION_KEYS, TRIGGER_KEYS};

/// A trigger, and the condition that a Bookshelf `wait` puts on it.
type Triggered = (Trigger, Option<Condition>);

impl<'a> Reader<'a> {
    pub(super) fn transitions(&mut self, source: StateId, list: &'a Value) {
        let Some(items) = self.list(list, "`transitions`") else { return self.mark_broken(source) };
        let mut ids = Vec::with_capacity(items.len());
        for item in items {
            if let Some(fields) = self.compound(item, "a transition") {
                let first = self.template.transitions.len();
                self.transition(source, fields, &item.span);
                ids.extend((first..self.template.transitions.len()).map(TransitionId::new));
            } else {
                self.mark_broken(source);
            }
        }
        ids.arrange_by_key(|&id| Reverse(self.template.transition(id).priority));
        self.state_mut(source).transitions = ids;
    }

    fn transition(&mut self, source: StateId, fields: &'a Compound, span: &Span) {
        let choose = fields.field("choose");
        self.check_keys(fields, "a transition", &[TRANSITION_KEYS, self.dialect.transition_keys]);
        let (trigger, wait) = self.trigger(source, fields, span).unwrap_or((Trigger::Broken, None));
        let signal = if let Trigger::Signal(signal) = trigger { Some(signal) } else { None };
        if let Some((signal, ident)) = signal.zip(self.ident(fields)) {
            self.template.signals[signal.index()].ident = Some(ident);
        }
        let site = Site { state: source, signal };
        signal.inspect(|&signal| self.require_unseen_fields(source, signal));
        // What a broken trigger would have let it see is not known.
        let written_if = fields.get("if").filter(|_| !matches!(trigger, Trigger::Broken));
        let mut guards = Vec::from_iter(wait);
        guards.extend(written_if.map(|it| self.holds(it, site)));
        guards.extend(fields.get("when").map(|it| self.condition(it, site)));
        let guard = if guards.len() > 1 { Some(Condition::All(guards)) } else { guards.pop() };
        let written = TRIGGER_KEYS.iter().chain(&["if", "when"]).find_map(|key| fields.get(key));
        let (effect, target_span) = match choose {
            Some(field) => (Effect::Broken, field.key_span.clone()),
            None => self.effect(source, fields, span),
        };
        if let Some(among) = fields.field("among").filter(|_| effect != Effect::Broken) {
            self.bad_structure::<()>(&among.key_span, "`among` needs `choose`", "remove it");
        }
        let mut transition = Transition {
            source,
            name: fields.get("name").and_then(Value::as_name).map(str::to_owned),
            trigger,
            guard,
            effect,
            reset: fields
                .get("reset")
                .and_then(|name| self.state(name, "`reset`", Rule::UnknownTarget)),
            action: self.actions(fields, "action", site),
            handover: None,
            priority: fields.get("priority").map_or(0, |value| self.priority(source, value)),
            trigger_span: written.map_or(span, |value| &value.span).clone(),
            target_span,
            alternative: None,
        };
        transition.handover = self.handover(fields, &transition, site);
        match choose.and_then(|field| self.alternatives(&transition, field, fields, site)) {
            Some(alternatives) => self.template.transitions.extend(alternatives),
            None => self.template.transitions.push(transition),
        }
    }

    fn priority(&mut self, source: StateId, value: &Value) -> i64 {
        as_whole(value).unwrap_or_else(|| {
            self.expected::<()>(value, "`priority`", "a whole number");
            self.mark_broken(source);
            0
        })
    }

    fn trigger(&mut self, source: StateId, fields: &'a Compound, span: &Span) -> Option<Triggered> {
        let label = fields.get("name").map(|name| self.name(name, "a transition's `name`"));
        let mut triggers = fields.iter().filter(|field| TRIGGER_KEYS.contains(&field.key.as_str()));
        let site = Site { state: source, signal: None };
        let Field { key, value, .. } = match (triggers.next(), triggers.next()) {
            (Some(only), None) => only,
            (None, _) if fields.get("when").or(fields.get("if")).is_some() => {
                return Some((Trigger::Tick, None));
            }
            (None, _) => {
                let help = "add `on`, `after`, `every`, `if`, `when`, `becomes` or `condition`";
                let problem = invalid_condition(span, "this transition has no trigger", help)
                    .with_detail(Detail::NoTrigger);
                return self.missing(fields, &[TRIGGER_KEYS, &["when"]].concat(), problem);
            }
            (Some(first), Some(second)) => {
                let message = format!("`{}` and `{}` are two triggers", first.key, second.key);
                let help = "use two transitions; only `if` and `when` can guard another trigger";
                let problem = invalid_condition(&second.key_span, message, help);
                return self.fail(problem.with_detail(Detail::TwoTriggers));
            }
        };
        let trigger = match (key.as_str(), value.as_name()) {
            ("on", _) => self.name(value, "`on`").map(|name| self.manual(name, value))?,
            ("after", _) => Trigger::After(self.delay(value, site)?),
            ("every", _) => Trigger::Every(self.delay(value, site)?),
            ("becomes", _) => Trigger::Becomes(self.condition(value, site)),
            (_, Some("manual")) => match label.zip(fields.get("name")) {
                Some((label, name)) => self.manual(label?, name),
                None => return self.unnamed(fields, value),
            },
            (_, Some("always")) => Trigger::Always,
            (_, Some("done")) => self.done(source, value)?,
            (_, Some(word @ ("success" | "failure"))) => self.outcome(source, word, value)?,
            (_, Some(word))
                if let Some(&event) = ChildEvent::ALL.iter().find(|it| it.word() == word) =>
            {
                self.child_event(source, event, value)
            }
            _ => return self.bookshelf_condition(value, site),
        };
        Some((trigger, None))
    }

    fn manual(&mut self, name: &str, value: &Value) -> Trigger {
        Trigger::Signal(self.signal(name, &value.span))
    }

    fn unnamed<T>(&mut self, fields: &Compound, condition: &Value) -> Option<T> {
        let message = "this manual transition has no name, so no signal can trigger it";
        let problem = Diagnostic::new(Rule::UnnamedSignal, &condition.span, message);
        self.missing(fields, &["name"], problem.with_help("add `name: …` with the signal's name"))
    }

    fn done(&mut self, source: StateId, condition: &Value) -> Option<Trigger> {
        if self.template.kind(source) != NodeKind::Leaf || self.template.state(source).is_broken {
            return Some(Trigger::Done);
        }
        let message =
            format!("`{}` has no children, so it is never done", self.template.name(source));
        self.bad_structure(&condition.span, message, "list `done` on the parent of a final state")
    }

    fn outcome(&mut self, source: StateId, word: &str, condition: &Value) -> Option<Trigger> {
        if self.template.state(source).behavior.is_some() {
            return Some(Trigger::Outcome(Progress::from(word == "success")));
        }
        let message = format!("`{word}` is that of a `behavior`, but there is none here");
        let problem = Diagnostic::new(Rule::InvalidStructure, &condition.span, message);
        let problem = problem.with_help("list this transition on the state that has it");
        self.missing(self.bodies[source.index()], &["behavior"], problem)
    }

    fn bookshelf_condition(&mut self, value: &'a Value, site: Site) -> Option<Triggered> {
        const TYPES: &str = "`type` is `predicate`, `command` or `delay`";
        let Some(fields) = value.as_compound() else {
            let message = "`condition` must be `manual`, `always`, `done`, `success`, `failure`, `child_ended`, `children_ended` or `{ type: …, wait: … }`";
            let nearest = value.as_name().and_then(|word| {
                let words = ["manual", "always", "done", "success", "failure"];
                self.suggester
                    .nearest(word, words.into_iter().chain(ChildEvent::ALL.map(ChildEvent::word)))
            });
            let problem = Diagnostic::new(Rule::InvalidCondition, &value.span, message);
            let problem = problem.with_help("to wait for a predicate, write `when` instead");
            return self.fail(problem.with_suggestion(nearest));
        };
        if fields.iter().any(|field| OPERATORS.contains(&field.key.as_str())) && fields.len() == 1 {
            let message = "`condition` takes `{ type: …, wait: … }`";
            return self.bad_condition(
                &value.span,
                message,
                "write `when` in place of `condition`",
            );
        }
        self.check_keys(fields, "a condition", &[&["type", "wait"]]);
        let Some(kind) = fields.get("type") else {
            let problem = invalid_condition(&value.span, "this condition has no `type`", TYPES);
            return self.missing(fields, &["type"], problem);
        };
        let hook_kind = match kind.as_name() {
            Some("predicate") => HookKind::Predicate,
            Some("command") => HookKind::Command,
            Some("delay") => HookKind::Delay,
            _ => return self.bad_condition(&kind.span, "this is no type of condition", TYPES),
        };
        let Some(wait) = fields.get("wait") else {
            let help = "add `wait: …` with the predicate, the command or the number of ticks";
            let problem = invalid_condition(&value.span, "this condition has no `wait`", help);
            return self.missing(fields, &["wait"], problem);
        };
        Some(match hook_kind {
            HookKind::Delay if wait.as_str().is_some() => {
                let problem =
                    Diagnostic::mismatch(Rule::InvalidCondition, wait, "a delay", "a number");
                return self.fail(
                    problem.with_help("for an expression, write `after` in place of `condition`"),
                );
            }
            HookKind::Delay => (Trigger::After(self.delay(wait, site)?), None),
            HookKind::Predicate if is_inline_predicate(wait) => {
                let hook = self.hook(hook_kind, HookBody::Text(wait.to_string()), &wait.span, site);
                (Trigger::Tick, Some(Condition::Hook(hook)))
            }
            _ => (Trigger::Tick, Some(self.test(wait, hook_kind, site))),
        })
    }

    pub(super) fn bad_condition<T>(
        &mut self,
        span: &Span,
        message: impl Into<String>,
        help: &str,
    ) -> Option<T> {
        self.fail(invalid_condition(span, message, help))
    }
}

fn invalid_condition(span: &Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::new(Rule::InvalidCondition, span, message).with_help(help)
}

/// The game takes a predicate, or a list of them, in place of an id.
fn is_inline_predicate(wait: &Value) -> bool {
    fn has_code(value: &Value) -> bool {
        matches!(value.data, Data::Code(_)) || value.children().any(has_code)
    }
    let parts = wait.one_or_many();
    !parts.is_empty() && parts.iter().all(|it| it.as_compound().is_some()) && !has_code(wait)
}
