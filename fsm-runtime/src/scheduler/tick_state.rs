//! Where pools leave requests and reports while their machines step.

use std::cell::Cell;

use fsm_core::{Listeners, Observer, Trail};
use fsm_machine::request::{Key, Request, Scope};
use fsm_machine::{EntityKey, Fits, RequestSink};
use smol_str::SmolStr;

use super::header::Header;
use super::names::Names;
use super::observers::Observers;
use super::report::Report;
use super::schedule::DuePages;
use super::slots::Record;
use crate::error::Error;
use crate::error::failure::{Failure, Failures};
use crate::error::name::MachineName;

/// What pools report to while their machines step.
pub(crate) struct TickState<E> {
    pub(crate) now: u64,
    pub(crate) names: Names,
    pub(crate) observers: Observers<E>,
    pub(crate) output: Output<E>,
    /// Machines that have stopped, and whose names are still to be freed.
    pub(crate) stopped: Vec<Key>,
    pub(crate) failures: Failures<E>,
    /// A buffer that pools use in turn.
    pub(crate) due_pages: DuePages,
}

/// What steps have left to be carried out, each list in the order of service.
pub(crate) struct Output<E> {
    pub(crate) requests: Vec<QueuedRequest<E>>,
    /// About the machines of the pool that is stepping.
    pub(crate) reports: Vec<Report<E>>,
}

impl<E> Default for Output<E> {
    fn default() -> Self {
        Self { requests: Vec::new(), reports: Vec::new() }
    }
}

/// A request and its sender, who may be gone when it is carried out.
pub(crate) struct QueuedRequest<E> {
    pub(crate) request: Request<E>,
    pub(crate) entity: Option<E>,
    pub(crate) name: SmolStr,
}

pub(crate) struct RequestSender<'a, E> {
    pub(crate) requests: &'a mut Vec<QueuedRequest<E>>,
    pub(crate) names: &'a Names,
    pub(crate) records: &'a [Record<E>],
    pub(crate) cursor: &'a Cursor,
}

/// The machine that is stepping. A pool moves this on as it goes from one to the next.
#[derive(Default)]
pub(crate) struct Cursor {
    /// Its index in [`RequestSender::records`].
    pub(crate) place: Cell<u32>,
    pub(crate) trail: Trail,
}

impl Cursor {
    #[inline]
    pub(crate) fn listeners<'a>(&'a self, observer: &'a mut Observer<'_>) -> Listeners<'a> {
        let observer = observer.as_mut().map(|observer| &mut **observer as _);
        Listeners { observer, trail: Some(&self.trail) }
    }
}

impl<E: EntityKey, X: Fits<E>> RequestSink<X> for RequestSender<'_, E> {
    fn send(&mut self, Request { scope, kind }: Request<X>) {
        let scope = match scope {
            Scope::Global => Scope::Global,
            Scope::Own => Scope::Own,
            Scope::Entity(entity) => Scope::Entity(entity.into_owner()),
        };
        let record = &self.records[self.cursor.place.get() as usize];
        let (entity, name) = (record.entity.clone(), self.names.text(record.name).clone());
        self.requests.push(QueuedRequest { request: Request { scope, kind }, entity, name });
    }

    fn report(&mut self, spent: fsm_core::BudgetSpent) {
        RequestSink::<X>::send(
            self,
            Request {
                scope: Scope::Global,
                kind: fsm_machine::request::RequestKind::Report(spent),
            },
        );
    }

    fn is_runtime(&self) -> bool {
        true
    }
}

impl<E> Default for TickState<E> {
    fn default() -> Self {
        let (names, output, stopped, failures, due_pages) = Default::default();
        Self {
            now: 0,
            names,
            observers: Observers::default(),
            output,
            stopped,
            failures,
            due_pages,
        }
    }
}

impl<E: EntityKey> TickState<E> {
    pub(crate) fn name_of(&self, record: &Record<E>) -> MachineName<E> {
        MachineName {
            entity: record.entity.clone(),
            name: self.names.text(record.name).to_string(),
        }
    }

    #[inline]
    pub(crate) fn trace(&mut self, record: &Record<E>, event: &dyn std::fmt::Display) {
        self.observers.trace(record.entity.as_ref(), self.names.text(record.name), event);
    }

    pub(crate) fn fail(&mut self, machine: MachineName<E>, error: Error<E>) {
        self.observers.trace(machine.entity.as_ref(), &machine.name, &"fails");
        self.failures.push(Failure { machine, tick: self.now, error });
    }

    pub(crate) fn take_reports(&mut self, pool: &Header, records: &[Record<E>]) {
        let mut reports = std::mem::take(&mut self.output.reports);
        for report in reports.drain(..) {
            match report {
                Report::Failed(slot, error) => {
                    self.fail(self.name_of(&records[slot as usize]), error);
                }
                Report::Stopped(slot) => self.stopped.push(pool.key(slot)),
            }
        }
        self.output.reports = reports;
    }
}
