//! What a machine asks about its children and of its owner, where there is no runtime.

use std::cell::Cell;
use std::ops::Range;

use fsm_core::{BudgetSpent, Cells, StateId, View};

use crate::caller::RequestSink;
use crate::entity::Fits;
use crate::request::{Exits, Request, RequestKind, Scope, StartRequest};
use crate::signal::Queued;

/// Something that a machine has asked about its [`Children`](super::Children), or of its owner.
#[derive(Debug)]
pub enum FamilyRequest<E> {
    /// To start a child.
    Start {
        /// The state that is to own it.
        state: StateId,
        /// Its entity, unless that is the machine's own.
        entity: Option<E>,
        /// Its name on that entity.
        name: String,
        /// What to start.
        machine: Box<StartRequest>,
    },
    /// To cancel the children of these states.
    Exit(Exits),
    /// To send its owner this signal, if it has one.
    EmitOwner(Queued),
}

/// Lets a machine have children and an owner, for the length of one call.
#[derive(Debug)]
pub struct FamilyCall<'a, E> {
    /// Whether it has asked for any child. Until it does, it says nothing of its exits.
    pub has_children: bool,
    /// Where its requests go, to be carried out in order.
    pub requests: &'a mut Vec<FamilyRequest<E>>,
}

/// Takes those requests, and passes the others on.
pub(super) struct FamilySink<'a, E, X> {
    pub(super) has_children: &'a Cell<bool>,
    pub(super) requests: &'a mut Vec<FamilyRequest<E>>,
    pub(super) others: &'a mut dyn RequestSink<X>,
}

impl<E, X: Fits<E>> RequestSink<X> for FamilySink<'_, E, X> {
    fn send(&mut self, Request { scope, kind }: Request<X>) {
        match kind {
            RequestKind::InitChild(state, name, machine) => {
                let entity =
                    if let Scope::Entity(it) = scope { Some(it.into_owner()) } else { None };
                self.has_children.set(true);
                self.requests.push(FamilyRequest::Start {
                    state,
                    entity,
                    name: name.into(),
                    machine,
                });
            }
            RequestKind::EmitOwner(signal) => self.requests.push(FamilyRequest::EmitOwner(signal)),
            kind => self.others.send(Request { scope, kind }),
        }
    }

    fn report_exits(&mut self, states: Range<StateId>, before: View<'_, dyn Cells + '_>) {
        self.requests.push(FamilyRequest::Exit(Exits::new(states, before)));
    }

    fn report(&mut self, spent: BudgetSpent) {
        self.others.report(spent);
    }

    fn is_runtime(&self) -> bool {
        false
    }
}
