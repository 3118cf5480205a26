//! `dead-transition`.

use std::collections::HashMap;

use fsm_core::{StateId, TransitionId};

use super::graph::Graph;
use super::prover::{Prover, traced};
use super::slice::states_in;
use crate::ast::{Effect, Template, Transition, Trigger};
use crate::{Diagnostic, Rule};

/// A transition of a state that is never active is only a consequence, and is not reported.
pub(super) fn check(prover: &Prover<'_>, graphs: &[Graph]) -> Vec<Diagnostic> {
    let (template, mut found) = (prover.template, Vec::new());
    let mut is_settled = vec![false; template.transitions.len()];
    template.flagged.shadowed.iter().for_each(|id| is_settled[id.index()] = true);
    let settles =
        |graph: &&Graph| graph.is_complete && graph.moves.iter().all(|it| it.cycle.is_none());
    for graph in graphs.iter().filter(settles) {
        graph
            .moves
            .iter()
            .flat_map(|step| &step.fired)
            .for_each(|id| is_settled[id.index()] = true);
        let dead: Vec<_> = (template.transition_ids())
            .filter(|&id| graph.slice.moves(template.transition(id).source))
            .filter(|id| !std::mem::replace(&mut is_settled[id.index()], true))
            .collect();
        if !dead.is_empty() {
            let ways_in = ways_in(template, graph);
            found.extend(dead.into_iter().filter_map(|id| report(prover, graph, &ways_in, id)));
        }
    }
    found
}

/// The first move after or during which each state is active.
fn ways_in(template: &Template, graph: &Graph) -> HashMap<StateId, usize> {
    let at_rest = graph
        .places
        .iter()
        .flat_map(|place| graph.active(place).into_iter().map(|state| (state, place.way_in)));
    let in_passing = graph.moves.iter().enumerate().flat_map(|(index, step)| {
        step.fired.iter().map(move |&id| (template.transition(id).source, index))
    });
    let mut ways = HashMap::new();
    for (state, way) in at_rest.chain(in_passing) {
        ways.entry(state).or_insert(way);
    }
    ways
}

fn report(
    prover: &Prover<'_>,
    graph: &Graph,
    ways_in: &HashMap<StateId, usize>,
    id: TransitionId,
) -> Option<Diagnostic> {
    let transition = prover.template.transition(id);
    let way =
        ways_in.get(&transition.source).filter(|_| !is_explained(prover.template, transition))?;
    let trace = prover.witness(graph, &graph.way_to(*way))?;
    let message = match transition.source {
        StateId::ROOT => "this transition can never fire, although it is tried".to_owned(),
        source => format!(
            "this transition can never fire, although `{}` is active",
            prover.wording.name(source)
        ),
    };
    let problem = traced(Rule::DeadTransition, &transition.trigger_span, &message, trace);
    Some(problem.with_help(reason(transition)))
}

/// Whether it waits for a state that has been reported as unreachable.
pub(super) fn is_explained(template: &Template, transition: &Transition) -> bool {
    let (tree, unreachable) = (template.tree(), &template.flagged.unreachable);
    let mut asked = transition.conditions().flat_map(states_in);
    let inside = |&state: &StateId| tree.covers(transition.source, state);
    asked.any(|state| unreachable.iter().any(|&outer| tree.covers(outer, state)))
        || matches!(transition.trigger, Trigger::Done) && unreachable.iter().any(inside)
        || transition.effect == Effect::Pop
            && template.transitions.iter().any(|push| {
                matches!(push.effect, Effect::Push(_))
                    && unreachable.iter().any(|&it| tree.covers(it, push.source))
            })
}

fn reason(transition: &Transition) -> &'static str {
    match (&transition.trigger, &transition.effect) {
        _ if transition.conditions().next().is_some() => {
            "its condition cannot hold at the right time, or another transition always wins"
        }
        (Trigger::Done, _) => "its state never completes, or is left before `done` is handled",
        (_, Effect::Pop) => "nothing is paused at that time, or another transition always wins",
        (_, Effect::Push(_)) => {
            "its target is active or paused then, or another transition always wins"
        }
        _ => "another transition always wins, or leaves its state first",
    }
}
