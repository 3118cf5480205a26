//! From the states that a save names to a configuration.

use fsm_core::{Cells, CellsMut, Identity, Stamp, StateId, Status, View};
use fsm_save::{
    Ending, Id, Problem, SaveError, SavedHistory, SavedMachine, SavedNode, SavedSamples,
    SavedState, SavedTree,
};

use super::index::StateIndex;
use super::states::STOPS;
use super::values;
use crate::chart::place_error::PlaceError;
use crate::portable::node::NodeState;
use crate::portable::state::{ActiveState, Identified};
use crate::portable::trees::TreeState;
use crate::portable::{ImportError, PortableState, try_placing};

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

impl StateIndex<'_> {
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
