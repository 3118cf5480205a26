//! From a configuration to the states of a save, by their names.

use fsm_core::{Cells, Fault, Progress, StateId, Status, View};
use fsm_save::{
    Done, Ending, Id, SaveError, SavedHistory, SavedMachine, SavedNode, SavedSamples, SavedState,
    SavedTree, Stop,
};

use super::values;
use crate::chart::labels::Labels;
use crate::portable::PortableState;
use crate::portable::node::NodeState;
use crate::portable::state::{ActiveState, Identified};
use crate::portable::trees::TreeState;
use crate::portable::values::Values;

pub(super) const STOPS: [(Status, Stop); 7] = [
    (Status::Ended, Stop::Ended),
    (Status::Cancelled, Stop::Cancelled),
    (Status::Faulted(Fault::QueueOverflow), Stop::QueueOverflow),
    (Status::Faulted(Fault::StepLimit), Stop::StepLimit),
    (Status::Faulted(Fault::NoRuntime), Stop::NoRuntime),
    (Status::Faulted(Fault::InvariantViolated), Stop::InvariantViolated),
    (Status::Faulted(Fault::NoRoom), Stop::NoRoom),
];

/// All of a machine but its data.
pub(super) fn save(
    labels: &dyn Labels,
    cells: &impl Cells,
    status: Status,
    now: u64,
) -> Result<SavedMachine, SaveError> {
    if status == Status::Faulted(Fault::Panicked) {
        return Err(SaveError::invalid(
            "a hook panicked, and left the machine half way through a step",
        ));
    }
    let PortableState { active, stack, history, samples, random, trees } =
        PortableState::export(View { shape: labels.shape(), cells, now });
    let values = Values::export(labels, cells, now);
    let name = |state| labels.state_name(state).to_owned();
    let name_or_none = |state| (state != StateId::ROOT).then(|| name(state));
    let layer = |states: Vec<ActiveState>| {
        let saved = states.into_iter().map(|it| save_state(name_or_none(it.state), it, &values));
        saved.filter(|state| *state != SavedState::default()).collect()
    };
    let history = history.into_iter().map(|(state, inside)| SavedHistory {
        state: name(state),
        remembers: inside.into_iter().map(name).collect(),
    });
    let samples = samples.into_iter().map(|(state, samples)| {
        let mut ids = Vec::new();
        SavedSamples { values: split(samples, &mut ids), state: name_or_none(state), ids }
    });
    Ok(SavedMachine {
        states: layer(active),
        stack: stack.into_iter().map(layer).collect(),
        history: history.collect(),
        samples: samples.collect(),
        random: random.map(u64::cast_signed),
        behaviors: trees.into_iter().map(|tree| save_tree(name(tree.owner), tree)).collect(),
        stopped: STOPS.into_iter().find(|stop| stop.0 == status).map(|(_, stop)| stop),
        ..SavedMachine::default()
    })
}

fn save_state(name: Option<String>, active: ActiveState, values: &Values<'_>) -> SavedState {
    let mut ids = Vec::new();
    let is_template = active.state == StateId::ROOT;
    SavedState {
        name,
        leaf: active.is_leaf,
        ticks: active.ticks,
        spent: split(active.spent, &mut ids),
        repeats: split(active.repeats, &mut ids),
        delays: split(active.delays, &mut ids),
        ids,
        done: Done(active.done.map(Id)),
        ending: active
            .ending
            .map(|it| if it == Progress::Success { Ending::Success } else { Ending::Failure }),
        vars: values::save_variables(values, active.state),
        kept: values.kept.iter().filter(|_| is_template).map(values::save_signal).collect(),
        unsettled: is_template && values.is_unsettled,
        children: None,
    }
}

/// Gives the values, and adds what they are known by to `ids`.
fn split<T>(kept: Vec<Identified<T>>, ids: &mut Vec<Id>) -> Vec<T> {
    ids.extend(kept.iter().map(|&(identity, _)| Id(identity)));
    kept.into_iter().map(|(_, value)| value).collect()
}

fn save_tree(state: String, TreeState { outline, nodes, .. }: TreeState) -> SavedTree {
    let node =
        |NodeState { place, identity, kind, depth, is_running, is_told, ticks, words }| SavedNode {
            place,
            id: Id(identity),
            kind,
            depth,
            told: is_told,
            running: is_running,
            ticks,
            words: words.into_iter().map(u64::cast_signed).collect(),
        };
    SavedTree { state, outline, nodes: nodes.into_iter().map(node).collect() }
}
