//! `dead-transition`.

use fsm_core::{StateId, TransitionId};
use fsm_interpreter::Tracking;
use fsm_template::ast::{Effect, Template, Transition, Trigger};
use fsm_template::{Diagnostic, Rule};

use super::explained::Explained;
use crate::prover::Prover;
use crate::search::graph::Graph;

/// What never fires because its state is never active, or because of a loop, is only a consequence,
/// and is not reported.
pub(super) fn check(
    prover: &mut Prover<'_>,
    graphs: &[Graph],
    counted: Option<&Graph>,
    explained: &Explained,
) -> Vec<Diagnostic> {
    let template = prover.template;
    let is_settled = template.transition_ids().map(|id| explained.has(id)).collect();
    let mut found = find(prover, graphs, is_settled);
    // What else seems dead with variables may only follow from those whose own guard counts.
    let is_settled = |id| {
        let mut counts = false;
        template.transition(id).for_each_hook(&mut |hook| {
            let variables = &prover.expressions.counted;
            let Some(formula) = template.formula(hook) else { return };
            formula
                .expression
                .for_each_variable(&mut |it| counts |= variables[it] == Tracking::Exact);
        });
        !counts || explained.has(id) || found.iter().any(|&(it, _)| it == id)
    };
    if let Some(counted) = counted {
        let is_settled = template.transition_ids().map(is_settled).collect();
        found.extend(find(prover, std::slice::from_ref(counted), is_settled));
    }
    found.into_iter().map(|(_, it)| it).collect()
}

fn find(
    prover: &mut Prover<'_>,
    graphs: &[Graph],
    mut is_settled: Vec<bool>,
) -> Vec<(TransitionId, Diagnostic)> {
    let (template, mut found) = (prover.template, Vec::new());
    let settles =
        |graph: &&Graph| graph.is_complete && graph.moves.iter().all(|it| it.cycle.is_none());
    for graph in graphs.iter().filter(settles) {
        for step in &graph.moves {
            graph.fired[step.fired].iter().for_each(|id| is_settled[id.index()] = true);
        }
        let dead: Vec<_> = (template.transition_ids())
            .filter(|id| !is_settled[id.index()])
            .filter(|&id| graph.slice.moves(template.transition(id).source))
            .collect();
        let entries = if dead.is_empty() { continue } else { ways_in(template, graph) };
        for id in dead {
            is_settled[id.index()] = true;
            let way_in = entries[template.transition(id).source.index()];
            found.extend(way_in.and_then(|way_in| Some((id, report(prover, graph, way_in, id)?))));
        }
    }
    found
}

/// For each state, the first move after which it is active, or else during which.
fn ways_in(template: &Template, graph: &Graph) -> Vec<Option<usize>> {
    let mut ways = vec![None; template.states.len()];
    for (index, place) in graph.places.iter().enumerate() {
        if graph.configuration(index).places[0] == index {
            for state in graph.active(index) {
                ways[state.index()].get_or_insert(place.way_in);
            }
        }
    }
    for (index, step) in graph.moves.iter().enumerate() {
        for &id in &graph.fired[step.fired] {
            for state in template.tree().path(template.transition(id).source) {
                if ways[state.index()].is_some() {
                    break;
                }
                ways[state.index()] = Some(index);
            }
        }
    }
    ways
}

fn report(
    prover: &mut Prover<'_>,
    graph: &Graph,
    way_in: usize,
    id: TransitionId,
) -> Option<Diagnostic> {
    let transition = prover.template.transition(id);
    let trace = prover.witness_to(graph, way_in)?;
    let message = match transition.source {
        StateId::ROOT => "this transition can never fire, although it is tried".to_owned(),
        source => format!(
            "this transition can never fire, although `{}` is active",
            prover.wording.name(source)
        ),
    };
    let problem =
        Diagnostic::new(Rule::DeadTransition, &transition.trigger_span, message).with_trace(trace);
    Some(problem.with_help(reason(prover.template, transition)))
}

fn reason(template: &Template, transition: &Transition) -> &'static str {
    match (&transition.trigger, &transition.effect) {
        _ if template.first_tick(transition).is_none() => "no value of `ticks` passes its `if`",
        _ if transition.conditions().next().is_some() => {
            "its condition cannot hold at the right time, or another transition always wins"
        }
        (Trigger::Done, _) => "its state never completes, or is left before `done` is handled",
        (Trigger::Outcome(_), _) => {
            "the behavior never ends in that way, or another transition always wins"
        }
        (_, Effect::Pop) => "nothing is paused at that time, or another transition always wins",
        (_, Effect::Push(_)) => {
            "its target is active or paused then, or another transition always wins"
        }
        _ => "another transition always wins, or leaves its state first",
    }
}
