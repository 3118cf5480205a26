//! Where pools leave requests and reports while their machines step.

use std::cell::Cell;
use std::ops::Range;

use fsm_core::{Cells, Listeners, Observer, StateId, Trail, View};
use fsm_machine::request::{Exits, Handle, Key, Request, RequestKind, Scope};
use fsm_machine::{EntityKey, Fits, RequestSink};
use smol_str::SmolStr;

use super::families::Families;
use super::header::Header;
use super::names::Names;
use super::observers::Observers;
use super::record::Record;
use super::report::{Report, explain};
use super::schedule::DuePages;
use super::stepper::Incident;
use crate::error::Error;
use crate::error::failure::{Failure, Failures};
use crate::error::name::MachineName;

/// What pools report to while their machines step.
pub(crate) struct TickState<E> {
    pub(crate) now: u64,
    pub(crate) names: Names,
    pub(crate) families: Families,
    pub(crate) observers: Observers<E>,
    pub(crate) output: Output<E>,
    pub(crate) failures: Failures<E>,
    /// A buffer that pools use in turn.
    pub(crate) due_pages: DuePages,
}

/// What steps have left to be carried out, each list in the order of service.
pub(crate) struct Output<E> {
    pub(crate) requests: Vec<QueuedRequest<E>>,
    /// About the machines of the pool that is stepping.
    pub(crate) reports: Vec<Report<E>>,
    /// Machines whose names are still to be freed.
    pub(crate) stopped: Vec<Key>,
}

impl<E> Output<E> {
    #[inline(never)]
    pub(crate) fn report(&mut self, key: Key, incident: Incident<'_>, trail: &Trail) {
        let Incident { status, invariant, labels, error } = incident;
        if let Some(error) = error {
            self.reports.push(Report::Failed(key.slot, Error::Hook(error)));
        }
        if let Some(fault) = status.fault() {
            self.reports.push(Report::Failed(key.slot, explain(fault, trail, invariant, labels)));
        }
        if !status.is_running() {
            self.stopped.push(key);
        }
    }

    #[cold]
    pub(crate) fn report_panic(&mut self, key: Key, error: Error<E>) {
        self.reports.push(Report::Failed(key.slot, error));
        self.stopped.push(key);
    }
}

impl<E> Default for Output<E> {
    fn default() -> Self {
        Self { requests: Vec::new(), reports: Vec::new(), stopped: Vec::new() }
    }
}

/// A request and its sender, who may be gone when it is carried out.
pub(crate) struct QueuedRequest<E> {
    pub(crate) request: Request<E>,
    pub(crate) entity: Option<E>,
    pub(crate) name: SmolStr,
    pub(crate) sender: Handle,
}

/// What the senders of one pool's requests are known by.
#[derive(Clone, Copy)]
pub(crate) struct Roster<'a> {
    pub(crate) header: &'a Header,
    pub(crate) names: &'a Names,
    pub(crate) families: &'a Families,
}

pub(crate) struct RequestSender<'a, E> {
    pub(crate) output: &'a mut Output<E>,
    pub(crate) roster: Roster<'a>,
    /// The slot of the first of `records`.
    pub(crate) first: u32,
    pub(crate) records: &'a [Record<E>],
    pub(crate) cursor: &'a Cursor,
}

/// The machine that is stepping. A pool moves this on as it goes from one to the next.
#[derive(Default)]
pub(crate) struct Cursor {
    /// Its index in [`RequestSender::records`].
    pub(crate) place: Cell<u32>,
    pub(crate) trail: Trail,
    /// Whether any machine of the pool may have children.
    pub(crate) has_children: Cell<bool>,
    /// The place of the last to ask for one.
    asker: Cell<Option<u32>>,
}

impl Cursor {
    #[inline]
    pub(crate) fn listeners<'a>(&'a self, observer: &'a mut Observer<'_>) -> Listeners<'a> {
        let observer = observer.as_mut().map(|observer| &mut **observer as _);
        Listeners { observer, trail: Some(&self.trail) }
    }
}

impl<E> RequestSender<'_, E> {
    fn sender(&self) -> Handle {
        let place = self.cursor.place.get();
        self.roster.header.handle(self.first + place, &self.records[place as usize])
    }
}

impl<E: EntityKey, X: Fits<E>> RequestSink<X> for RequestSender<'_, E> {
    fn send(&mut self, Request { scope, kind }: Request<X>) {
        let scope = match scope {
            Scope::Global => Scope::Global,
            Scope::Own => Scope::Own,
            Scope::Entity(entity) => Scope::Entity(entity.into_owner()),
        };
        let place = self.cursor.place.get();
        if matches!(kind, RequestKind::InitChild(..)) {
            self.cursor.has_children.set(true);
            self.cursor.asker.set(Some(place));
            self.output.reports.push(Report::AsksForChild(self.first + place));
        }
        let (record, sender) = (&self.records[place as usize], self.sender());
        let (entity, name) =
            (record.entity().cloned(), self.roster.names.text(record.name()).clone());
        let request = Request { scope, kind };
        self.output.requests.push(QueuedRequest { request, entity, name, sender });
    }

    fn report_exits(&mut self, states: Range<StateId>, before: View<'_, dyn Cells + '_>) {
        if self.cursor.asker.get() == Some(self.cursor.place.get())
            || self.roster.families.children.contains_key(&self.sender())
        {
            let kind = RequestKind::Exit(Exits::new(states, before));
            self.send(Request::<X> { scope: Scope::Global, kind });
        }
    }

    fn report(&mut self, spent: fsm_core::BudgetSpent) {
        self.send(Request::<X> { scope: Scope::Global, kind: RequestKind::Report(spent) });
    }

    fn is_runtime(&self) -> bool {
        true
    }
}

impl<E> Default for TickState<E> {
    fn default() -> Self {
        let (names, families, output, failures, due_pages) = Default::default();
        Self {
            now: 0,
            names,
            families,
            observers: Observers::default(),
            output,
            failures,
            due_pages,
        }
    }
}

impl<E: EntityKey> TickState<E> {
    pub(crate) fn name_of(&self, record: &Record<E>) -> MachineName<E> {
        MachineName {
            entity: record.entity().cloned(),
            name: self.names.text(record.name()).to_string(),
        }
    }

    #[inline]
    pub(crate) fn trace(&mut self, record: &Record<E>, event: &dyn std::fmt::Display) {
        if self.observers.has_journal() {
            self.observers.trace(record.entity(), self.names.text(record.name()), event);
        }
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
                Report::AsksForChild(slot) => {
                    self.families.edit(pool.handle(slot, &records[slot as usize]));
                }
            }
        }
        self.output.reports = reports;
    }
}
