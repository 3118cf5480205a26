//! `signal-loop`.

use std::collections::HashSet;

use fsm_core::{StateId, TransitionId};
use fsm_template::sort::Arrange;
use fsm_template::{Diagnostic, Rule, Trace};

use crate::graph::Graph;
use crate::prover::Prover;

/// One warning for each set of transitions that go round.
pub(super) fn check(prover: &mut Prover<'_>, graphs: &[Graph]) -> Vec<Diagnostic> {
    let (mut found, mut reported) = (Vec::new(), HashSet::new());
    for graph in graphs {
        let mut faults: Vec<_> =
            (0..graph.moves.len()).filter(|&step| graph.moves[step].cycle.is_some()).collect();
        faults.arrange_by_key(|&step| graph.moves[step].rank);
        for last in faults {
            let step = &graph.moves[last];
            let cycle = step.cycle.as_deref().filter(|cycle| !cycle.is_empty());
            let cycle = cycle.unwrap_or(&graph.fired[step.fired]);
            let first = cycle.iter().min().copied();
            let marks = || cycle.iter().copied().map(Some).chain([first]);
            if !marks().any(|mark| reported.contains(&mark))
                && let Ok(trace) = prover.witness_to(graph, last)
            {
                reported.extend(marks());
                found.push(report(prover, cycle, trace));
            }
        }
    }
    found
}

fn report(prover: &Prover<'_>, cycle: &[TransitionId], trace: Trace) -> Diagnostic {
    let template = prover.template;
    let root = &template.state(StateId::ROOT).name.span;
    let span = cycle.iter().min().map_or(root, |&first| &template.transition(first).trigger_span);
    let message = format!("raised signals never settle{}", through(prover, cycle));
    Diagnostic::new(Rule::SignalLoop, span, message)
        .with_trace(trace)
        .with_help("guard one of them, or wait a tick with `after: 1`")
}

fn through(prover: &Prover<'_>, cycle: &[TransitionId]) -> String {
    let mut states: Vec<_> =
        cycle.iter().map(|&it| prover.template.transition(it).source).collect();
    states.arrange();
    states.dedup();
    states.retain(|&state| state != StateId::ROOT);
    if states.is_empty() { String::new() } else { format!(" in {}", prover.listing(&states)) }
}
