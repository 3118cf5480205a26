//! Choosing the states by which a chart's machines are [grouped](Grouping).

use fsm_core::{Grouping, NodeKind, StateId};
use fsm_value::sort::Arrange;

use super::cells::Layout;
use crate::ast::Template;
use crate::chart::GroupingTables;

/// It goes by the lanes in which some state needs every tick, and tells those states apart. The others mostly do nothing
/// in a tick. Where no state does, only the machines that are about to move are ticked, and every state counts.
pub(super) fn build(template: &Template, layout: &Layout) -> GroupingTables {
    let lane_of = |state| layout.of(state).lane;
    let mut states = polling_states(template, layout);
    if states.is_empty() {
        states.extend(template.state_ids().filter(|&it| is_held(template, it)));
    }
    states.arrange_by_key(|&it| (lane_of(it), it));
    let by_lane = || states.chunk_by(|&a, &b| lane_of(a) == lane_of(b));
    let lanes: Vec<_> = by_lane().map(|it| lane_of(it[0])).collect();
    let (most, all) = (usize::from(Grouping::MOST), template.nodes.len());
    let (mut told_apart, mut weights, mut count) = (Vec::new(), Vec::new(), all);
    if lanes.len() > 1 {
        count = 1;
        for states in by_lane() {
            let fitting = &states[..states.len().min(most / count - 1)];
            count *= fitting.len() + 1;
            told_apart.push(fitting);
        }
        weights.resize(all, 0);
        Grouping::weigh(&told_apart, &mut weights);
    }
    let count = count.next_power_of_two().min(most).try_into().unwrap_or(Grouping::MOST);
    let told_apart = told_apart.into_iter().map(Vec::from).collect();
    GroupingTables { lanes, told_apart, weights, count }
}

/// Those that a lane can hold while it has a state that needs every tick.
fn polling_states(template: &Template, layout: &Layout) -> Vec<StateId> {
    let (mut polls, mut states) = (vec![false; template.nodes.len()], Vec::new());
    for state in template.state_ids().skip(1).filter(|&it| !template.is_region(it)) {
        let parent = template.parent(state);
        let inherits = polls[parent.index()] && layout.of(parent).lane == layout.of(state).lane;
        polls[state.index()] = inherits || template.polls(state);
        states.extend((polls[state.index()] && is_held(template, state)).then_some(state));
    }
    states
}

fn is_held(template: &Template, state: StateId) -> bool {
    matches!(template.kind(state), NodeKind::Leaf | NodeKind::Parallel)
        && !template.is_region(state)
}
