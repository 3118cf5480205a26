//! Transitions after which some states are never active again.

use fsm_core::{StateId, TransitionId};
use fsm_template::ast::{Effect, Template};

/// The transitions that abandon everything for a top-level state from which nothing leads back to
/// one of `states`. O(n) in the size of the template.
pub(super) fn one_way(template: &Template, states: &[StateId]) -> Vec<TransitionId> {
    let tops = tops(template);
    let leads_back = leading_to(template, &tops, states);
    let is_one_way = |&id: &TransitionId| match &template.transition(id).effect {
        Effect::Go { domain: StateId::ROOT, targets } => {
            targets.iter().all(|target| !leads_back[tops[target.index()].index()])
        }
        _ => false,
    };
    template.transition_ids().filter(is_one_way).collect()
}

/// For each state, the top-level one that it is in. The template is its own.
fn tops(template: &Template) -> Vec<StateId> {
    let mut tops = vec![StateId::ROOT];
    for state in template.state_ids().skip(1) {
        let parent = template.parent(state);
        tops.push(if parent == StateId::ROOT { state } else { tops[parent.index()] });
    }
    tops
}

/// For each top-level state, whether it leads to one of `states`. A `pop` only goes back.
fn leading_to(template: &Template, tops: &[StateId], states: &[StateId]) -> Vec<bool> {
    let mut sources = vec![Vec::new(); tops.len()];
    for transition in &template.transitions {
        if let Some(target) = transition.targets().first() {
            sources[tops[target.index()].index()].push(tops[transition.source.index()]);
        }
    }
    let running = template.state(StateId::ROOT).children.iter().copied();
    sources[StateId::ROOT.index()].extend(running.filter(|&top| !template.ends_machine(top)));
    let mut open: Vec<_> = states.iter().map(|state| tops[state.index()]).collect();
    let mut leads = vec![false; tops.len()];
    while let Some(top) = open.pop() {
        leads[top.index()] = true;
        open.append(&mut sources[top.index()]);
    }
    leads
}
