//! What machines have done, for a recording or a replay.

use std::fmt::Display;

use fsm_machine::request::Handle;
use fsm_save::{Call, Datum, Entry, Event, SaveError, SavedName, Snapshot};
use serde::Serialize;

/// How to save an entity, for code that does not know that it can be.
pub(crate) type Encoder<E> = fn(&E) -> Result<Datum, SaveError>;

/// Takes down what machines do, and during a recording what the caller does.
pub(crate) struct Journal<E> {
    pub(crate) encode: Encoder<E>,
    /// A replay has none, and only wants the trace of one call.
    pub(crate) start: Option<Snapshot>,
    pub(crate) calls: Vec<Entry>,
    pub(crate) touched: Vec<Touched>,
    /// See [`fsm_save::ByFirstLane`].
    pub(crate) is_by_first_lane: bool,
    /// The first thing that could not be recorded.
    pub(crate) problem: Option<SaveError>,
}

/// Something that the caller may have changed since the last call.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Touched {
    Data(Handle),
    Storage,
    Bindings,
    Everything,
}

impl<E> Journal<E> {
    pub(crate) fn new(start: Option<Snapshot>) -> Self
    where
        E: Serialize,
    {
        let (calls, touched, is_by_first_lane, problem) = Default::default();
        Self { encode: Datum::of, start, calls, touched, is_by_first_lane, problem }
    }

    pub(crate) fn who(&self, entity: Option<&E>, name: &str) -> Result<SavedName, SaveError> {
        Ok(SavedName { name: name.to_owned(), entity: entity.map(self.encode).transpose()? })
    }

    pub(crate) fn trace(&mut self, entity: Option<&E>, name: &str, event: &dyn Display) {
        match (self.who(entity, name), self.calls.last_mut()) {
            (Ok(machine), Some(entry)) => {
                entry.trace.push(Event { machine, event: event.to_string() });
            }
            (Ok(_), None) => {}
            (Err(problem), _) => _ = self.problem.get_or_insert(problem),
        }
    }

    pub(crate) fn add(&mut self, call: Result<Option<Call>, SaveError>) {
        match call {
            Ok(call) => self.calls.extend(call.map(|call| Entry { call, trace: Vec::new() })),
            Err(problem) => _ = self.problem.get_or_insert(problem),
        }
    }
}
