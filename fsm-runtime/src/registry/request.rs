//! What hooks ask of the registries.

use std::fmt;

use smol_str::SmolStr;

use super::source::Order;
use super::{Handle, IntoMachine, Target, TemplateId};
use crate::signal::Queued;
use crate::{Caller, Signal};

/// Whose registry a request is about.
#[derive(Debug)]
pub(crate) enum Scope<E> {
    Global,
    /// The entity of the machine that asks.
    Own,
    Entity(E),
}

/// What a hook asks. A [`Recipient::Handle`] ignores the scope.
#[derive(Debug)]
pub(crate) struct Request<E> {
    pub(crate) scope: Scope<E>,
    pub(crate) verb: Verb,
}

#[derive(Debug)]
pub(crate) enum Verb {
    Init(SmolStr, Box<Order>),
    Emit(Recipient, Queued),
    /// An `Emit` that does not mind if nobody is there.
    Offer(Recipient, Queued),
    Cancel(Recipient),
    Broadcast(TemplateId, Queued),
    SuspendEntity,
    ResumeEntity,
    RemoveEntity,
    /// It asks for nothing but to be a failure, in its turn.
    #[cfg(feature = "behavior")]
    Report(fsm_core::BudgetSpent),
}

#[derive(Debug)]
pub(crate) enum Recipient {
    Name(SmolStr),
    Handle(Handle),
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Init(name, order) => write!(f, "init `{name}` from `{}`", order.template),
            Self::Emit(recipient, signal) | Self::Offer(recipient, signal) => {
                write!(f, "emit `{}` to {recipient}", signal.name())
            }
            Self::Cancel(recipient) => write!(f, "cancel {recipient}"),
            Self::Broadcast(template, signal) => {
                write!(f, "broadcast `{}` to `{template}`", signal.name())
            }
            Self::SuspendEntity => f.write_str("suspend an entity"),
            Self::ResumeEntity => f.write_str("resume an entity"),
            Self::RemoveEntity => f.write_str("remove an entity"),
            #[cfg(feature = "behavior")]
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

/// Each request is the [`Runtime`](crate::Runtime) method of the same name. Those that end in
/// `_local` are about the machine's own entity. One that fails becomes a [`Failure`](crate::Failure).
impl<E> Caller<'_, E> {
    /// Asks to start a global machine. A compiled template must be known to the runtime.
    pub fn init(&mut self, name: &str, source: impl IntoMachine) {
        self.ask_init(Scope::Global, name, source);
    }

    /// Asks to start a machine on an entity. A compiled template must be known to the runtime.
    pub fn init_as(&mut self, entity: E, name: &str, source: impl IntoMachine) {
        self.ask_init(Scope::Entity(entity), name, source);
    }

    /// Asks to start another machine on this machine's entity.
    pub fn init_local(&mut self, name: &str, source: impl IntoMachine) {
        self.ask_init(Scope::Own, name, source);
    }

    /// Asks to send a signal to a machine.
    pub fn emit<'t>(&mut self, target: impl Into<Target<'t, E>>, signal: impl Signal) {
        let (scope, recipient) = split(target.into());
        self.ask(scope, Verb::Emit(recipient, signal.into_queued()));
    }

    /// As [`emit`](Self::emit), but it is no failure if by then the machine has stopped or is suspended.
    pub fn emit_if_running<'t>(&mut self, target: impl Into<Target<'t, E>>, signal: impl Signal) {
        let (scope, recipient) = split(target.into());
        self.ask(scope, Verb::Offer(recipient, signal.into_queued()));
    }

    /// Asks to send a signal to a machine of this machine's entity.
    pub fn emit_local(&mut self, name: &str, signal: impl Signal) {
        self.ask(Scope::Own, Verb::Emit(Recipient::Name(name.into()), signal.into_queued()));
    }

    /// Asks to send a signal to every machine of a template.
    pub fn broadcast(&mut self, template: impl Into<TemplateId>, signal: impl Signal) {
        self.ask(Scope::Global, Verb::Broadcast(template.into(), signal.into_queued()));
    }

    /// Asks to cancel a machine.
    pub fn cancel<'t>(&mut self, target: impl Into<Target<'t, E>>) {
        let (scope, recipient) = split(target.into());
        self.ask(scope, Verb::Cancel(recipient));
    }

    /// Asks to cancel a machine of this machine's entity.
    pub fn cancel_local(&mut self, name: &str) {
        self.ask(Scope::Own, Verb::Cancel(Recipient::Name(name.into())));
    }

    /// Asks to suspend the machines of an entity that leaves the world.
    pub fn suspend_entity(&mut self, entity: E) {
        self.ask(Scope::Entity(entity), Verb::SuspendEntity);
    }

    /// Asks to resume an entity's suspended machines.
    pub fn resume_entity(&mut self, entity: E) {
        self.ask(Scope::Entity(entity), Verb::ResumeEntity);
    }

    /// Asks to drop an entity's machines for good.
    pub fn remove_entity(&mut self, entity: E) {
        self.ask(Scope::Entity(entity), Verb::RemoveEntity);
    }

    fn ask_init(&mut self, scope: Scope<E>, name: &str, source: impl IntoMachine) {
        self.ask(scope, Verb::Init(name.into(), Box::new(source.into_order())));
    }

    fn ask(&mut self, scope: Scope<E>, verb: Verb) {
        self.post.post(Request { scope, verb });
    }
}

fn split<E>(target: Target<'_, E>) -> (Scope<E>, Recipient) {
    match target {
        Target::Global(name) => (Scope::Global, Recipient::Name(name.into())),
        Target::Local(entity, name) => (Scope::Entity(entity), Recipient::Name(name.into())),
        Target::Handle(handle) => (Scope::Global, Recipient::Handle(handle)),
    }
}
