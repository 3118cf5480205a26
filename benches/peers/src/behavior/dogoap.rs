//! `plan` in dogoap.

use dogoap::prelude::*;

use super::ours::plan::{Facts, GOAL, STEPS, World, starts};
use crate::peers::contender;
use crate::workloads::{Contender, digest};

/// In the order of `Fact`.
const NAMES: [&str; 10] =
    ["gun", "ammo", "loaded", "spotted", "near", "knife", "covered", "healthy", "medkit", "won"];

fn data(facts: Facts) -> impl Iterator<Item = (&'static str, Datum)> {
    facts.iter().map(|&(fact, value)| (NAMES[fact as usize], Datum::Bool(value)))
}

fn action((index, (needs, gives, cost)): (usize, (Facts, Facts, usize))) -> Action {
    let action = data(needs).fold(Action::new(&index.to_string()), |action, (key, value)| {
        action.with_precondition(key, Compare::Equals(value))
    });
    data(gives)
        .fold(action, |action, (key, value)| action.add_mutator(Mutator::Set(key.into(), value)))
        .set_cost(cost)
}

fn state(world: World) -> LocalState {
    let facts = NAMES.into_iter().zip(world.facts);
    facts.fold(LocalState::new(), |state, (key, value)| state.with_datum(key, Datum::Bool(value)))
}

/// Only the search is timed: the actions, the goal and the states are built beforehand.
pub(crate) fn plan() -> impl Contender {
    let actions: Vec<_> = STEPS.into_iter().enumerate().map(action).collect();
    let goal = data(GOAL)
        .fold(Goal::new(), |goal, (key, value)| goal.with_req(key, Compare::Equals(value)));
    let starts: Vec<_> = starts().into_iter().map(state).collect();
    contender(
        vec![0; starts.len()],
        move |costs| {
            for (start, cost) in starts.iter().zip(costs) {
                *cost = make_plan(start, &actions, &goal).expect("every start has a plan").1;
            }
        },
        |costs| digest(costs.iter().map(|&cost| cost as u64)),
    )
}
