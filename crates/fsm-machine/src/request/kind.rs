//! What hooks ask of the registries.

use std::fmt;

use fsm_core::StateId;
use smol_str::SmolStr;

use super::exits::Exits;
use super::handle::Handle;
use super::start::{StartRequest, TemplateId};
use crate::signal::{Queued, Signal};

/// Whose registry a request is about.
#[derive(Debug)]
pub enum Scope<E> {
    /// That of the machines which have no entity.
    Global,
    /// The entity of the machine that asks.
    Own,
    /// This entity.
    Entity(E),
}

/// What a hook asks. A [`Recipient::Handle`] ignores the scope.
#[derive(Debug)]
#[doc(hidden)]
pub struct Request<E> {
    pub scope: Scope<E>,
    pub kind: RequestKind,
}

impl<E> Request<E> {
    /// The same, with its entity in another form.
    pub(crate) fn map<T>(self, convert: impl FnOnce(E) -> T) -> Request<T> {
        let scope = match self.scope {
            Scope::Global => Scope::Global,
            Scope::Own => Scope::Own,
            Scope::Entity(entity) => Scope::Entity(convert(entity)),
        };
        Request { scope, kind: self.kind }
    }
}

#[derive(Debug)]
#[doc(hidden)]
pub enum RequestKind {
    Init(SmolStr, Box<StartRequest>),
    Emit(Recipient, Queued),
    /// An `Emit` that does not mind if nobody is there.
    Offer(Recipient, Queued),
    Cancel(Recipient),
    CancelIfRunning(Recipient),
    /// An `Init` of a machine that this state of the sender is to own.
    InitChild(StateId, SmolStr, Box<StartRequest>),
    /// The sender has exited those of these states that it was in, whose children have to go.
    Exit(Exits),
    EmitOwner(Queued),
    Broadcast(TemplateId, Queued),
    SuspendEntity,
    ResumeEntity,
    RemoveEntity,
    /// It asks for nothing but to be a failure, in its turn.
    Report(fsm_core::BudgetSpent),
}

#[derive(Debug)]
#[doc(hidden)]
pub enum Recipient {
    Name(SmolStr),
    Handle(Handle),
}

impl fmt::Display for RequestKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Init(name, order) | Self::InitChild(_, name, order) => {
                write!(f, "init `{name}` from `{}`", order.template)
            }
            Self::Emit(recipient, signal) | Self::Offer(recipient, signal) => {
                write!(f, "emit `{}` to {recipient}", signal.name())
            }
            Self::Cancel(recipient) | Self::CancelIfRunning(recipient) => {
                write!(f, "cancel {recipient}")
            }
            Self::Exit(_) => f.write_str("cancel the children of a state"),
            Self::EmitOwner(signal) => write!(f, "emit `{}` to its owner", signal.name()),
            Self::Broadcast(template, signal) => {
                write!(f, "broadcast `{}` to `{template}`", signal.name())
            }
            Self::SuspendEntity => f.write_str("suspend an entity"),
            Self::ResumeEntity => f.write_str("resume an entity"),
            Self::RemoveEntity => f.write_str("remove an entity"),
            Self::Report(_) => f.write_str("report a spent budget"),
        }
    }
}

impl fmt::Display for Recipient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "`{name}`"),
            Self::Handle(handle) => write!(f, "{handle:?}"),
        }
    }
}
