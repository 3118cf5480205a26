//! A configuration by the names of its states.

use std::collections::HashMap;

use fsm_core::{Cells, CellsMut, Fault, Identity, Progress, Stamp, StateId, Status, View};
use fsm_save::{
    Done, Ending, Id, Problem, SaveError, SavedHistory, SavedMachine, SavedNode, SavedSamples,
    SavedState, SavedTree, Stop,
};

use super::values;
use crate::chart::labels::Labels;
use crate::chart::place_error::PlaceError;
use crate::portable::node::NodeState;
use crate::portable::state::{ActiveState, Identified};
use crate::portable::trees::TreeState;
use crate::portable::values::Values;
use crate::portable::{ImportError, PortableState, try_placing};

const STOPS: [(Status, Stop); 7] = [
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

/// Gives out the ids of `count` values in turn. A save of version 1 has none.
fn identities(ids: &[Id], count: usize) -> Result<impl Iterator<Item = Identity>, SaveError> {
    if !ids.is_empty() && ids.len() != count {
        return Err(SaveError::invalid(format!(
            "there are {} `ids` for {count} values",
            ids.len()
        )));
    }
    Ok(ids.iter().map(|id| id.0).chain(std::iter::repeat(Identity::UNKNOWN)))
}

fn join<T: Copy>(values: &[T], ids: &mut impl Iterator<Item = Identity>) -> Vec<Identified<T>> {
    values.iter().zip(ids).map(|(&value, identity)| (identity, value)).collect()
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

/// A template's states by name.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct StateIndex<'a> {
    pub(super) labels: &'a dyn Labels,
    by_name: HashMap<&'a str, StateId>,
}

/// Where a saved machine is being restored.
#[derive(Clone, Copy)]
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct RestoreTarget<'a> {
    pub states: &'a StateIndex<'a>,
    /// The tick that its clocks are read against.
    pub now: u64,
    /// For a machine that was saved before its template drew random numbers.
    pub seed: u64,
}

impl<'a> StateIndex<'a> {
    pub fn new(labels: &'a dyn Labels) -> Self {
        let states = (1..labels.shape().nodes.len()).map(StateId::new);
        Self { labels, by_name: states.map(|state| (labels.state_name(state), state)).collect() }
    }

    pub(super) fn find(&self, name: &str) -> Result<StateId, SaveError> {
        self.by_name.get(name).copied().ok_or_else(|| Problem::UnknownState(name.into()).into())
    }

    pub(super) fn find_or_root(&self, name: Option<&str>) -> Result<StateId, SaveError> {
        name.map_or(Ok(StateId::ROOT), |name| self.find(name))
    }

    fn portable(&self, saved: &SavedMachine) -> Result<PortableState, SaveError> {
        let history = saved.history.iter().map(|SavedHistory { state, remembers }| {
            let inside: Result<_, _> = remembers.iter().map(|name| self.find(name)).collect();
            Ok((self.find(state)?, inside?))
        });
        let samples = saved.samples.iter().map(|SavedSamples { values, state, ids }| {
            let samples = join(values, &mut identities(ids, values.len())?);
            Ok((self.find_or_root(state.as_deref())?, samples))
        });
        let portable = PortableState {
            active: self.layer(&saved.states)?,
            stack: saved.stack.iter().map(|layer| self.layer(layer)).collect::<Result<_, _>>()?,
            history: history.collect::<Result<_, SaveError>>()?,
            samples: samples.collect::<Result<_, SaveError>>()?,
            random: saved.random.map(i64::cast_unsigned),
            trees: saved.behaviors.iter().map(|tree| self.tree(tree)).collect::<Result<_, _>>()?,
        };
        Ok(portable.resumed_if_empty())
    }

    fn tree(
        &self,
        SavedTree { state, outline, nodes }: &SavedTree,
    ) -> Result<TreeState, SaveError> {
        let branch =
            |&SavedNode { place, running, ticks, ref words, id, kind, depth, told }| NodeState {
                place,
                identity: id.0,
                kind,
                depth,
                is_told: told,
                is_running: running,
                ticks,
                words: words.iter().map(|it| it.cast_unsigned()).collect(),
            };
        Ok(TreeState {
            owner: self.find(state)?,
            outline: *outline,
            nodes: nodes.iter().map(branch).collect(),
        })
    }

    fn layer(&self, saved: &[SavedState]) -> Result<Vec<ActiveState>, SaveError> {
        let mut states = saved.iter().map(|it| self.state(it)).collect::<Result<Vec<_>, _>>()?;
        states.sort_by_key(|active| active.state);
        if states.is_empty() || states.array_windows().any(|[a, b]| a.state == b.state) {
            return Err(SaveError::invalid("a list of states is empty, or has one twice"));
        }
        if try_placing(self.labels.shape(), &states).is_err() {
            // A leaf may have moved to another parent since the save.
            let leaves: Vec<_> = states.iter().filter(|it| it.is_leaf).map(|it| it.state).collect();
            let shape = self.labels.shape();
            let is_left =
                |active: &ActiveState| leaves.iter().any(|&leaf| shape.covers(active.state, leaf));
            states.retain(|active| leaves.is_empty() || is_left(active));
        }
        Ok(states)
    }

    fn state(&self, saved: &SavedState) -> Result<ActiveState, SaveError> {
        let SavedState { name, leaf, ticks, spent, repeats, delays, ids, done, ending, .. } = saved;
        if let Some(ticks) = repeats.iter().chain([ticks]).find(|&&it| it > Stamp::MAX_ELAPSED / 2)
        {
            return Err(SaveError::invalid(format!("no state can have lasted {ticks} ticks")));
        }
        let ids = &mut identities(ids, spent.len() + repeats.len() + delays.len())?;
        Ok(ActiveState {
            state: self.find_or_root(name.as_deref())?,
            is_leaf: *leaf,
            ticks: *ticks,
            spent: join(spent, ids),
            repeats: join(repeats, ids),
            delays: join(delays, ids),
            done: done.0.map(|id| id.0),
            ending: ending.map(|it| (it == Ending::Success).into()),
        })
    }

    fn import_error(&self, import_error: ImportError) -> SaveError {
        let name = |state| self.labels.state_name(state);
        SaveError::invalid(match import_error {
            ImportError::Misplaced(misplaced) => PlaceError::new(misplaced).map(name).to_string(),
            ImportError::NeverPaused(state) => format!(
                "`{}` is paused, and no `push` pauses it now; drop it in a `Migration`",
                name(state)
            ),
            ImportError::TreeState(state) => {
                format!("the behavior of `{}` cannot stand like that", name(state))
            }
            ImportError::AlreadyPaused(state) => {
                format!("`{}` is on the stack already", name(state))
            }
        })
    }
}

impl RestoreTarget<'_> {
    /// Refuses a running machine in which the condition at this index of `never` holds. One that has yet to try `always` is
    /// not at rest, and is checked once it has.
    pub(super) fn check(
        self,
        cells: &impl Cells,
        status: Status,
        broken: Option<usize>,
    ) -> Result<(), SaveError> {
        let is_at_rest = !self.states.labels.shape().is_unsettled(cells);
        let broken = broken.filter(|_| status.is_running() && is_at_rest);
        let invariant = broken.map(|index| self.states.labels.invariant(index).to_owned());
        invariant.map_or(Ok(()), |it| Err(Problem::InvariantViolated(it).into()))
    }

    /// Writes a machine's states, variables and kept signals to a new configuration, and tells whether it runs.
    pub(super) fn import(
        self,
        saved: &SavedMachine,
        cells: &mut impl CellsMut,
    ) -> Result<Status, SaveError> {
        let (labels, mut portable) = (self.states.labels, self.states.portable(saved)?);
        portable.random.get_or_insert(self.seed);
        portable
            .import(labels.shape(), cells, self.now)
            .map_err(|it| self.states.import_error(it))?;
        let losses = values::read(saved, self.states)?.import(labels, cells, self.now);
        if let Some(&loss) = losses.first() {
            return Err(values::refusal(loss, labels));
        }
        let stop = STOPS.into_iter().find(|&(_, stop)| Some(stop) == saved.stopped);
        let leaf = View { shape: labels.shape(), cells, now: self.now }.first_leaf(StateId::ROOT);
        if stop.is_none() && labels.shape().node(leaf).ends {
            let leaf = labels.state_name(leaf);
            return Err(SaveError::invalid(format!("it is running in `{leaf}`, which ends it")));
        }
        Ok(stop.map_or(Status::Running, |(status, _)| status))
    }
}
