//! What takes the place of a runtime in a test of one machine.

use std::fmt;

use fsm_core::BudgetSpent;

use super::call::Owner;
use super::traits::{GoesTo, Receives, Standalone};
use crate::call::RequestSink;
use crate::hook::entity::Fits;
use crate::request::{Request, RequestKind, Scope};
use crate::signal::Signal;

/// Stands in for a runtime: it gives a machine that runs on its own an entity, and keeps the requests of its hooks.
///
/// ```
/// use fsm_runtime::{StandIn, fsm};
///
/// fsm! {
///     Plate for () {
///         entity: u32,
///         initial: Up,
///         states: [
///             { name: Up, transitions: [{ on: Step, to: Down }] },
///             { name: Down, on_enter: |cx| cx.fsm.emit_local("trap", "spring"), final: true },
///         ],
///     }
/// }
///
/// let mut stand_in = StandIn::on(7);
/// let mut plate = Plate::setup().start_with(&mut stand_in, &mut ());
/// stand_in.emit(&mut plate, PlateSignal::Step, &mut ());
/// assert_eq!(stand_in.take_requests(), ["emit `spring` to `trap` on 7"]);
/// ```
#[derive(Debug)]
pub struct StandIn<E = ()> {
    entity: Option<E>,
    requests: KeptRequests<E>,
}

/// Each in its scope as it was asked.
#[derive(Debug)]
struct KeptRequests<E>(Vec<Request<E>>);

impl<E> StandIn<E> {
    /// For a machine that is bound to an entity.
    pub fn on(entity: E) -> Self {
        Self { entity: Some(entity), ..Self::global() }
    }

    /// For one that is not.
    #[must_use]
    pub fn global() -> Self {
        Self { entity: None, requests: KeptRequests(Vec::new()) }
    }

    /// Sends a signal, and tells whether a transition took it.
    pub fn emit<M: Receives<C, S, Entity: Fits<E>>, C: ?Sized, S>(
        &mut self,
        machine: &mut M,
        signal: S,
        context: &mut C,
    ) -> M::Output<bool> {
        M::output(machine.emit_for(signal, context, self.owner()))
    }

    /// Advances a machine by one tick.
    pub fn tick<M: Standalone<C, Entity: Fits<E>>, C: ?Sized>(
        &mut self,
        machine: &mut M,
        context: &mut C,
    ) -> M::Output<()> {
        self.advance(machine, 1, context)
    }

    /// Advances a machine by that many ticks.
    pub fn advance<M: Standalone<C, Entity: Fits<E>>, C: ?Sized>(
        &mut self,
        machine: &mut M,
        ticks: u64,
        context: &mut C,
    ) -> M::Output<()> {
        M::output(machine.advance_for(ticks, context, self.owner()))
    }

    /// Sends a machine to a state, as its own `go_to` does.
    pub fn go_to<M: GoesTo<C, S, Entity: Fits<E>>, C: ?Sized, S>(
        &mut self,
        machine: &mut M,
        state: S,
        context: &mut C,
    ) -> M::Result {
        machine.go_to_for(state, context, self.owner())
    }

    /// Stops a machine and runs `on_cancel`. Tells whether it was running.
    pub fn cancel<M: Standalone<C, Entity: Fits<E>>, C: ?Sized>(
        &mut self,
        machine: &mut M,
        context: &mut C,
    ) -> M::Output<bool> {
        M::output(machine.cancel_for(context, self.owner()))
    }

    /// What hooks have asked since this was last called, in order. None of it is carried out.
    pub fn take_requests(&mut self) -> Vec<HookRequest<E>>
    where
        E: Clone,
    {
        let resolve = |Request { scope, kind }| {
            let entity = match scope {
                Scope::Global => None,
                Scope::Own => self.entity.clone(),
                Scope::Entity(entity) => Some(entity),
            };
            HookRequest { entity, kind }
        };
        self.requests.0.drain(..).map(resolve).collect()
    }

    pub(crate) fn owner<X: Fits<E>>(&mut self) -> Owner<'_, '_, X> {
        let entity = self.entity.as_ref().and_then(X::from_owner);
        Owner { entity, stand_in: Some(&mut self.requests), ..Owner::alone(None) }
    }
}

impl<E, X: Fits<E>> RequestSink<X> for KeptRequests<E> {
    fn send(&mut self, request: Request<X>) {
        self.0.push(request.map(X::into_owner));
    }

    fn report(&mut self, _: BudgetSpent) {}

    fn is_runtime(&self) -> bool {
        true
    }
}

/// Something that a hook has asked of the registries. It is equal to the text that it shows as, such as
/// ``"init `ai` from `Guard` on 7"``, ``"emit `ring` to `bell`"`` or ``"cancel `bell`"``.
pub struct HookRequest<E = ()> {
    entity: Option<E>,
    kind: RequestKind,
}

impl<E> HookRequest<E> {
    /// The entity that it is about, if any.
    pub fn entity(&self) -> Option<&E> {
        self.entity.as_ref()
    }

    /// The signal that it sends, if any. Its [`payload`](Signal::payload) downcasts to the enum that it was sent as.
    pub fn signal(&self) -> Option<&dyn Signal> {
        use RequestKind::{Broadcast, Emit, EmitOwner, Offer};
        match &self.kind {
            Emit(_, signal) | Offer(_, signal) | EmitOwner(signal) | Broadcast(_, signal) => {
                Some(signal)
            }
            _ => None,
        }
    }
}

impl<E: fmt::Debug> fmt::Display for HookRequest<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kind)?;
        self.entity.iter().try_for_each(|entity| write!(f, " on {entity:?}"))
    }
}

impl<E: fmt::Debug> fmt::Debug for HookRequest<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_string().fmt(f)
    }
}

impl<E: fmt::Debug> PartialEq<&str> for HookRequest<E> {
    fn eq(&self, text: &&str) -> bool {
        self.to_string().eq(text)
    }
}
