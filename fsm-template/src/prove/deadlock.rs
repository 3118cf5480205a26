//! `deadlock`.

use fsm_core::StateId;

use super::explore::Plan;
use super::graph::{Graph, Move, Place};
use super::prover::{Prover, traced};
use super::slice::Slice;
use crate::ast::{Effect, Template};
use crate::{Diagnostic, Rule};

/// The most places that are tried as the example, since a paused delay can make one a mirage.
const TRIES: usize = 8;

/// The nearest deadlock. Others mostly follow from it.
pub(super) fn check(prover: &mut Prover<'_>, graphs: &[Graph]) -> Option<Diagnostic> {
    let template = prover.template;
    let tops = &template.state(StateId::ROOT).children;
    if !template.endless && tops.iter().any(|&top| template.state(top).is_final) {
        // Whatever leads to the end is in every slice.
        let graph = graphs.first()?;
        let message =
            |states: &str| format!("the machine can no longer end once it is in {states}");
        return report(prover, graph, &cut_off(template, graph, |_| false), message);
    }
    let leaves =
        |step: &Move| step.fired.iter().any(|&it| template.transition(it).effect != Effect::Stay);
    let may_stick =
        |graph: &Graph| !graph.is_complete || !cut_off(template, graph, leaves).is_empty();
    if template.transitions.iter().all(|it| it.effect == Effect::Stay)
        || !graphs.iter().all(may_stick)
    {
        return None;
    }
    let message = |states: &str| format!("nothing can move the machine on once it is in {states}");
    if let [only] = graphs
        && template.transitions.iter().all(|it| only.slice.moves(it.source))
    {
        return report(prover, only, &cut_off(template, only, leaves), message);
    }
    let whole = prover.explore(&Slice::whole(template), Plan::ZONES, &mut |_| false)?;
    report(prover, &whole, &cut_off(template, &whole, leaves), message)
}

fn report(
    prover: &Prover<'_>,
    graph: &Graph,
    places: &[usize],
    message: impl Fn(&str) -> String,
) -> Option<Diagnostic> {
    places.iter().take(TRIES).map(|&index| &graph.places[index]).find_map(|place| {
        let trace = prover.witness(graph, &graph.way_to(place.way_in))?;
        let states = prover.innermost(graph, place);
        let span = &prover.template.state(*states.first()?).name.span;
        let problem =
            traced(Rule::Deadlock, span, &format!("{},", message(&prover.listing(&states))), trace);
        Some(
            problem
                .with_help("add a way out, or check the `in` conditions of those that there are"),
        )
    })
}

/// The places that lead neither to the end nor to a move that `is_way_out` accepts. What has not been
/// explored, or has been reported already, gets the benefit of the doubt.
fn cut_off(template: &Template, graph: &Graph, is_way_out: impl Fn(&Move) -> bool) -> Vec<usize> {
    let excuses = excuses(template);
    let is_out = |place: &Place| {
        let Some(moves) = place.moves.clone().filter(|_| place.status.is_running()) else {
            return true;
        };
        graph.moves[moves]
            .iter()
            .any(|it| it.to.is_none() || it.answers.is_partial || is_way_out(it))
            || excuses.contains(&true)
                && graph.active(place).iter().any(|state| excuses[state.index()])
    };
    let mut sources = vec![Vec::new(); graph.places.len()];
    for (from, to) in graph.moves.iter().filter_map(|step| step.from.zip(step.to)) {
        sources[to].push(from);
    }
    let mut open: Vec<_> =
        (0..graph.places.len()).filter(|&it| is_out(&graph.places[it])).collect();
    let mut gets_out = vec![false; graph.places.len()];
    while let Some(place) = open.pop() {
        if !std::mem::replace(&mut gets_out[place], true) {
            open.append(&mut sources[place]);
        }
    }
    (0..graph.places.len()).filter(|&place| !gets_out[place]).collect()
}

/// For each state, whether a graph rule has found why it may have no way out.
fn excuses(template: &Template) -> Vec<bool> {
    let flagged = &template.flagged;
    let shadowed = flagged.shadowed.iter().map(|&it| template.transition(it).source);
    let finals = template.state_ids().filter(|&it| template.state(it).is_final);
    let finals =
        finals.filter(|&it| template.parent(it) == StateId::ROOT && !template.ends_machine(it));
    let mut excuses = vec![false; template.states.len()];
    for state in flagged.trapped.iter().copied().chain(shadowed).chain(finals) {
        excuses[state.index()] = true;
    }
    // A way out that waits for an unreachable state is a consequence of that.
    for transition in
        template.transitions.iter().filter(|it| super::dead::is_explained(template, it))
    {
        excuses[transition.source.index()] = true;
    }
    excuses
}
