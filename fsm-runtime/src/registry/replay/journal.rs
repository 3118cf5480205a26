//! A recording in progress.

use std::fmt::Display;

use serde::Serialize;

use super::format::{Call, Census, Entry, Event, Recording, Who};
use super::scribe::Scribe;
use crate::registry::saving::Encoder;
use crate::save::format::Version;
use crate::save::{Datum, Problem, SaveError, Snapshot};
use crate::{Context, EntityKey, Error, Handle, Runtime};

/// Takes down what machines do, and during a recording what the caller does.
pub(in crate::registry) struct Journal<E> {
    pub(super) encode: Encoder<E>,
    /// A replay has none, and only wants the trace of one call.
    start: Option<Snapshot>,
    pub(super) calls: Vec<Entry>,
    touched: Vec<Touched>,
    /// The first thing that could not be recorded.
    pub(super) problem: Option<SaveError>,
}

/// Something that the caller may have changed since the last call.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::registry) enum Touched {
    Data(Handle),
    Storage,
    Bindings,
    Everything,
}

impl<E> Journal<E> {
    pub(super) fn new(start: Option<Snapshot>) -> Self
    where
        E: Serialize,
    {
        Self { encode: Datum::of, start, calls: Vec::new(), touched: Vec::new(), problem: None }
    }

    pub(super) fn who(&self, entity: Option<&E>, name: &str) -> Result<Who, SaveError> {
        Ok(Who { name: name.to_owned(), entity: entity.map(self.encode).transpose()? })
    }

    pub(in crate::registry) fn trace(
        &mut self,
        entity: Option<&E>,
        name: &str,
        event: &dyn Display,
    ) {
        match (self.who(entity, name), self.calls.last_mut()) {
            (Ok(machine), Some(entry)) => {
                entry.trace.push(Event { machine, event: event.to_string() });
            }
            (Ok(_), None) => {}
            (Err(problem), _) => _ = self.problem.get_or_insert(problem),
        }
    }

    pub(super) fn add(&mut self, call: Result<Option<Call>, SaveError>) {
        match call {
            Ok(call) => self.calls.extend(call.map(|call| Entry { call, trace: Vec::new() })),
            Err(problem) => _ = self.problem.get_or_insert(problem),
        }
    }
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Takes a snapshot, and from now on records each call and what the machines do in it. Any
    /// earlier recording is dropped. Ticks are slower meanwhile, as they are with an observer.
    ///
    /// # Errors
    ///
    /// As for [`snapshot`](Self::snapshot).
    pub fn start_recording(&mut self) -> Result<(), Error<E>>
    where
        E: Serialize,
    {
        self.desk.observers.journal = Some(Box::new(Journal::new(Some(self.snapshot()?))));
        Ok(())
    }

    /// Whether calls are being recorded.
    #[inline]
    #[must_use]
    pub fn is_recording(&self) -> bool {
        self.desk.observers.journal.as_ref().is_some_and(|journal| journal.start.is_some())
    }

    /// Stops recording, and gives the recording.
    ///
    /// # Errors
    ///
    /// If there was none, or a call could not be recorded: its payload is not
    /// [registered](Self::register_payload), its data cannot be saved, or it changed the bindings.
    pub fn stop_recording(&mut self) -> Result<Recording, Error<E>> {
        self.record(|_| Ok(None));
        let none = || SaveError::from(Problem::Recording("nothing is being recorded".to_owned()));
        let journal = self.desk.observers.journal.take().ok_or_else(none)?;
        let end = self.census(&journal);
        let Journal { start, calls, problem, .. } = *journal;
        problem.map_or(Ok(()), Err)?;
        Ok(Recording {
            version: Version::CURRENT,
            start: start.ok_or_else(none)?,
            calls,
            end: end?,
        })
    }

    /// Every machine's checksum, as an event.
    pub(super) fn census(&self, journal: &Journal<E>) -> Result<Census, SaveError> {
        let events = self.machines().map(|machine| {
            let checksum = self.checksum_of(machine.handle().key)?;
            let event =
                format!("is left in {}{}{checksum:016x}", machine.state(), Census::CHECKSUM);
            Ok(Event { machine: journal.who(machine.entity(), machine.name())?, event })
        });
        events.collect::<Result<_, _>>().map(Census)
    }

    /// `describe` gives nothing for a call that is certain to change nothing.
    #[cold]
    pub(in crate::registry) fn record(
        &mut self,
        describe: impl FnOnce(Scribe<'_, F, E>) -> Result<Option<Call>, SaveError>,
    ) {
        let Some(mut journal) = self.desk.observers.journal.take() else { return };
        let mut touched = std::mem::take(&mut journal.touched);
        // A snapshot has all data in it, and needs the storage to be there before it.
        if touched.contains(&Touched::Everything) {
            touched.retain(|it| matches!(it, Touched::Storage | Touched::Bindings));
            touched.push(Touched::Everything);
        }
        for touched in touched {
            let call = Scribe { runtime: self, journal: &journal }.touched(touched);
            journal.add(call);
        }
        let call = describe(Scribe { runtime: self, journal: &journal });
        journal.add(call);
        self.desk.observers.journal = Some(journal);
    }

    pub(in crate::registry) fn touch(&mut self, touched: Touched) {
        let Some(journal) = &mut self.desk.observers.journal else { return };
        if journal.touched.last() != Some(&touched) {
            journal.touched.push(touched);
        }
    }
}
