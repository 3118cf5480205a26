//! Which transitions of one step could exit the same state. Only those pay for finding out.

use fsm_core::{NodeKind, StateId};

use crate::ast::{Template, Transition};

/// Whether a transition exits other regions than its own.
pub(super) fn leaves_its_region(template: &Template, transition: &Transition) -> bool {
    let mut outer = template.tree().path(transition.source).skip(1);
    let parallel = outer.find(|&state| template.kind(state) == NodeKind::Parallel);
    exited(transition).zip(parallel).is_some_and(|(domain, it)| template.tree().covers(domain, it))
}

/// By state, whether a tick can choose a transition that exits it before its own turn comes.
pub(super) fn preempted_states(template: &Template) -> Vec<bool> {
    let mut is_preempted = vec![false; template.states.len()];
    // States have their turns in document order, and each domain is a run of them.
    let mut exited_until = 0;
    for state in template.state_ids() {
        is_preempted[state.index()] = state.0 < exited_until;
        for (_, transition) in template.automatic_of(state) {
            let Some(domain) = exited(transition) else { continue };
            let reach = if leaves_its_region(template, transition) { domain } else { state };
            exited_until = exited_until.max(template.nodes[reach.index()].end.0);
        }
    }
    is_preempted
}

/// The state inside which a transition exits or pauses everything.
fn exited(transition: &Transition) -> Option<StateId> {
    (!transition.stays()).then(|| transition.domain().unwrap_or_default())
}
