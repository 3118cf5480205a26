//! States that are combined in a way that has no meaning.

use fsm_core::{NodeKind, StateId};
use fsm_value::{Diagnostic, Diagnostics, Rule};

use crate::ast::Template;

pub(super) fn check(template: &mut Template, diagnostics: &mut Diagnostics) {
    let misbuilt = template.state_ids().filter_map(|id| Some((id, fault(template, id)?)));
    let mut faults: Vec<_> = misbuilt.collect();
    faults.extend(default_cycles(template, &faults));
    for (id, (problem, help)) in faults {
        let state = &mut template.states[id.index()];
        (state.is_broken, state.has_broken_initial) = (true, true);
        let message = format!("`{}` {problem}", state.name.text);
        diagnostics.push(
            Diagnostic::new(Rule::InvalidStructure, &state.name.span, message).with_help(help),
        );
    }
}

/// What is wrong with a state, and the fix.
type Fault = (&'static str, &'static str);

fn fault(template: &Template, id: StateId) -> Option<Fault> {
    let state = template.state(id);
    Some(match template.kind(id) {
        NodeKind::History if template.parent(id) == StateId::ROOT => (
            "is a history state at the top level",
            "move it into the state whose children it should restore",
        ),
        NodeKind::History if !state.children.is_empty() || !state.histories.is_empty() => {
            ("is a history state, so it cannot have children", "make them its siblings")
        }
        NodeKind::History if !state.transitions.is_empty() => (
            "is a history state, so it cannot have transitions",
            "use `initial` to say where it goes when nothing is remembered",
        ),
        NodeKind::History
            if !state.tags.is_empty()
                || template.variables_of(id).count() + template.deferrals_of(id).count() > 0 =>
        {
            (
                "is a history state, which is never active",
                "move `vars`, `tags` and `defer` to its parent",
            )
        }
        NodeKind::History if state.is_final => {
            ("is a history state, so it cannot be final", "remove `final`")
        }
        NodeKind::Parallel if state.children.is_empty() => {
            ("is parallel but has only history states", "give it regions")
        }
        _ if state.is_final && template.is_region(id) => {
            ("is a region, so it cannot be final", "give it a final child instead")
        }
        _ => return None,
    })
}

/// A default leads to at most one state that is no deeper, so the search is a walk along chains.
fn default_cycles(template: &Template, known: &[(StateId, Fault)]) -> Vec<(StateId, Fault)> {
    let next = |id: StateId| {
        let state = template.state(id);
        let outer = if template.kind(id) == NodeKind::History { template.parent(id) } else { id };
        match state.initial[..] {
            [] if outer != id && !state.has_broken_initial => Some(outer),
            [only] if template.kind(only) == NodeKind::History => Some(only),
            _ => None,
        }
    };
    let mut walk_of = vec![None; template.states.len()];
    for (id, _) in known {
        walk_of[id.index()] = Some(StateId::ROOT);
    }
    let mut cycles = Vec::new();
    for start in template.state_ids().filter(|&id| template.kind(id) == NodeKind::History) {
        let mut chain = std::iter::successors(Some(start), |&id| next(id));
        let met = chain.find_map(|id| Some((id, walk_of[id.index()].replace(start)?)));
        if let Some((id, _)) = met.filter(|&(_, walk)| walk == start) {
            let help = "give the history state an `initial` that names an ordinary state";
            cycles.push((id, ("has defaults that lead back to itself", help)));
        }
    }
    cycles
}
