//! `unreachable-state`.

use fsm_core::{NodeKind, StateId, TransitionId};
use fsm_value::{Diagnostic, Diagnostics, Rule};

use super::flow::{Flow, Gap};
use super::graph::Vertex;
use crate::ast::{Effect, Template};
use crate::entry::Entry;

/// The state can be active.
const ACTIVE: usize = Flow::SUBJECT;
/// The state's defaults can be entered.
const DEFAULT: usize = 1;

/// Gives the states that were reported, and those that only shadowed transitions lead to.
pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) -> Vec<StateId> {
    // What is broken might have led anywhere.
    if template.states.iter().any(|state| state.is_broken || state.has_broken_initial)
        || template.transitions.iter().any(|transition| transition.effect == Effect::Broken)
    {
        return Vec::new();
    }
    let mut gaps = gaps_without(template, &[]);
    for gap in &gaps {
        let name = &template.state(gap.cause).name;
        let others = gap.and_others(", and so neither to", |state| template.name(state));
        let message = format!("nothing leads to `{}`{others}", name.text);
        let problem = Diagnostic::new(Rule::UnreachableState, &name.span, message);
        diagnostics.push(problem.with_help("add a transition to it, or remove it"));
    }
    if !template.flagged.shadowed.is_empty() {
        gaps = gaps_without(template, &template.flagged.shadowed);
    }
    Gap::states(&gaps)
}

fn gaps_without(template: &Template, ignored: &[TransitionId]) -> Vec<Gap> {
    let flow = graph(template, ignored);
    let is_outermost = |state, is_reached: &dyn Fn(StateId) -> bool| {
        template.kind(state) != NodeKind::History && is_reached(template.parent(state))
    };
    flow.gaps(flow.node(ACTIVE, StateId::ROOT), &is_outermost)
}

fn graph(template: &Template, ignored: &[TransitionId]) -> Flow {
    let mut flow = Flow::new(template.states.len(), 2);
    flow.implies(flow.node(ACTIVE, StateId::ROOT), flow.node(DEFAULT, StateId::ROOT));
    for id in template.state_ids() {
        let (active, default) = (flow.node(ACTIVE, id), flow.node(DEFAULT, id));
        enters(&mut flow, default, &template.default_entries(id));
        for (_, transition) in
            template.transitions_of(id).filter(|(id, _)| ignored.binary_search(id).is_err())
        {
            enters(&mut flow, active, &template.entries(transition));
        }
        // Shallow history enters by default a child that may only have been entered by name.
        let state = template.state(id);
        if state.histories.iter().any(|&history| !template.state(history).is_deep) {
            for &child in &state.children {
                flow.implies(flow.node(ACTIVE, child), flow.node(DEFAULT, child));
            }
        }
    }
    flow
}

fn enters(flow: &mut Flow, from: Vertex, entries: &[Entry]) {
    for &entry in entries {
        let to = match entry {
            Entry::State(state) => flow.node(ACTIVE, state),
            Entry::Default(state) | Entry::History(state) => flow.node(DEFAULT, state),
        };
        flow.implies(from, to);
    }
}
