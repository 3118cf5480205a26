//! Reading the tree of states, and then what is written on each.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use fsm_core::{Node, NodeKind, StateId};
use fsm_value::{ATTRIBUTES_KEY, Compound, Diagnostic, Rule, Span, Value};

use super::reader::{Reader, Site};
use super::values::as_code;
use crate::ast::{Name, State};
use crate::keys::{STATE_KEYS, TEMPLATE_KEYS};
use crate::limits::MAX_STATES;

impl<'a> Reader<'a> {
    pub(super) fn declare_root(&mut self, fields: &'a Compound, span: &Span) {
        self.check_keys(fields, "a template", &[TEMPLATE_KEYS, self.dialect.template_keys]);
        let name = Name { span: span.clone(), ..Name::default() };
        self.add(State { name, ..State::default() }, NodeKind::Compound, StateId::ROOT);
        self.bodies.push(fields);
        if fields.get("states").is_none() {
            let problem = Diagnostic::new(Rule::InvalidField, span, "the template has no `states`");
            self.missing::<()>(
                fields,
                &["states"],
                problem.with_help("add `states: [{ name: … }]`"),
            );
            self.mark_unread(StateId::ROOT);
        }
        self.declare_constants_and_inputs(fields);
        self.declare_variables(StateId::ROOT, fields);
        self.declare_signals(fields);
        self.declare_states(StateId::ROOT, fields);
        for (tag, states) in std::mem::take(&mut self.tags) {
            self.template.tags.insert(tag, states.into());
        }
        self.template.allow =
            fields.get("allow").map(|list| self.allowed(list)).unwrap_or_default();
        self.template.tick_rate = fields.get("tick_rate").map(|rate| self.tick_rate(rate));
        let endless = self.flag(fields, "endless");
        self.template.endless = endless == Some(true);
        self.state_mut(StateId::ROOT).is_broken |= endless.is_none();
    }

    pub(super) fn declare_broken_root(&mut self, span: &Span) {
        let name = Name { span: span.clone(), ..Name::default() };
        let root = State { name, is_broken: true, ..State::default() };
        self.add(root, NodeKind::Compound, StateId::ROOT);
    }

    pub(super) fn allowed(&mut self, list: &'a Value) -> Vec<Rule> {
        let ids = self.list(list, "`allow`").unwrap_or_default();
        ids.iter().filter_map(|id| self.rule(id)).collect()
    }

    fn rule(&mut self, value: &'a Value) -> Option<Rule> {
        let id = value.as_name().or_else(|| self.expected(value, "a rule id", "in quotes"))?;
        let rule = Rule::from_id(id);
        if rule.is_none() {
            let nearest = self.suggester.nearest(id, Rule::ALL.iter().map(|rule| rule.id()));
            let message = format!("there is no rule `{id}` to allow");
            self.report(
                Diagnostic::new(Rule::UnknownKey, &value.span, message).with_suggestion(nearest),
            );
        }
        rule
    }

    fn add(&mut self, state: State, kind: NodeKind, parent: StateId) -> StateId {
        let id = StateId::new(self.template.states.len());
        self.template.states.push(state);
        self.scopes.by_state.push(BTreeMap::new());
        self.template.nodes.push(Node::new(kind, parent, StateId(id.0 + 1)));
        id
    }

    fn declare_states(&mut self, parent: StateId, fields: &'a Compound) {
        let Some(states) = fields.get("states") else { return };
        let Some(children) = self.list(states, "`states`") else { return self.mark_unread(parent) };
        if self.template.states.len() + children.len() > MAX_STATES + 1 {
            let message = format!("the template has more than {MAX_STATES} states");
            self.report(Diagnostic::new(Rule::TooLarge, &states.span, message));
            return self.mark_unread(StateId::ROOT);
        }
        for child in children {
            match self.compound(child, "a state") {
                Some(fields) => self.declare(parent, fields, &child.span),
                None => self.mark_unread(parent),
            }
        }
        self.template.nodes[parent.index()].end = StateId::new(self.template.states.len());
    }

    fn declare(&mut self, parent: StateId, fields: &'a Compound, span: &Span) {
        self.check_keys(fields, "a state", &[STATE_KEYS, self.dialect.state_keys]);
        let id = self.add(State::default(), NodeKind::Leaf, parent);
        self.bodies.push(fields);
        self.declare_name(id, fields, span);
        let is_final = self.flag(fields, "final").unwrap_or_else(|| {
            self.mark_broken(id);
            self.mark_broken(parent);
            false
        });
        self.state_mut(id).is_final = is_final;
        self.declare_variables(id, fields);
        self.declare_tags(id, fields);
        self.declare_states(id, fields);
        let kind = self.kind_of(id, fields);
        self.template.nodes[id.index()].kind = kind;
        match kind {
            NodeKind::History => self.state_mut(parent).histories.push(id),
            _ => self.state_mut(parent).children.push(id),
        }
    }

    fn declare_tags(&mut self, id: StateId, fields: &'a Compound) {
        for (tag, _) in self.name_list(fields, "tags") {
            let states = self.tags.entry(tag.into()).or_default();
            if states.last() != Some(&id) {
                states.push(id);
                self.state_mut(id).tags.push(tag.into());
            }
        }
    }

    fn declare_name(&mut self, id: StateId, fields: &'a Compound, span: &Span) {
        let Some(value) = fields.get("name") else {
            let problem = Diagnostic::new(Rule::InvalidField, span, "this state has no `name`");
            self.missing::<()>(fields, &["name"], problem.with_help("add `name: …`"));
            self.state_mut(id).name.span = span.clone();
            return self.mark_unread(id);
        };
        let name = self.name(value, "a state's `name`").map(|name| value.span.qualify(name));
        let (text, span) = (name.as_deref().unwrap_or_default().to_owned(), value.span.clone());
        self.state_mut(id).name = Name { text, span, ident: self.ident(fields) };
        let Some(name) = name else { return self.mark_unread(id) };
        match self.states_by_name.entry(name) {
            Entry::Vacant(vacant) => _ = vacant.insert(Some(id)),
            Entry::Occupied(mut taken) => {
                let first = taken.insert(None);
                self.report_duplicate(id, first);
            }
        }
    }

    fn report_duplicate(&mut self, id: StateId, first: Option<StateId>) {
        let Name { text, span, .. } = &self.template.state(id).name;
        let mut problem =
            Diagnostic::new(Rule::DuplicateState, span, format!("two states are named `{text}`"))
                .with_help("rename one: names are unique across the whole template");
        if let Some(first) = first {
            problem =
                problem.with_related(&self.template.state(first).name.span, "first used here");
            self.mark_broken(first);
        }
        self.report(problem);
        self.mark_broken(id);
    }

    fn kind_of(&mut self, id: StateId, fields: &'a Compound) -> NodeKind {
        let is_parallel = self.flag(fields, "parallel").unwrap_or_else(|| {
            self.mark_broken(id);
            fields.get("initial").is_none()
        });
        let state = self.template.state(id);
        let has_children = !state.children.is_empty() || !state.histories.is_empty();
        match fields.get("history") {
            Some(depth) => {
                self.state_mut(id).is_deep = depth.as_name() == Some("deep");
                if !matches!(depth.as_name(), Some("shallow" | "deep")) {
                    let message = "`history` must be `shallow` or `deep`";
                    self.report(Diagnostic::new(Rule::InvalidField, &depth.span, message));
                    self.mark_broken(id);
                    if has_children {
                        return NodeKind::Compound;
                    }
                }
                NodeKind::History
            }
            None if has_children && is_parallel => NodeKind::Parallel,
            None if has_children => NodeKind::Compound,
            None => NodeKind::Leaf,
        }
    }

    /// The second pass: everything on a state that may mention other states.
    pub(super) fn define(&mut self, id: StateId) {
        let (fields, site) = (self.bodies[id.index()], Site { state: id, signal: None });
        self.require_unseen_constants(id, fields);
        self.initial(id, fields);
        if id == StateId::ROOT {
            self.template.on_cancel = self.actions(fields, "on_cancel", site);
            self.invariants(fields, site);
            if let Some(list) = fields.get("subtrees") {
                self.declare_subtrees(list);
            }
        } else {
            self.state_mut(id).on_enter = self.actions(fields, "on_enter", site);
            self.child_machines(fields, site);
            self.state_mut(id).on_tick = self.actions(fields, "on_tick", site);
            self.state_mut(id).on_exit = self.actions(fields, "on_exit", site);
            self.state_mut(id).on_pause = self.actions(fields, "on_pause", site);
            self.state_mut(id).on_resume = self.actions(fields, "on_resume", site);
            if let Some(root) = fields.get("behavior") {
                self.behavior(id, root);
            }
            self.state_mut(id).future = self.future(fields, site);
            let code = |key| Some(as_code(fields.get(key)?)?.id);
            self.state_mut(id).data = code("data");
            self.state_mut(id).attributes = code(ATTRIBUTES_KEY);
        }
        if let Some(transitions) = fields.get("transitions") {
            self.transitions(id, transitions);
        }
        self.deferrals(id, fields);
    }

    pub(super) fn state_mut(&mut self, id: StateId) -> &mut State {
        &mut self.template.states[id.index()]
    }

    /// An error hides the name of this state, or of some inside it.
    fn mark_unread(&mut self, id: StateId) {
        self.has_unread_names = true;
        self.mark_broken(id);
    }

    pub(super) fn mark_broken(&mut self, id: StateId) {
        self.state_mut(id).is_broken = true;
    }
}
