//! What a machine's hooks ask of an owner that is no runtime.

use std::cell::Cell;
use std::ops::Range;

use fsm_core::{BudgetSpent, Cells, StateId, View};

use crate::call::RequestSink;
use crate::hook::entity::Fits;
use crate::request::{self, Exits, Recipient, RequestKind, Scope, StartRequest, TemplateId};
use crate::signal::Queued;

/// Something that a hook has asked for.
#[derive(Debug)]
pub enum Request<E> {
    /// To start a machine.
    Start {
        /// Whose it is to be.
        scope: Scope<E>,
        /// Its name there.
        name: String,
        /// What to start.
        machine: Box<StartRequest>,
        /// The state that is to own it, if it is one of the machine's [`Children`](super::Children).
        owner: Option<StateId>,
    },
    /// To send a machine a signal.
    Emit(Addressee<E>, Queued),
    /// To cancel a machine.
    Cancel(Addressee<E>),
    /// To send every machine of a template a signal.
    Broadcast(TemplateId, Queued),
    /// To cancel the children of these states.
    Exit(Exits),
    /// To send its owner this signal, if it has one.
    EmitOwner(Queued),
    /// To suspend an entity's machines.
    Suspend(E),
    /// To resume them.
    Resume(E),
    /// To drop them, with no hooks.
    Remove(E),
}

/// The machine that a request is for.
#[derive(Debug)]
pub struct Addressee<E> {
    /// Whose it is.
    pub scope: Scope<E>,
    /// Its name there, or nothing if it was given by a runtime's handle.
    pub name: Option<String>,
    /// Whether it is a failure if that is not running.
    pub must_run: bool,
}

/// Takes a machine's requests, for the length of one call.
#[derive(Debug)]
pub struct Requests<'a, E> {
    /// Whether it has asked for any child. Until it does, it says nothing of its exits.
    pub has_children: bool,
    /// Where they go, to be carried out in order.
    pub list: &'a mut Vec<Request<E>>,
}

/// Takes the requests, and the first search that a planner gave up.
pub(super) struct Collector<'a, E> {
    pub(super) has_children: &'a Cell<bool>,
    pub(super) list: &'a mut Vec<Request<E>>,
    pub(super) spent: &'a mut Option<BudgetSpent>,
}

impl<E, X: Fits<E>> RequestSink<X> for Collector<'_, E> {
    fn send(&mut self, request: request::Request<X>) {
        let request::Request { scope, kind } = request.map(X::into_owner);
        let must_run = matches!(kind, RequestKind::Emit(..) | RequestKind::Cancel(_));
        let addressee = |scope, recipient| {
            let name = if let Recipient::Name(name) = recipient { Some(name.into()) } else { None };
            Addressee { scope, name, must_run }
        };
        self.list.push(match (kind, scope) {
            (RequestKind::Init(name, machine), scope) => {
                Request::Start { scope, name: name.into(), machine, owner: None }
            }
            (RequestKind::InitChild(state, name, machine), scope) => {
                self.has_children.set(true);
                Request::Start { scope, name: name.into(), machine, owner: Some(state) }
            }
            (RequestKind::Emit(to, signal) | RequestKind::Offer(to, signal), scope) => {
                Request::Emit(addressee(scope, to), signal)
            }
            (RequestKind::Cancel(to) | RequestKind::CancelIfRunning(to), scope) => {
                Request::Cancel(addressee(scope, to))
            }
            (RequestKind::Broadcast(template, signal), _) => Request::Broadcast(template, signal),
            (RequestKind::Exit(exits), _) => Request::Exit(exits),
            (RequestKind::EmitOwner(signal), _) => Request::EmitOwner(signal),
            (RequestKind::SuspendEntity, Scope::Entity(entity)) => Request::Suspend(entity),
            (RequestKind::ResumeEntity, Scope::Entity(entity)) => Request::Resume(entity),
            (RequestKind::RemoveEntity, Scope::Entity(entity)) => Request::Remove(entity),
            (kind, _) => unreachable!("no hook can ask to {kind} in this way"),
        });
    }

    fn report_exits(&mut self, states: Range<StateId>, before: View<'_, dyn Cells + '_>) {
        self.list.push(Request::Exit(Exits::new(states, before)));
    }

    fn report(&mut self, spent: BudgetSpent) {
        self.spent.get_or_insert(spent);
    }

    fn is_runtime(&self) -> bool {
        true
    }
}
