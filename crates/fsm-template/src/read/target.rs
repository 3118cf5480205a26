//! Resolving the names of states: `initial`, `to`, `push`, `reset` and `in`.

use fsm_core::{NodeKind, StateId};
use fsm_value::sort::Arrange;
use fsm_value::{Compound, Diagnostic, Rule, Span, Value};

use super::reader::Reader;
use crate::ast::Effect;

/// The most states among which a name is looked for without its prefix.
const MOST_SEARCHED: usize = 1000;

impl<'a> Reader<'a> {
    /// The state that `value` names. It is `None` once an error is reported, here or elsewhere.
    pub(super) fn state(&mut self, value: &'a Value, key: &str, rule: Rule) -> Option<StateId> {
        let name = self.name(value, key)?;
        if let Some(&state) = self.states_by_name.get(&*value.span.qualify(name)) {
            return state;
        }
        let all = || self.template.states[1..].iter().map(|state| state.name.text.as_str());
        let names = || {
            all().filter_map(|it| it.strip_prefix(value.span.prefix())).filter(|it| !it.is_empty())
        };
        let is_in_part =
            |it: &&str| it.strip_suffix(name).is_some_and(|prefix| prefix.ends_with('.'));
        let nearest = self
            .suggester
            .nearest(name, names())
            .or_else(|| names().take(MOST_SEARCHED).find(is_in_part));
        // A name of one letter is near every other.
        if !self.has_unread_names || nearest.is_some() && name.chars().count() > 1 {
            let mut problem =
                Diagnostic::new(rule, &value.span, format!("no state is named `{name}`"));
            if !value.span.prefix().is_empty() {
                problem = Diagnostic::new(rule, &value.span, format!("this part has no state named `{name}`"))
                    .with_help("any other state has to be an argument: write `\"$(name)\"` for a name in `params`, and give the state in `with`");
            }
            self.diagnostics.push(problem.with_suggestion(nearest));
        }
        None
    }

    /// The states that a name or a list of names gives, in document order.
    fn states(&mut self, value: &'a Value, key: &str, rule: Rule) -> Option<Vec<StateId>> {
        let names = value.one_or_many();
        let mut states: Vec<_> =
            names.iter().filter_map(|name| self.state(name, key, rule)).collect();
        states.arrange();
        (states.len() == names.len()).then_some(states)
    }

    fn require_different_regions(&mut self, states: &[StateId], span: &Span) -> Option<()> {
        let template = &self.template;
        let whole = |state| match template.kind(state) {
            NodeKind::History => template.parent(state),
            _ => state,
        };
        let mut by_extent = states.to_vec();
        by_extent.arrange_by_key(|&state| whole(state));
        let clash = by_extent.windows(2).find(|pair| {
            let (first, second) = (whole(pair[0]), whole(pair[1]));
            let common = template.common_ancestor(first, second);
            common == first || template.kind(common) != NodeKind::Parallel
        });
        let Some(pair) = clash else { return Some(()) };
        let (first, second) = (template.name(pair[0]), template.name(pair[1]));
        let message = format!("`{first}` and `{second}` are not in different regions");
        self.bad_structure(
            span,
            message,
            "name at most one state in each region of a parallel state",
        )
    }

    pub(super) fn bad_structure<T>(
        &mut self,
        span: &Span,
        message: impl Into<String>,
        help: &str,
    ) -> Option<T> {
        self.fail(Diagnostic::new(Rule::InvalidStructure, span, message).with_help(help))
    }

    pub(super) fn initial(&mut self, id: StateId, fields: &'a Compound) {
        let written = fields.get("initial").filter(|value| value.as_list() != Some(&[]));
        let initial = match written {
            Some(value) => self.initial_targets(id, value),
            None if self.template.kind(id) == NodeKind::Compound => {
                self.missing_initial(id, fields)
            }
            None => return,
        };
        match initial {
            Some(targets) => self.state_mut(id).initial = targets,
            None => self.state_mut(id).has_broken_initial = true,
        }
    }

    fn missing_initial<T>(&mut self, id: StateId, fields: &Compound) -> Option<T> {
        let state = self.template.state(id);
        let message = match id {
            StateId::ROOT => "the template has no `initial` state".to_owned(),
            _ => format!("`{}` has children but no `initial`", state.name.text),
        };
        let first = state.children.first().map_or("…", |&child| self.template.name(child));
        let or_parallel = if id == StateId::ROOT { "" } else { ", or `parallel: true`" };
        let problem = Diagnostic::new(Rule::MissingInitial, &state.name.span, message);
        let problem = problem.with_help(format!("add `initial: {first:?}`{or_parallel}"));
        self.missing(fields, &["initial", "parallel"], problem)
    }

    fn initial_targets(&mut self, id: StateId, value: &'a Value) -> Option<Vec<StateId>> {
        if self.template.state(id).is_broken && self.template.kind(id) == NodeKind::Leaf {
            return None;
        }
        let targets = self.states(value, "`initial`", Rule::UnknownInitial)?;
        let template = &self.template;
        let outer = if template.kind(id) == NodeKind::History { template.parent(id) } else { id };
        if let Some(&outsider) = targets.iter().find(|&&target| !template.is_inside(target, outer))
        {
            let (outsider, outer) = (template.name(outsider), template.name(outer));
            let message = format!("`{outsider}` is not inside `{outer}`");
            let problem = Diagnostic::new(Rule::UnknownInitial, &value.span, message);
            return self
                .fail(problem.with_help(format!("name one of the descendants of `{outer}`")));
        }
        self.require_different_regions(&targets, &value.span)?;
        Some(targets)
    }

    /// What a transition does, and where that is written.
    pub(super) fn effect(
        &mut self,
        source: StateId,
        fields: &'a Compound,
        span: &Span,
    ) -> (Effect, Span) {
        let written = ["to", "push", "pop", "internal"].into_iter().find_map(|key| fields.get(key));
        let span = written.map_or(span, |value| &value.span);
        (self.checked_effect(source, fields, span).unwrap_or(Effect::Broken), span.clone())
    }

    fn checked_effect(
        &mut self,
        source: StateId,
        fields: &'a Compound,
        span: &Span,
    ) -> Option<Effect> {
        let to = fields.get("to").filter(|value| value.as_list() != Some(&[]));
        let to = to.map(|value| self.states(value, "`to`", Rule::UnknownTarget));
        let push = fields.get("push").map(|value| self.state(value, "`push`", Rule::UnknownTarget));
        let (pop, internal) = (self.flag(fields, "pop"), self.flag(fields, "internal"));
        match (to, push, pop?, internal?) {
            (Some(targets), None, false, internal) => self.go(source, targets?, internal, span),
            (None, Some(target), false, false) => self.push(target?, span),
            (None, None, true, false) => Some(Effect::Pop),
            (None, None, false, true) => Some(Effect::Stay),
            (None, None, false, false) => {
                let problem =
                    Diagnostic::new(Rule::MissingTarget, span, "this transition has no target");
                let problem = problem.with_help("add `to: …`, or `internal: true` to stay");
                self.missing(fields, &["to", "push", "pop", "internal", "choose"], problem)
            }
            (None, Some(_), false, true) | (None, None, true, true) => {
                self.bad_structure(span, "`push` and `pop` cannot be internal", "remove `internal`")
            }
            _ => self.bad_structure(
                span,
                "a transition has only one of `to`, `push` and `pop`",
                "keep one",
            ),
        }
    }

    fn push(&mut self, target: StateId, span: &Span) -> Option<Effect> {
        if self.template.parent(target) == StateId::ROOT {
            return Some(Effect::Push(target));
        }
        let message = format!("`{}` is nested, so it cannot be pushed", self.template.name(target));
        self.bad_structure(span, message, "`push` names a top-level state")
    }

    fn go(
        &mut self,
        source: StateId,
        targets: Vec<StateId>,
        internal: bool,
        span: &Span,
    ) -> Option<Effect> {
        self.require_different_regions(&targets, span)?;
        let template = &self.template;
        let can_be_domain = |&state: &StateId| {
            let extremes = [targets.first(), targets.last()];
            template.kind(state) == NodeKind::Compound
                && extremes.into_iter().flatten().all(|&target| template.is_inside(target, state))
        };
        if !internal {
            let domain = template.tree().path(source).skip(1).find(can_be_domain);
            return Some(Effect::Go { domain: domain.unwrap_or(StateId::ROOT), targets });
        }
        if can_be_domain(&source) {
            return Some(Effect::Go { domain: source, targets });
        }
        let name = template.name(source);
        let message = match template.kind(source) {
            NodeKind::Parallel => format!("`{name}` is parallel, so its `to` cannot be internal"),
            _ => format!("an internal transition can only go to a descendant of `{name}`"),
        };
        self.bad_structure(span, message, "remove `internal`, or remove `to` to stay")
    }
}
