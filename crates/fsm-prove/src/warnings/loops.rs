//! `signal-loop`.

use fsm_core::{Fault, StateId, TransitionId};
use fsm_template::ast::Template;
use fsm_template::sort::Arrange;
use fsm_template::{Diagnostic, Rule, Trace};

use crate::prover::Prover;
use crate::search::graph::Graph;
use crate::witness::is_guess;

/// Whether some call in it faults, or goes on for too long to try every way.
pub(super) fn is_suspect(graph: &Graph) -> bool {
    graph.moves.iter().any(|step| step.fault.is_some() || step.is_partial)
}

/// One warning for each set of transitions that go round.
pub(super) fn check<'a>(
    prover: &mut Prover<'_>,
    graphs: impl Iterator<Item = &'a Graph>,
) -> Vec<Diagnostic> {
    // By transition. The last is for a loop without any.
    let mut is_reported = vec![false; prover.template.transitions.len() + 1];
    let (mut found, none) = (Vec::new(), is_reported.len() - 1);
    for graph in graphs {
        let mut faults: Vec<_> =
            (0..graph.moves.len()).filter(|&step| graph.moves[step].cycle.is_some()).collect();
        faults.arrange_by_key(|&step| graph.moves[step].rank);
        for last in faults {
            let step = &graph.moves[last];
            let cycle = step.cycle.as_deref().filter(|cycle| !cycle.is_empty());
            let cycle = cycle.unwrap_or(&graph.fired[step.fired]);
            let marks =
                || cycle.iter().map(|id| id.index()).chain(cycle.is_empty().then_some(none));
            if !marks().any(|mark| is_reported[mark])
                && let Some(trace) = prover.witness_to(graph, last)
                && (!is_guess(&trace)
                    || step.fault == Some(Fault::StepLimit)
                        && !has_expressions(prover.template, cycle))
            {
                marks().for_each(|mark| is_reported[mark] = true);
                found.push(report(prover, step.fault, cycle, trace));
            }
        }
    }
    found
}

/// A loop without any is a mistake even if it took a guess to get there.
fn has_expressions(template: &Template, cycle: &[TransitionId]) -> bool {
    cycle.iter().any(|&id| template.transition(id).conditions().any(|it| template.has_formula(it)))
}

fn report(
    prover: &Prover<'_>,
    fault: Option<Fault>,
    cycle: &[TransitionId],
    trace: Trace,
) -> Diagnostic {
    let template = prover.template;
    let root = &template.state(StateId::ROOT).name.span;
    let span = cycle.iter().min().map_or(root, |&first| &template.transition(first).trigger_span);
    let is_always =
        !cycle.is_empty() && cycle.iter().all(|&id| template.transition(id).is_always());
    let (message, help) = if fault == Some(Fault::NoRoom) {
        let help = "give its `defer` more `room`, or a `for` so that the oldest gives way";
        ("a raised signal is deferred, and there is no room to keep it".to_owned(), help)
    } else {
        let what = if is_always { "`always` transitions" } else { "raised signals" };
        let help = "guard one of them, or wait a tick with `after: 1`";
        (format!("{what} never settle{}", through(prover, cycle)), help)
    };
    Diagnostic::new(Rule::SignalLoop, span, message).with_trace(trace).with_help(help)
}

fn through(prover: &Prover<'_>, cycle: &[TransitionId]) -> String {
    let mut states: Vec<_> =
        cycle.iter().map(|&it| prover.template.transition(it).source).collect();
    states.arrange();
    states.dedup();
    states.retain(|&state| state != StateId::ROOT);
    if states.is_empty() { String::new() } else { format!(" in {}", prover.listing(&states)) }
}
