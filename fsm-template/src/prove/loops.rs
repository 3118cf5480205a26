//! `signal-loop`.

use std::collections::HashSet;

use fsm_core::{StateId, TransitionId};

use super::graph::Graph;
use super::prover::{Prover, traced};
use crate::{Diagnostic, Rule};

/// One warning for each set of transitions that go round.
pub(super) fn check(prover: &Prover<'_>, graphs: &[Graph]) -> Vec<Diagnostic> {
    let (mut found, mut reported) = (Vec::new(), HashSet::new());
    for graph in graphs {
        for place in graph.places.iter().filter(|place| place.status.fault().is_some()) {
            let step = &graph.moves[place.way_in];
            let cycle = step.cycle.as_ref().filter(|it| !it.is_empty()).unwrap_or(&step.fired);
            let first = cycle.iter().min().copied();
            let is_new =
                !reported.contains(&first) && !cycle.iter().any(|&it| reported.contains(&Some(it)));
            if is_new && let Some(trace) = prover.witness(graph, &graph.way_to(place.way_in)) {
                reported.extend(cycle.iter().copied().map(Some).chain([first]));
                let template = prover.template;
                let root = &template.state(StateId::ROOT).name.span;
                let span = first.map_or(root, |first| &template.transition(first).trigger_span);
                let message = format!("raised signals never settle{}", through(prover, cycle));
                let problem = traced(Rule::SignalLoop, span, &message, trace);
                found.push(problem.with_help("guard one of them, or wait a tick with `after: 1`"));
            }
        }
    }
    found
}

fn through(prover: &Prover<'_>, cycle: &[TransitionId]) -> String {
    let mut states: Vec<_> =
        cycle.iter().map(|&it| prover.template.transition(it).source).collect();
    states.sort_unstable();
    states.dedup();
    states.retain(|&state| state != StateId::ROOT);
    if states.is_empty() { String::new() } else { format!(" in {}", prover.listing(&states)) }
}
