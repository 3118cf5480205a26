//! `invariant-violated` and `unproven`.

use fsm_core::{Cells, View};

use super::explore::Plan;
use super::graph::Graph;
use super::prover::{Prover, traced};
use super::slice::{Slice, states_in};
use super::{Budget, Trace};
use crate::ast::Condition;
use crate::{Diagnostic, Diagnostics, Rule, Span};

enum Verdict {
    Holds,
    /// With the way there, unless that could not be followed.
    Violated(Option<(Trace, String)>),
    Undecided,
}

/// One condition of `never`.
struct Invariant<'a> {
    condition: &'a Condition,
    span: &'a Span,
    slice: Slice,
    is_open: bool,
}

pub(super) fn check(prover: &mut Prover<'_>, budget: Budget, found: &mut Diagnostics) {
    let mut invariants: Vec<_> = (prover.template.never.iter())
        .map(|(condition, span)| {
            let slice = prover.influences.slice(states_in(condition));
            Invariant { condition, span, slice, is_open: true }
        })
        .collect();
    invariants.sort_by_cached_key(|invariant| invariant.slice.size());
    for alike in invariants.chunk_by_mut(|a, b| a.slice == b.slice) {
        rule_out(prover, alike);
    }
    invariants.retain(|invariant| invariant.is_open);
    for (earlier, invariant) in invariants.iter().enumerate() {
        // One that is hard must leave some of the budget to the others.
        let spared = prover.fuel - prover.fuel / (invariants.len() - earlier).min(2) as u64;
        prover.fuel -= spared;
        found.extend(report(decide(prover, invariant), invariant.span, budget));
        prover.fuel += spared;
    }
}

fn report(verdict: Verdict, span: &Span, Budget(steps): Budget) -> Option<Diagnostic> {
    match verdict {
        Verdict::Holds => None,
        Verdict::Violated(Some((trace, states))) => {
            let message = format!("this must never hold, but the machine is in {states}");
            Some(traced(Rule::InvariantViolated, span, &message, trace))
        }
        Verdict::Violated(None) | Verdict::Undecided => {
            let message = format!("whether this can hold was not decided in {steps} steps");
            let help = "try `fsm check --budget` with more, and `allow` this rule if that passes";
            Some(Diagnostic::new(Rule::Unproven, span, message).with_help(help))
        }
    }
}

/// Most invariants hold whatever the delays are, which one search without clocks shows for all.
fn rule_out(prover: &mut Prover<'_>, alike: &mut [Invariant<'_>]) {
    let (mut is_suspect, spared) = (vec![false; alike.len()], prover.fuel / 4);
    prover.fuel -= spared;
    let graph = prover.explore(&alike[0].slice, Plan::UNTIMED, &mut |graph| {
        for (is_suspect, invariant) in is_suspect.iter_mut().zip(&*alike) {
            *is_suspect = *is_suspect || holds_last(graph, invariant.condition);
        }
        !is_suspect.contains(&false)
    });
    prover.fuel += spared;
    if graph.is_some_and(|graph| graph.is_complete) {
        alike.iter_mut().zip(is_suspect).for_each(|(it, is_suspect)| it.is_open = is_suspect);
    }
}

fn decide(prover: &mut Prover<'_>, Invariant { condition, slice, .. }: &Invariant<'_>) -> Verdict {
    let whole = Slice::whole(prover.template);
    match search(prover, slice, Plan::ZONES, condition) {
        Verdict::Violated(Some(first)) => match search(prover, slice, Plan::SHORTEST, condition) {
            Verdict::Violated(Some(shortest)) => Verdict::Violated(Some(shortest)),
            Verdict::Violated(None) => match search(prover, &whole, Plan::TICKS, condition) {
                Verdict::Violated(Some(shortest)) => Verdict::Violated(Some(shortest)),
                _ => Verdict::Violated(Some(first)),
            },
            _ => Verdict::Violated(Some(first)),
        },
        Verdict::Violated(None) => match search(prover, slice, Plan::TICKS, condition) {
            Verdict::Violated(None) => search(prover, &whole, Plan::TICKS, condition),
            verdict => verdict,
        },
        verdict => verdict,
    }
}

fn search(prover: &mut Prover<'_>, slice: &Slice, plan: Plan, condition: &Condition) -> Verdict {
    let graph = prover.explore(slice, plan, &mut |graph| holds_last(graph, condition));
    let Some(graph) = graph else { return Verdict::Undecided };
    match graph.places.last().filter(|_| holds_last(&graph, condition)) {
        Some(place) => {
            let trace = prover.witness(&graph, &graph.way_to(place.way_in));
            Verdict::Violated(
                trace.map(|it| (it, prover.listing(&prover.innermost(&graph, place)))),
            )
        }
        None if graph.is_complete => Verdict::Holds,
        None => Verdict::Undecided,
    }
}

/// Whether a condition holds in the newest place. A machine that has faulted is not at rest.
fn holds_last(graph: &Graph, condition: &Condition) -> bool {
    let place = graph.places.last().filter(|place| place.status.fault().is_none());
    place.is_some_and(|place| graph.view(place, |view| holds(condition, view)))
}

fn holds(condition: &Condition, view: View<'_, impl Cells>) -> bool {
    match condition {
        Condition::In(state) => view.is_active(*state),
        Condition::Not(inner) => !holds(inner, view),
        Condition::All(parts) => parts.iter().all(|part| holds(part, view)),
        Condition::Any(parts) => parts.iter().any(|part| holds(part, view)),
        Condition::Hook(_) | Condition::Chance(_) | Condition::Broken => false,
    }
}
