//! Reading conditions and actions, and the hooks in them.

use fsm_core::{StateId, Type};
use fsm_value::{Compound, Data, Diagnostic, Field, Rule, Span, Value};

use super::reader::{Reader, Site};
use super::values::as_number;
use crate::ast::{Action, Actions, Condition, Hook, HookBody, HookId, HookKind};

pub(super) const OPERATORS: [&str; 8] =
    ["if", "command", "not", "all", "any", "in", "tag", "chance"];

const OPERATORS_HELP: &str =
    "use one of `if`, `command`, `not`, `all`, `any`, `in`, `tag` and `chance`";

impl<'a> Reader<'a> {
    pub(super) fn condition(&mut self, value: &'a Value, site: Site) -> Condition {
        let Some(fields) = value.as_compound() else {
            return self.test(value, HookKind::Predicate, site);
        };
        self.only_operator(fields.iter(), &value.span, site)
    }

    pub(super) fn only_operator(
        &mut self,
        mut fields: impl Iterator<Item = &'a Field>,
        span: &Span,
        site: Site,
    ) -> Condition {
        let condition = match (fields.next(), fields.next()) {
            (Some(field), None) => self.operator(field, site),
            (None, _) => self.bad_condition(span, "this condition is empty", OPERATORS_HELP),
            (_, Some(second)) => {
                let help = "combine several conditions with `{ all: […] }` or `{ any: […] }`";
                self.bad_condition(&second.key_span, "a condition has only one key", help)
            }
        };
        condition.unwrap_or(Condition::Broken)
    }

    fn operator(&mut self, field: &'a Field, site: Site) -> Option<Condition> {
        let Field { key, key_span, value } = field;
        match key.as_str() {
            "if" => Some(self.holds(value, site)),
            "tag" => self.tag(value),
            "command" => Some(self.test(value, HookKind::Command, site)),
            "not" => Some(Condition::Not(Box::new(self.condition(value, site)))),
            "all" => self.conditions(value, "`all`", site).map(Condition::All),
            "any" => self.conditions(value, "`any`", site).map(Condition::Any),
            "in" => self.state(value, "`in`", Rule::UnknownTarget).map(Condition::In),
            "chance" => self.chance(value),
            _ => {
                let message = format!("`{key}` is no kind of condition");
                let nearest = self.suggester.nearest(key, OPERATORS);
                let problem = Diagnostic::new(Rule::InvalidCondition, key_span, message);
                self.fail(problem.with_help(OPERATORS_HELP).with_suggestion(nearest))
            }
        }
    }

    /// The value of `if`.
    pub(super) fn holds(&mut self, value: &Value, site: Site) -> Condition {
        let formula = self.expression(value, Type::Bool, site);
        formula.map_or(Condition::Broken, |it| {
            Condition::Hook(self.add_formula(it, HookKind::Predicate, value, site))
        })
    }

    fn tag(&mut self, value: &'a Value) -> Option<Condition> {
        let tag = self.name(value, "`tag`")?;
        let states = self.template.tags.get(tag).cloned();
        if states.is_none() && !(self.scopes.has_unread_names && self.diagnostics.prevents_start())
        {
            let nearest =
                self.suggester.nearest(tag, self.template.tags.keys().map(String::as_str));
            let message = format!("no state has the tag `{tag}`");
            let problem = Diagnostic::new(Rule::UnknownName, &value.span, message);
            self.diagnostics
                .push(problem.with_help("add it to a state's `tags`").with_suggestion(nearest));
        }
        Some(Condition::Tag(tag.into(), states?))
    }

    fn conditions(&mut self, value: &'a Value, key: &str, site: Site) -> Option<Vec<Condition>> {
        let Some(items) = value.as_list() else {
            let problem =
                Diagnostic::mismatch(Rule::InvalidCondition, value, key, "a list of conditions");
            return self.fail(problem);
        };
        Some(items.iter().map(|item| self.condition(item, site)).collect())
    }

    fn chance(&mut self, value: &Value) -> Option<Condition> {
        let probability = as_number(value).filter(|p| (0.0..=1.0).contains(p));
        let (message, help) = ("`chance` must be a number from 0 to 1", "one in four is `0.25`");
        probability
            .map(Condition::Chance)
            .or_else(|| self.bad_condition(&value.span, message, help))
    }

    /// A predicate or a command as a condition.
    pub(super) fn test(&mut self, value: &Value, kind: HookKind, site: Site) -> Condition {
        if let Some(hook) = self.function(value, kind, site) {
            return Condition::Hook(hook);
        }
        let subject = if kind == HookKind::Command { "a command" } else { "a predicate" };
        let problem = Diagnostic::mismatch(Rule::InvalidCondition, value, subject, "a string");
        self.report(match value.as_list() {
            Some(_) => {
                problem.with_help("combine conditions with `{ all: […] }` or `{ any: […] }`")
            }
            None => problem,
        });
        Condition::Broken
    }

    pub(super) fn actions(&mut self, fields: &'a Compound, key: &str, site: Site) -> Actions {
        let Some(field) = fields.field(key) else { return Actions::default() };
        let mut list = Vec::new();
        self.action(&field.value, site, &mut list);
        Actions { list, span: field.key_span.clone() }
    }

    pub(super) fn action(&mut self, value: &'a Value, site: Site, list: &mut Vec<Action>) {
        if let Some(hook) = self.function(value, HookKind::Action, site) {
            list.push(Action::Run(hook));
        } else if let Some(items) = value.as_list() {
            for item in items {
                self.action(item, site, list);
            }
        } else if let Some((fields, signal)) = value.as_compound().zip(value.get("raise")) {
            self.check_keys(fields, "an action", &[&["raise"]]);
            list.extend(self.raise(signal));
        } else if let Some((fields, assignment)) = value.as_compound().zip(value.get("set")) {
            self.check_keys(fields, "an action", &[&["set"]]);
            list.extend(self.assignment(assignment, site).map(Action::Set));
        } else if let Some((fields, signal)) = value.as_compound().zip(value.get("emit_owner")) {
            self.check_keys(fields, "an action", &[&["emit_owner"]]);
            list.extend(self.emit_owner(signal, site));
        } else {
            self.expected::<()>(
                value,
                "an action",
                "a command, `{ raise: … }`, `{ set: … }`, `{ emit_owner: … }` or a list of actions",
            );
        }
    }

    fn raise(&mut self, value: &'a Value) -> Option<Action> {
        let name = self.name(value, "`raise`")?;
        let signal = self.signal(name, &value.span);
        if !self.template.payload(signal).is_empty() {
            let message = format!("`{name}` has a payload, which `raise` cannot give");
            let problem = Diagnostic::new(Rule::InvalidField, &value.span, message);
            // Only `fsm!` has keys of its own, and closures.
            return self.fail(problem.with_help(if self.dialect.template_keys.is_empty() {
                "`set` a variable to the value, and raise a signal that has no fields"
            } else {
                "raise it from a closure, with `cx.fsm.raise(…)`"
            }));
        }
        Some(Action::Raise(signal, value.span.clone()))
    }

    /// A hook, if the value is text or Rust.
    pub(super) fn function(&mut self, value: &Value, kind: HookKind, site: Site) -> Option<HookId> {
        let body = match &value.data {
            Data::String(text) => {
                self.refuse_expression(text, &value.span, kind, site.state);
                HookBody::Text(text.clone())
            }
            Data::Code(code) => HookBody::Code(code.id),
            _ => return None,
        };
        Some(self.hook(kind, body, &value.span, site))
    }

    /// `when: "hp == 0"` would go to the host as the name of a predicate, and never pass.
    fn refuse_expression(&mut self, text: &str, at: &Span, kind: HookKind, state: StateId) {
        let end = text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
        let (name, rest) = (&text[..end], text[end..].trim_start());
        let has_operator =
            ["=", "<", ">", "!=", "+=", "-=", "*="].iter().any(|it| rest.starts_with(it));
        if has_operator && self.meaning(state, name).is_some() {
            let (noun, key) =
                if kind == HookKind::Predicate { ("predicate", "if") } else { ("command", "set") };
            let message = format!("this is an expression about `{name}`, where a {noun} should be");
            let problem = Diagnostic::new(Rule::InvalidExpression, at, message);
            self.report(problem.with_help(format!("write `{{ {key}: {text:?} }}`")));
        }
    }

    pub(super) fn hook(&mut self, kind: HookKind, body: HookBody, at: &Span, site: Site) -> HookId {
        let Site { state, signal } = site;
        self.template.hooks.push(Hook {
            kind,
            body,
            span: at.clone(),
            state,
            signal,
            in_seconds: false,
            then: None,
        });
        HookId(self.template.hooks.len() - 1)
    }
}
