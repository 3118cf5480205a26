//! `unkept-signal`, and the bound on how many signals a machine keeps.

use fsm_core::{NodeKind, StateId};
use fsm_value::{Diagnostic, Diagnostics, Rule};

use crate::ast::{Template, Transition, Trigger};
use crate::limits::MAX_KEPT;

pub(super) fn check(template: &Template, diagnostics: &mut Diagnostics) {
    let Some((_, last)) = template.deferrals.last() else { return };
    if template.kept_places() > MAX_KEPT {
        let message = format!("the template could keep more than {MAX_KEPT} signals");
        let problem = Diagnostic::new(Rule::TooLarge, last, message);
        diagnostics.push(problem.with_help("give them less `room`"));
    }
    let mut listeners = vec![Vec::new(); template.signals.len()];
    for transition in &template.transitions {
        if let Trigger::Signal(signal) = transition.trigger {
            listeners[signal.index()].push(transition);
        }
    }
    for (deferral, span) in &template.deferrals {
        let all = &listeners[deferral.signal.index()];
        let Some(rival) = in_another_region(template, deferral.state, all) else { continue };
        let (signal, state) =
            (&template.signals[deferral.signal.index()].text, template.name(rival.source));
        let message =
            format!("`{signal}` is not kept while `{state}`, in another region, takes it");
        let problem = Diagnostic::new(Rule::UnkeptSignal, span, message)
            .with_related(&rival.trigger_span, "this uses it up");
        diagnostics
            .push(problem.with_help("give that transition a signal of its own, or guard it"));
    }
}

/// One of some transitions, which are in document order, whose state is in another region than `state`. O(depth × log n).
fn in_another_region<'a>(
    template: &Template,
    state: StateId,
    all: &[&'a Transition],
) -> Option<&'a Transition> {
    let end = |state: StateId| template.nodes[state.index()].end;
    let first_in = |from, until| {
        all.get(all.partition_point(|it| it.source < from)).filter(|it| it.source < until)
    };
    let mut regions = template
        .tree()
        .path(state)
        .filter(|&it| template.kind(template.parent(it)) == NodeKind::Parallel);
    regions.find_map(|region| {
        let parallel = template.parent(region);
        first_in(parallel.next(), region).or_else(|| first_in(end(region), end(parallel))).copied()
    })
}
