//! Where pools leave requests and reports while their machines step.

use std::cell::Cell;

use fsm_core::{Observer, Status};
use smol_str::SmolStr;

use super::engine::Fits;
use super::handle::Key;
use super::names::Names;
use super::observe::Observers;
use super::request::{Request, Scope};
use super::slots::Record;
use super::{Error, Failure, Failures, MachineName};
use crate::caller::{Link, Post};
use crate::{Entity, HookError};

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

pub(super) struct Sender<'a, 'r, E> {
    pub(super) requests: &'a mut Vec<Letter<E>>,
    pub(super) names: &'a Names,
    /// A pool changes this as it goes from one machine to the next.
    pub(super) record: &'a Cell<&'r Record<E>>,
}

impl<E: Entity> Sender<'_, '_, E> {
    #[inline]
    pub(super) fn link<'a, X: Fits<E>>(
        &'a mut self,
        now: u64,
        observer: Observer<'a>,
    ) -> Link<'a, X> {
        Link {
            now,
            entity: self.record.get().entity.as_ref().and_then(X::from_runtime),
            post: self,
            observer,
        }
    }
}

impl<E: Entity, X: Fits<E>> Post<X> for Sender<'_, '_, E> {
    fn post(&mut self, Request { scope, verb }: Request<X>) {
        let scope = match scope {
            Scope::Global => Scope::Global,
            Scope::Own => Scope::Own,
            Scope::Entity(entity) => Scope::Entity(entity.into_runtime()),
        };
        let (entity, name) =
            (self.record.get().entity.clone(), self.names.text(self.record.get().name).clone());
        self.requests.push(Letter { request: Request { scope, verb }, entity, name });
    }

    fn is_runtime(&self) -> bool {
        true
    }
}

impl<E> Default for Desk<E> {
    fn default() -> Self {
        let (names, requests, stopped, failures) = Default::default();
        Self { now: 0, names, observers: Observers(None), requests, stopped, failures }
    }
}

impl<E: Entity> Desk<E> {
    pub(super) fn name_of(&self, record: &Record<E>) -> MachineName<E> {
        MachineName {
            entity: record.entity.clone(),
            name: self.names.text(record.name).to_string(),
        }
    }

    pub(super) fn fail(&mut self, machine: MachineName<E>, error: Error<E>) {
        self.failures.push(Failure { machine, tick: self.now, error });
    }

    /// Takes note of a machine that has stopped, or whose action failed.
    pub(super) fn report(
        &mut self,
        key: Key,
        record: &Record<E>,
        status: Status,
        error: Option<HookError>,
    ) {
        for error in error.map(Error::Hook).into_iter().chain(status.fault().map(Error::Fault)) {
            self.fail(self.name_of(record), error);
        }
        if !status.is_running() {
            self.stopped.push(key);
        }
    }
}
