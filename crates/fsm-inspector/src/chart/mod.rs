//! A template as the page needs it: its picture, its states and transitions, and its problems.

mod places;
mod problems;

use std::collections::{BTreeMap, BTreeSet};

use fsm_core::{NodeId, NodeKind, SignalId, StateId};
use fsm_diagram::Diagram;
use fsm_prove::validate;
use fsm_template::ast::{self, HookBody, HookKind, Template};
use fsm_template::parts::write_out;
use fsm_template::wording::Wording;
use fsm_template::{Diagnostics, Dialect, Value, check};
use serde::Serialize;

use self::places::{Place, Places};
use self::problems::{Owners, Problem, problem};
use crate::path::states_of;

const MAX_PROBLEMS: usize = 200;

#[derive(Default, Serialize)]
pub(crate) struct Chart {
    svg: Option<String>,
    /// By id. The first is the template itself. A text that does not parse has none.
    states: Vec<State>,
    transitions: Vec<Element>,
    nodes: Vec<Element>,
    signals: Vec<Signal>,
    /// The texts that a script can give an answer for.
    conditions: BTreeSet<String>,
    inputs: BTreeSet<String>,
    actions: BTreeSet<String>,
    problems: Vec<Problem>,
    /// The text of each imported file that something is written in.
    files: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct State {
    name: String,
    parent: u32,
    is_container: bool,
    /// Whether folding it would hide anything.
    can_fold: bool,
    tags: Vec<String>,
    /// All that its box says, with nothing cut.
    lines: Vec<String>,
    place: Place,
    /// The part that it uses.
    part: Option<(String, Place)>,
}

/// A transition or a node.
#[derive(Serialize)]
struct Element {
    state: u32,
    /// With nothing cut.
    label: String,
    place: Place,
}

#[derive(Serialize)]
struct Signal {
    name: String,
    is_private: bool,
    /// Each a name and a type.
    fields: Vec<(String, &'static str)>,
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
        let svg = Diagram::svg_of_draft(&template, &found, &[]);
        let svg = svg.and_then(|svg| svg.map_err(|too_large| problems.push(too_large)).ok());
        problems.extend(validate(&value));
        problems.sort();
        let written_out = write_out(&value).template;
        let written: Vec<_> = states_of(&written_out).into_iter().map(|(_, state)| state).collect();
        let (owners, wording, mut places) =
            (Owners::new(&written), Wording::whole(&template), Places::new(&value));
        let states = template.state_ids().zip(&written);
        Self {
            svg,
            states: states.map(|(id, it)| state(wording, id, it, &mut places)).collect(),
            transitions: template
                .transitions
                .iter()
                .map(|it| transition(wording, it, &mut places))
                .collect(),
            nodes: nodes(wording, &mut places),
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
            files: places.files,
        }
    }
}

/// The picture with some states folded, if it can be drawn.
pub(crate) fn folded_picture(template: &Value, folded: &[String]) -> Option<String> {
    let mut problems = Diagnostics::default();
    let template = check(template, Dialect::default(), &mut problems);
    Diagram::svg_of_draft(&template, &problems, folded)?.ok()
}

fn texts(template: &Template, kinds: &[HookKind]) -> BTreeSet<String> {
    let hooks = template.hooks.iter().filter(|hook| kinds.contains(&hook.kind));
    hooks
        .filter_map(
            |hook| if let HookBody::Text(text) = &hook.body { Some(text.clone()) } else { None },
        )
        .collect()
}

fn state(wording: Wording<'_>, id: StateId, written: &Value, places: &mut Places<'_>) -> State {
    let (template, state) = (wording.template, wording.template.state(id));
    let is_container = matches!(template.kind(id), NodeKind::Compound | NodeKind::Parallel);
    let stays = template.transitions_of(id).filter(|(_, it)| it.stays());
    let stays = stays.map(|(_, it)| wording.label(it).join(" "));
    let part = template.parts_of(state).first();
    State {
        name: template.name(id).to_owned(),
        parent: template.parent(id).0,
        is_container,
        can_fold: id != StateId::ROOT
            && (is_container || state.behavior.is_some() || part.is_some()),
        tags: state.tags.clone(),
        lines: wording.hooks(id).into_iter().chain(stays).collect(),
        place: places.of_state(written),
        part: part.and_then(|name| Some((name.clone(), places.of_part(name)?))),
    }
}

fn transition(wording: Wording<'_>, it: &ast::Transition, places: &mut Places<'_>) -> Element {
    let label = wording.label(it).join(" ");
    Element { state: it.source.0, label, place: places.of_transition(&it.trigger_span) }
}

fn nodes(wording: Wording<'_>, places: &mut Places<'_>) -> Vec<Element> {
    let all = &wording.template.behaviors.nodes;
    let each = all.iter().enumerate().map(|(id, it)| Element {
        state: it.owner.0,
        label: wording.node(NodeId::new(id)),
        place: places.of_node(&it.span),
    });
    let mut nodes: Vec<_> = each.collect();
    for (parent, &child) in
        all.iter().flat_map(|it| it.children.iter().map(move |child| (it, child)))
    {
        let reason = wording.reason(parent, child).map(|it| format!(" ({it})"));
        nodes[child.index()].label.extend(reason);
    }
    nodes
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
