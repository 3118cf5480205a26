//! A compiled machine's `data`, and that of its states. Generated code lists them.

use std::fmt;
use std::hash::Hasher;

use fsm_core::StateId;
use fsm_save::{Checksum, Datum, FromDatum, Problem, SaveError, SavedData, SavedMachine, encode};
use serde::Serialize;

use super::index::StateIndex;
use crate::chart::labels::Labels;

/// Data that can be saved.
#[diagnostic::on_unimplemented(
    message = "a machine with the data `{Self}` cannot be saved",
    note = "derive `Serialize` and `Deserialize` for it"
)]
pub trait Portable<const BORROWS: bool>: Serialize + FromDatum<BORROWS> {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + FromDatum<BORROWS>, const BORROWS: bool> Portable<BORROWS> for T {}

/// Takes the data that a machine has.
#[expect(clippy::missing_errors_doc, reason = "only generated code calls these")]
pub trait DataSink {
    /// The machine's own.
    fn put<const B: bool>(&mut self, data: Option<&impl Portable<B>>) -> Result<(), SaveError>;

    /// That of a state.
    fn put_state<const B: bool>(
        &mut self,
        state: u32,
        data: Option<&impl Portable<B>>,
    ) -> Result<(), SaveError>;
}

pub(super) struct Writer<'a> {
    pub(super) labels: &'a dyn Labels,
    pub(super) saved: &'a mut SavedMachine,
}

impl DataSink for Writer<'_> {
    fn put<const B: bool>(&mut self, data: Option<&impl Portable<B>>) -> Result<(), SaveError> {
        data.map(Datum::checked).transpose().map(|data| self.saved.data = data)
    }

    fn put_state<const B: bool>(
        &mut self,
        state: u32,
        data: Option<&impl Portable<B>>,
    ) -> Result<(), SaveError> {
        let Some(data) = data else { return Ok(()) };
        let state = self.labels.state_name(StateId(state)).to_owned();
        self.saved.state_data.push(SavedData { state, data: Datum::checked(data)? });
        Ok(())
    }
}

impl DataSink for Checksum {
    fn put<const B: bool>(&mut self, data: Option<&impl Portable<B>>) -> Result<(), SaveError> {
        self.put_state(0, data)
    }

    fn put_state<const B: bool>(
        &mut self,
        state: u32,
        data: Option<&impl Portable<B>>,
    ) -> Result<(), SaveError> {
        let Some(data) = data else { return Ok(()) };
        self.write_u32(state);
        encode(data).map(|tree| self.write_tree(&tree))
    }
}

/// Gives out the data of a saved machine.
pub struct DataSource<'a> {
    labels: &'a dyn Labels,
    own: Option<&'a Datum>,
    of_states: Vec<(StateId, &'a Datum)>,
    /// The states that must have their data, and alone may. A machine that does not run has no such rule.
    alive: Option<Vec<StateId>>,
}

#[expect(clippy::missing_errors_doc, reason = "only generated code calls these")]
impl<'a> DataSource<'a> {
    pub(super) fn new(
        saved: &'a SavedMachine,
        states: &StateIndex<'a>,
        alive: Option<Vec<StateId>>,
    ) -> Result<Self, SaveError> {
        let of_states = saved.state_data.iter().map(|it| Ok((states.find(&it.state)?, &it.data)));
        let of_states = of_states.collect::<Result<_, SaveError>>()?;
        Ok(Self { labels: states.labels, own: saved.data.as_ref(), of_states, alive })
    }

    /// The machine's own data, or else its default.
    pub fn take<const B: bool, T: FromDatum<B>>(
        &mut self,
        default: Option<fn() -> T>,
    ) -> Result<T, SaveError> {
        match (self.own.take(), default) {
            (Some(data), _) if size_of::<T>() > 0 => data.read_as(),
            (Some(data), _) => data.read_as().map_err(|_| Problem::UnwantedData(None).into()),
            (None, Some(default)) => Ok(default()),
            (None, None) => Err(Problem::MissingData(None).into()),
        }
    }

    /// The data of a state, or else a fresh one if it needs any.
    pub fn take_state<const B: bool, T: FromDatum<B>>(
        &mut self,
        state: u32,
        fresh: Option<fn() -> T>,
    ) -> Result<Option<T>, SaveError> {
        let is_alive = self.alive.as_ref().map(|alive| alive.contains(&StateId(state)));
        let place = self.of_states.iter().position(|(owner, _)| owner.0 == state);
        match (place, is_alive) {
            (Some(place), None | Some(true)) => {
                self.of_states.swap_remove(place).1.read_as().map(Some)
            }
            (None, Some(true)) => match fresh {
                Some(fresh) => Ok(Some(fresh())),
                None => Err(Problem::MissingData(Some(self.name(StateId(state)))).into()),
            },
            _ => Ok(None),
        }
    }

    /// Refuses to lose what has not been taken.
    pub(super) fn finish(self) -> Result<(), SaveError> {
        match (self.own, self.of_states.first()) {
            (None, None) => Ok(()),
            (_, left) => Err(Problem::UnwantedData(left.map(|&(it, _)| self.name(it))).into()),
        }
    }

    fn name(&self, state: StateId) -> String {
        self.labels.state_name(state).to_owned()
    }
}

impl fmt::Debug for DataSource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DataSource").finish_non_exhaustive()
    }
}
