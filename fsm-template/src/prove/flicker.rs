//! `flicker`.

use std::collections::{BTreeSet, HashSet};

use fsm_core::TransitionId;

use super::graph::{Graph, Kind, Move};
use super::prover::{Prover, traced};
use crate::ast::{Condition, Effect, Transition, Trigger};
use crate::{Diagnostic, Rule};

/// The swaps in a row that show it.
const SWAPS: usize = 4;

/// The most moves that are looked at for each that could begin a flicker.
const EFFORT: usize = 64;

pub(super) fn check(prover: &Prover<'_>, graphs: &[Graph]) -> Vec<Diagnostic> {
    let template = prover.template;
    let mut found = Vec::new();
    let mut reported = HashSet::new();
    for there in template.transition_ids() {
        let backs =
            template.transition(there).targets().iter().flat_map(|&it| template.tree().path(it));
        for (back, _) in backs.flat_map(|state| template.transitions_of(state)) {
            let pair = [there, back];
            if !reported.contains(&[back, there]) && could_flicker(prover, pair) {
                let problem = graphs.iter().find_map(|graph| report(prover, graph, pair));
                found.extend(problem.filter(|_| reported.insert(pair)));
            }
        }
    }
    found
}

/// Whether each leads to the other's state on a tick, for the same reason.
fn could_flicker(prover: &Prover<'_>, pair: [TransitionId; 2]) -> bool {
    let (tree, [there, back]) =
        (prover.template.tree(), pair.map(|it| prover.template.transition(it)));
    let leads = |from: &Transition, to: &Transition| {
        from.is_automatic()
            && !matches!(from.trigger, Trigger::Becomes(_))
            && !tree.covers(from.source, to.source)
            && match from.effect {
                Effect::Pop => matches!(to.effect, Effect::Push(_)),
                _ => from.targets().iter().any(|&target| tree.covers(to.source, target)),
            }
    };
    if !leads(there, back) || !leads(back, there) {
        return false;
    }
    let [ours, theirs] = [there, back].map(|transition| conditions(prover, transition));
    ours.union(&theirs).count() == 1 || ours == theirs && !ours.is_empty()
}

fn conditions(prover: &Prover<'_>, transition: &Transition) -> BTreeSet<usize> {
    let mut conditions = BTreeSet::new();
    for condition in transition.conditions() {
        condition.for_each_atom(&mut |atom| {
            if let Condition::Hook(hook) = atom {
                conditions.extend(prover.conditions.of(*hook));
            }
        });
    }
    conditions
}

fn report(prover: &Prover<'_>, graph: &Graph, pair: [TransitionId; 2]) -> Option<Diagnostic> {
    let firsts = (0..graph.moves.len()).filter(|&it| swaps(&graph.moves[it], pair[0]));
    let trace = firsts.take(EFFORT).find_map(|first| {
        let run = follow(graph, pair, vec![first], &mut { EFFORT })?;
        let mut way = graph.way_to(first);
        way.extend(&run[1..]);
        prover.witness(graph, &way)
    })?;
    let [there, back] = pair.map(|it| prover.template.transition(it));
    let states = prover.listing(&[there.source, back.source]);
    let message = format!("{states} swap on every tick while nothing changes,");
    let problem = traced(Rule::Flicker, &there.trigger_span, &message, trace);
    let help = "make the way back need the opposite, or give it a minimum stay with `after`";
    Some(problem.with_related(&back.trigger_span, "this leads back").with_help(help))
}

fn swaps(step: &Move, transition: TransitionId) -> bool {
    let by_luck = step.answers.caveat.is_some();
    step.kind == Kind::Tick && !by_luck && step.fired.contains(&transition)
}

/// Extends a run of swaps in which no condition changes.
fn follow(
    graph: &Graph,
    pair: [TransitionId; 2],
    run: Vec<usize>,
    effort: &mut usize,
) -> Option<Vec<usize>> {
    if run.len() == SWAPS {
        return Some(run);
    }
    let told = || run.iter().flat_map(|&step| &graph.moves[step].answers.conditions);
    let agrees = |step: &Move| {
        step.answers
            .conditions
            .iter()
            .all(|&(it, answer)| told().all(|told| *told != (it, !answer)))
    };
    let moves = graph.places[graph.moves[*run.last()?].to?].moves.clone()?;
    let mut next = moves
        .filter(|&it| swaps(&graph.moves[it], pair[run.len() % 2]) && agrees(&graph.moves[it]));
    next.find_map(|step| {
        *effort = effort.checked_sub(1)?;
        follow(graph, pair, [&run[..], &[step]].concat(), effort)
    })
}
