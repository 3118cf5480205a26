//! The requests that a hook can make.

use fsm_core::{StateId, View};

use super::handle::Target;
use super::kind::{Recipient, Request, RequestKind, Scope};
use super::start::{IntoMachine, TemplateId};
use crate::hook::caller::{Caller, HookState};
use crate::signal::Signal;

/// Most requests are the `Runtime` method of the same name. Those that end in
/// `_local` are about the machine's own entity. One that fails becomes a `Failure`.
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

    /// Asks to start a machine on this machine's entity, which the hook's state then owns. That of a global machine is global.
    ///
    /// It is cancelled when the state is exited or this machine stops. If the hook is an `on_exit`, or the action of a
    /// transition that leaves its state, the owner is the innermost state around it that stays.
    pub fn init_child(&mut self, name: &str, source: impl IntoMachine) {
        self.ask_init_child(Scope::Own, name, source);
    }

    /// As [`init_child`](Self::init_child), on any entity.
    pub fn init_child_as(&mut self, entity: E, name: &str, source: impl IntoMachine) {
        self.ask_init_child(Scope::Entity(entity), name, source);
    }

    /// Asks to send a signal to the machine that owns this one. It is no failure if none does, or that one is suspended.
    pub fn emit_owner(&mut self, signal: impl Signal) {
        self.ask(Scope::Global, RequestKind::EmitOwner(signal.into_queued()));
    }

    /// Asks to send a signal to a machine.
    pub fn emit<'t>(&mut self, target: impl Into<Target<'t, E>>, signal: impl Signal) {
        let (scope, recipient) = split(target.into());
        self.ask(scope, RequestKind::Emit(recipient, signal.into_queued()));
    }

    /// As [`emit`](Self::emit), but it is no failure if by then the machine has stopped or is suspended.
    pub fn emit_if_running<'t>(&mut self, target: impl Into<Target<'t, E>>, signal: impl Signal) {
        let (scope, recipient) = split(target.into());
        self.ask(scope, RequestKind::Offer(recipient, signal.into_queued()));
    }

    /// Asks to send a signal to a machine of this machine's entity.
    pub fn emit_local(&mut self, name: &str, signal: impl Signal) {
        self.ask(Scope::Own, RequestKind::Emit(Recipient::Name(name.into()), signal.into_queued()));
    }

    /// Asks to send a signal to every machine of a template.
    pub fn broadcast(&mut self, template: impl Into<TemplateId>, signal: impl Signal) {
        self.ask(Scope::Global, RequestKind::Broadcast(template.into(), signal.into_queued()));
    }

    /// Asks to cancel a machine.
    pub fn cancel<'t>(&mut self, target: impl Into<Target<'t, E>>) {
        let (scope, recipient) = split(target.into());
        self.ask(scope, RequestKind::Cancel(recipient));
    }

    /// As [`cancel`](Self::cancel), but it is no failure if by then the machine has stopped.
    pub fn cancel_if_running<'t>(&mut self, target: impl Into<Target<'t, E>>) {
        let (scope, recipient) = split(target.into());
        self.ask(scope, RequestKind::CancelIfRunning(recipient));
    }

    /// Asks to cancel a machine of this machine's entity.
    pub fn cancel_local(&mut self, name: &str) {
        self.ask(Scope::Own, RequestKind::Cancel(Recipient::Name(name.into())));
    }

    /// Asks to suspend the machines of an entity that leaves the world.
    pub fn suspend_entity(&mut self, entity: E) {
        self.ask(Scope::Entity(entity), RequestKind::SuspendEntity);
    }

    /// Asks to resume an entity's suspended machines.
    pub fn resume_entity(&mut self, entity: E) {
        self.ask(Scope::Entity(entity), RequestKind::ResumeEntity);
    }

    /// Asks to drop an entity's machines for good.
    pub fn remove_entity(&mut self, entity: E) {
        self.ask(Scope::Entity(entity), RequestKind::RemoveEntity);
    }

    fn ask_init(&mut self, scope: Scope<E>, name: &str, source: impl IntoMachine) {
        self.ask(scope, RequestKind::Init(name.into(), Box::new(source.into_start_request())));
    }

    fn ask_init_child(&mut self, scope: Scope<E>, name: &str, source: impl IntoMachine) {
        let machine = Box::new(source.into_start_request());
        self.ask(scope, RequestKind::InitChild(self.state.id(), name.into(), machine));
    }

    fn ask(&mut self, scope: Scope<E>, kind: RequestKind) {
        self.sink.send(Request { scope, kind });
    }
}

fn split<E>(target: Target<'_, E>) -> (Scope<E>, Recipient) {
    match target {
        Target::Global(name) => (Scope::Global, Recipient::Name(name.into())),
        Target::Local(entity, name) => (Scope::Entity(entity), Recipient::Name(name.into())),
        Target::Handle(handle) => (Scope::Global, Recipient::Handle(handle)),
    }
}

impl HookState<'_> {
    /// A region has the clock of its parent, which comes first.
    fn id(self) -> StateId {
        match self {
            Self::Known(state) => state,
            Self::WithClock(clock, &shape, cells) => {
                let view = View { shape, cells, now: 0 };
                let mut states = (0..shape.nodes.len()).map(StateId::new);
                states
                    .find(|&it| shape.node(it).clock == clock && view.is_active(it))
                    .unwrap_or_default()
            }
        }
    }
}
