//! A template as the page needs it: its picture, its parts, and its problems with the parts they are about.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fsm_core::{NodeId, NodeKind, SignalId, StateId};
use fsm_diagram::Diagram;
use fsm_prove::validate;
use fsm_template::ast::{HookBody, HookKind, Template, Trigger};
use fsm_template::parts::write_out;
use fsm_template::wording::Wording;
use fsm_template::{Diagnostic, Diagnostics, Dialect, Location, Span, Value, ast, check};
use serde::Serialize;

use crate::edit::{Fields, fields_of, states_of, transitions_of};

const MAX_PROBLEMS: usize = 200;

#[derive(Default, Serialize)]
pub(crate) struct Chart {
    svg: Option<String>,
    /// By id. The first is the template itself.
    states: Vec<State>,
    transitions: Vec<Transition>,
    nodes: Vec<Node>,
    signals: Vec<Signal>,
    /// The texts that a script can give an answer for.
    conditions: BTreeSet<String>,
    inputs: BTreeSet<String>,
    actions: BTreeSet<String>,
    problems: Vec<Problem>,
}

#[derive(Serialize)]
struct State {
    name: String,
    parent: u32,
    is_container: bool,
    tags: Vec<String>,
    line: Option<usize>,
    fields: Fields,
    /// Those of each transition, as they are listed.
    transitions: Vec<Fields>,
    /// The ids of its transitions, as they are tried.
    tried: Vec<u32>,
}

#[derive(Serialize)]
struct Transition {
    source: u32,
    label: String,
    goal: String,
    trigger: &'static str,
    signal: Option<String>,
    wait: Option<u64>,
    is_guarded: bool,
    /// The transition that is tried for it, which is another if it is a later option of a `choose`.
    tried_as: usize,
}

#[derive(Serialize)]
struct Signal {
    name: String,
    is_private: bool,
    /// Each a name and a type.
    fields: Vec<(String, &'static str)>,
}

#[derive(Serialize)]
struct Node {
    state: u32,
    depth: u32,
    label: String,
}

#[derive(Serialize)]
struct Problem {
    severity: String,
    rule: &'static str,
    message: String,
    help: Option<String>,
    /// Those that it is pinned to.
    states: Vec<u32>,
    /// Its line and column.
    place: Option<(usize, usize)>,
    script: Option<Vec<String>>,
}

impl Chart {
    pub(crate) fn new((value, mut problems): (Option<Value>, Diagnostics)) -> Self {
        let Some(value) = value else {
            return Self {
                problems: problems.iter().map(|it| problem(it, None)).collect(),
                ..Self::default()
            };
        };
        let mut found = Diagnostics::default();
        let template = check(&value, Dialect::default(), &mut found);
        let svg = Diagram::svg_of_draft(&template, &found);
        let svg = svg.and_then(|svg| svg.map_err(|too_large| problems.push(too_large)).ok());
        problems.extend(validate(&value));
        problems.sort();
        let value = write_out(&value).template;
        let (written, wording) = (states_of(&value), Wording { template: &template });
        let owners = Owners::new(&written);
        let nodes = template.behaviors.nodes.iter().enumerate().map(|(id, node)| Node {
            state: node.owner.0,
            depth: node.depth,
            label: wording.node(NodeId::new(id)),
        });
        let transitions = template.transitions.iter().enumerate();
        Self {
            svg,
            states: template
                .state_ids()
                .zip(&written)
                .map(|(id, it)| state(&template, id, it))
                .collect(),
            transitions: transitions.map(|(id, it)| transition(wording, id, it)).collect(),
            nodes: nodes.collect(),
            signals: (0..template.signals.len())
                .map(|id| signal(&template, SignalId::new(id)))
                .collect(),
            conditions: texts(&template, &[HookKind::Predicate, HookKind::Command]),
            inputs: texts(&template, &[HookKind::Input]),
            actions: texts(&template, &[HookKind::Leaf, HookKind::Task]),
            problems: problems
                .iter()
                .take(MAX_PROBLEMS)
                .map(|it| problem(it, Some(&owners)))
                .collect(),
        }
    }
}

fn texts(template: &Template, kinds: &[HookKind]) -> BTreeSet<String> {
    let hooks = template.hooks.iter().filter(|hook| kinds.contains(&hook.kind));
    hooks
        .filter_map(
            |hook| if let HookBody::Text(text) = &hook.body { Some(text.clone()) } else { None },
        )
        .collect()
}

fn state(template: &Template, id: StateId, written: &Value) -> State {
    State {
        name: template.name(id).to_owned(),
        parent: template.parent(id).0,
        is_container: matches!(template.kind(id), NodeKind::Compound | NodeKind::Parallel),
        tags: template.state(id).tags.clone(),
        line: place(&written.span).map(|(line, _)| line),
        fields: fields_of(written),
        transitions: transitions_of(written).iter().map(fields_of).collect(),
        tried: template.state(id).transitions.iter().map(|id| id.0).collect(),
    }
}

fn signal(template: &Template, id: SignalId) -> Signal {
    Signal {
        name: template.signals[id.index()].text.clone(),
        is_private: template.private.binary_search(&id).is_ok(),
        fields: template
            .payload(id)
            .iter()
            .map(|it| (it.name.text.clone(), it.ty.name()))
            .collect(),
    }
}

fn transition(wording: Wording<'_>, id: usize, it: &ast::Transition) -> Transition {
    let (trigger, signal) = match it.trigger {
        Trigger::Signal(signal) => {
            ("signal", Some(wording.template.signals[signal.index()].text.clone()))
        }
        Trigger::After(_) | Trigger::Every(_) => ("delay", None),
        Trigger::Becomes(_) => ("becomes", None),
        Trigger::Done => ("done", None),
        Trigger::Always => ("always", None),
        Trigger::Outcome(_) => ("behavior", None),
        Trigger::Tick | Trigger::Broken => ("tick", None),
    };
    let targets = it.targets().iter().map(|&target| wording.name(target));
    let manner = Wording::manner(it).map(|manner| format!("({manner})"));
    Transition {
        source: it.source.0,
        label: wording.label(it).join(" "),
        goal: targets.chain(manner).collect::<Vec<_>>().join(" "),
        trigger,
        signal,
        wait: it.fixed_delay(),
        is_guarded: it.guard.is_some(),
        tried_as: id - it.alternative.map_or(0, |option| option.place),
    }
}

fn problem(found: &Diagnostic, owners: Option<&Owners>) -> Problem {
    Problem {
        severity: found.severity().to_string(),
        rule: found.rule.id(),
        message: found.message.clone(),
        help: found.help.clone(),
        states: owners.map(|owners| owners.of(&found.span)).unwrap_or_default(),
        place: place(&found.span),
        script: found.trace.as_ref().and_then(|trace| trace.script()),
    }
}

fn place(span: &Span) -> Option<(usize, usize)> {
    match span.location()? {
        Location::Text { line, column, .. } => Some((line, column)),
        Location::Path { .. } => None,
    }
}

/// For each key and value, the state that it is written in. A `never` belongs to those that it names.
#[derive(Default)]
struct Owners {
    written: BTreeMap<Spot, u32>,
    named: HashMap<Spot, Vec<u32>>,
}

/// A file and an offset.
type Spot = (Option<String>, usize);

impl Owners {
    fn new(states: &[&Value]) -> Self {
        let mut owners = Self::default();
        (0..).zip(states).for_each(|(id, state)| owners.add(state, id));
        let ids = (0..).zip(states).filter_map(|(id, it)| Some((it.get("name")?.as_str()?, id)));
        let ids: HashMap<_, _> = ids.collect();
        for never in states[0].list("never") {
            let named = asked_about(never).into_iter().filter_map(|name| ids.get(name).copied());
            owners.named.insert(Self::key(&never.span), named.collect());
        }
        owners
    }

    fn add(&mut self, value: &Value, state: u32) {
        self.written.insert(Self::key(&value.span), state);
        for item in value.items() {
            self.add(item, state);
        }
        for field in value.fields() {
            self.written.insert(Self::key(&field.key_span), state);
            if field.key != "states" {
                self.add(&field.value, state);
            }
        }
    }

    fn of(&self, span: &Span) -> Vec<u32> {
        let Some(spot) = span.source().map(|_| Self::key(span)) else { return Vec::new() };
        let named = self.named.get(&spot).filter(|named| !named.is_empty());
        // A mistake in an expression starts inside its value.
        let written = self.written.range(..=&spot).next_back().filter(|(it, _)| it.0 == spot.0);
        named.cloned().unwrap_or_else(|| Vec::from_iter(written.map(|(_, &state)| state)))
    }

    fn key(span: &Span) -> Spot {
        (span.source().map(|source| source.name().to_owned()), span.range().start)
    }
}

/// The states of each `in`.
fn asked_about(condition: &Value) -> BTreeSet<&str> {
    let (mut names, mut open) = (BTreeSet::new(), vec![condition]);
    while let Some(value) = open.pop() {
        names.extend(value.get("in").and_then(Value::as_str));
        open.extend(value.children());
    }
    names
}
