//! Where pools leave requests and reports while their machines step.

use std::cell::Cell;

use fsm_core::{Observer, Trail, Witnesses};
use smol_str::SmolStr;

use super::engine::Fits;
use super::handle::Key;
use super::names::Names;
use super::observers::Observers;
use super::report::Report;
use super::request::{Request, Scope};
use super::slots::Record;
use super::{Error, Failure, Failures, MachineName};
use crate::EntityKey;
use crate::caller::{Link, Post};

/// What pools report to while their machines step.
pub(super) struct Desk<E> {
    pub(super) now: u64,
    pub(super) names: Names,
    pub(super) observers: Observers<E>,
    pub(super) requests: Vec<Letter<E>>,
    /// Machines that have stopped, and whose names are still to be freed.
    pub(super) stopped: Vec<Key>,
    pub(super) failures: Failures<E>,
}

/// A request and its sender, who may be gone when it is carried out.
pub(super) struct Letter<E> {
    pub(super) request: Request<E>,
    pub(super) entity: Option<E>,
    pub(super) name: SmolStr,
}

pub(super) struct Sender<'a, E> {
    pub(super) requests: &'a mut Vec<Letter<E>>,
    pub(super) names: &'a Names,
    pub(super) records: &'a [Record<E>],
    pub(super) cursor: &'a Cursor,
}

/// The machine that is stepping. A pool moves this on as it goes from one to the next.
#[derive(Default)]
pub(super) struct Cursor {
    /// Its index in [`Sender::records`].
    pub(super) place: Cell<u32>,
    pub(super) trail: Trail,
}

impl<'s, E: EntityKey> Sender<'s, E> {
    #[inline]
    fn record(&self) -> &'s Record<E> {
        &self.records[self.cursor.place.get() as usize]
    }

    #[inline]
    pub(super) fn link<'a, X: Fits<E>>(
        &'a mut self,
        now: u64,
        observer: Observer<'a>,
    ) -> Link<'a, X> {
        Link {
            now,
            entity: self.record().entity.as_ref().and_then(X::from_runtime),
            witnesses: Witnesses { observer, trail: Some(&self.cursor.trail) },
            post: self,
        }
    }
}

impl<E: EntityKey, X: Fits<E>> Post<X> for Sender<'_, E> {
    fn post(&mut self, Request { scope, verb }: Request<X>) {
        let scope = match scope {
            Scope::Global => Scope::Global,
            Scope::Own => Scope::Own,
            Scope::Entity(entity) => Scope::Entity(entity.into_runtime()),
        };
        let (entity, name) =
            (self.record().entity.clone(), self.names.text(self.record().name).clone());
        self.requests.push(Letter { request: Request { scope, verb }, entity, name });
    }

    #[cfg(feature = "behavior")]
    fn report(&mut self, spent: fsm_core::BudgetSpent) {
        Post::<X>::post(
            self,
            Request { scope: Scope::Global, verb: super::request::Verb::Report(spent) },
        );
    }

    fn is_runtime(&self) -> bool {
        true
    }
}

impl<E> Default for Desk<E> {
    fn default() -> Self {
        let (names, requests, stopped, failures) = Default::default();
        Self { now: 0, names, observers: Observers::default(), requests, stopped, failures }
    }
}

impl<E: EntityKey> Desk<E> {
    pub(super) fn name_of(&self, record: &Record<E>) -> MachineName<E> {
        MachineName {
            entity: record.entity.clone(),
            name: self.names.text(record.name).to_string(),
        }
    }

    pub(super) fn trace(&mut self, record: &Record<E>, event: &dyn std::fmt::Display) {
        self.observers.trace(record.entity.as_ref(), self.names.text(record.name), event);
    }

    pub(super) fn fail(&mut self, machine: MachineName<E>, error: Error<E>) {
        self.observers.trace(machine.entity.as_ref(), &machine.name, &"fails");
        self.failures.push(Failure { machine, tick: self.now, error });
    }

    pub(super) fn report(&mut self, key: Key, record: &Record<E>, report: Report<E>) {
        for error in report.errors.into_iter().flatten() {
            self.fail(self.name_of(record), error);
        }
        self.stopped.extend(report.has_stopped.then_some(key));
    }
}
