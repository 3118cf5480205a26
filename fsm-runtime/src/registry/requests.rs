//! Carrying out the requests that hooks make during a call.

use fsm_machine::request::{Handle, Recipient, Request, RequestKind, Scope, Target};
use fsm_machine::{Context, EntityKey, Lent, Queued, hand_over};

use super::runtime::Runtime;
use crate::error::Error;
use crate::error::name::MachineName;
use crate::scheduler::report::catch;
use crate::scheduler::tick_state::QueuedRequest;

/// The longest chain of requests, each made by a hook that the one before it ran.
///
/// A chain that branches is also cut once it has made too many requests in all. The limit is 262,144,
/// plus 16 for each request that the call began with and 16 for each machine in the runtime.
pub const CHAIN_LIMIT: u32 = 1024;

/// The most requests that the error for an endless chain names.
const NAMED: u32 = 8;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Does what hooks asked during a call. One that fails before any hook has run need not.
    #[inline]
    pub(crate) fn end_call(&mut self, context: &mut Lent<'_, '_, '_, F>) {
        self.unregister_stopped();
        if !self.tick_state.output.requests.is_empty() {
            self.settle(context);
        }
        if self.tick_state.families.has_work {
            self.settle_families(context);
        }
    }

    /// How many requests may follow from those that wait.
    pub(super) fn request_budget(&self) -> usize {
        (1 << 18) + 16 * (self.len() + self.tick_state.output.requests.len())
    }

    /// Requests are served a generation at a time, which is also the order they were made in.
    pub(super) fn settle(&mut self, context: &mut Lent<'_, '_, '_, F>) {
        let mut budget = self.request_budget();
        let (mut batch, mut depth) = (std::mem::take(&mut self.spare_requests), 0);
        let mut cycle = Vec::new();
        while let Some(first) = self.tick_state.output.requests.first() {
            depth += 1;
            // Only a chain that looks endless pays for describing itself.
            if depth + NAMED > CHAIN_LIMIT
                || depth >= 4 && self.tick_state.output.requests.len() >= 1024
            {
                note(&mut cycle, first);
            }
            std::mem::swap(&mut batch, &mut self.tick_state.output.requests);
            for queued in batch.drain(..) {
                if depth > CHAIN_LIMIT || self.tick_state.output.requests.len() > budget {
                    self.cut_chain(queued, depth - 1, std::mem::take(&mut cycle));
                    break;
                }
                self.serve(queued, context);
            }
            budget = budget.saturating_sub(self.tick_state.output.requests.len());
        }
        self.spare_requests = batch;
    }

    fn cut_chain(&mut self, queued: QueuedRequest<E>, depth: u32, mut cycle: Vec<String>) {
        note(&mut cycle, &queued);
        self.tick_state.output.requests = Vec::new();
        let machine = MachineName { entity: queued.entity, name: queued.name.into() };
        self.tick_state.fail(machine, Error::EndlessRequests { depth, cycle });
    }

    fn serve(&mut self, queued: QueuedRequest<E>, context: &mut Lent<'_, '_, '_, F>) {
        let QueuedRequest { request: Request { scope, kind }, entity: own, name, sender } = queued;
        let entity = match scope {
            Scope::Global => Ok(None),
            Scope::Own if matches!(kind, RequestKind::InitChild(..)) => Ok(own.clone()),
            Scope::Own => own.clone().map(Some).ok_or(Error::NoEntity),
            Scope::Entity(entity) => Ok(Some(entity)),
        };
        if let Err(error) =
            entity.and_then(|entity| catch(|| self.carry_out(sender, entity, kind, context))?)
        {
            self.tick_state.fail(MachineName { entity: own, name: name.into() }, error);
        }
        self.unregister_stopped();
    }

    fn carry_out(
        &mut self,
        sender: Handle,
        entity: Option<E>,
        kind: RequestKind,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        match kind {
            RequestKind::Init(name, mut request) => {
                self.start(entity, &name, &mut request, context).map(drop)
            }
            RequestKind::Emit(to, signal) => {
                hand_over(signal, |it| self.deliver(target(entity, &to), it, context)).map(drop)
            }
            RequestKind::Offer(to, signal) => self.offer(target(entity, &to), signal, context),
            RequestKind::InitChild(state, name, mut request) => {
                self.start_child((sender, state), (entity, &name), &mut request, context)
            }
            RequestKind::Exit(exits) => {
                self.exit_states(sender, &exits);
                Ok(())
            }
            RequestKind::EmitOwner(signal) => match self.tick_state.families.owners.get(&sender) {
                Some(&owner) => self.offer(Target::Handle(owner), signal, context),
                None => Ok(()),
            },
            RequestKind::CancelIfRunning(machine) => {
                self.stop(target(entity, &machine), context).or(Ok(()))
            }
            RequestKind::Report(spent) => Err(Error::BudgetSpent(spent)),
            RequestKind::Cancel(machine) => self.stop(target(entity, &machine), context),
            RequestKind::Broadcast(template, signal) => {
                self.deliver_to_all(&template, &signal, context).map(drop)
            }
            RequestKind::SuspendEntity => entity
                .map(|entity| _ = self.set_entity_suspended(&entity, true))
                .ok_or(Error::NoEntity),
            RequestKind::ResumeEntity => entity
                .map(|entity| _ = self.set_entity_suspended(&entity, false))
                .ok_or(Error::NoEntity),
            RequestKind::RemoveEntity => {
                entity.map(|entity| _ = self.drop_entity(&entity)).ok_or(Error::NoEntity)
            }
        }
    }

    fn offer(
        &mut self,
        target: Target<'_, E>,
        signal: Queued,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        match hand_over(signal, |it| self.deliver(target, it, context)) {
            Err(error @ Error::Undeliverable(_)) => Err(error),
            _ => Ok(()),
        }
    }
}

/// Adds a request to those that go round, unless it is there.
fn note<E>(cycle: &mut Vec<String>, queued: &QueuedRequest<E>) {
    let text = format!("`{}` asks to {}", queued.name, queued.request.kind);
    if cycle.len() < NAMED as usize && !cycle.contains(&text) {
        cycle.push(text);
    }
}

fn target<E>(entity: Option<E>, recipient: &Recipient) -> Target<'_, E> {
    match (entity, recipient) {
        (_, Recipient::Handle(handle)) => Target::Handle(*handle),
        (Some(entity), Recipient::Name(name)) => Target::Local(entity, name),
        (None, Recipient::Name(name)) => Target::Global(name),
    }
}
