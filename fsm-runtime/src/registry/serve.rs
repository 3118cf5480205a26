//! Carrying out calls, and the requests that hooks make during them.

use std::convert::Infallible;

use fsm_core::{Input, Number, mix};
use fsm_machine::request::{
    Handle, Key, PoolId, Recipient, Request, RequestKind, Scope, StartRequest, Target, Template,
    TemplateId,
};
use fsm_machine::{Context, EntityKey, Lent, Queued, Signal, hand_over};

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
            RequestKind::Init(name, order) => self.start(entity, &name, *order, context).map(drop),
            RequestKind::Emit(to, signal) => {
                hand_over(signal, |it| self.deliver(target(entity, &to), it, context)).map(drop)
            }
            RequestKind::Offer(to, signal) => self.offer(target(entity, &to), signal, context),
            RequestKind::InitChild(state, name, order) => {
                self.start_child((sender, state), (entity, &name), *order, context)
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

    pub(crate) fn start(
        &mut self,
        entity: Option<E>,
        name: &str,
        mut order: StartRequest,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle, Error<E>> {
        if self.find(entity.as_ref(), name).is_some_and(|holder| !self.make_way(holder, context)) {
            return Err(Error::NameInUse(MachineName { entity, name: name.into() }));
        }
        if let Some((entity, accepts)) = entity.as_ref().zip(self.accepts.as_ref())
            && !accepts(context, entity)
        {
            return Err(Error::EntityRefused(entity.clone()));
        }
        let pool = self.pool_for(&mut order)?;
        let input = if order.states.is_some() { Input::Placed(&[]) } else { Input::Start };
        self.pools[pool].create(order, mix(self.seed, self.started + 1), self.tick_state.now)?;
        self.started += 1;
        let (key, handle) = self.name_machine(pool, entity, name);
        self.command(key, input, context);
        Ok(handle)
    }

    /// Gives a name to the machine that has been put in a pool's next free slot.
    pub(crate) fn name_machine(
        &mut self,
        pool: PoolId,
        entity: Option<E>,
        name: &str,
    ) -> (Key, Handle) {
        let entry = &mut self.pools[pool];
        let slot = entry.slots.occupy(entity, self.tick_state.names.acquire(name));
        self.tick_state.trace(entry.slots.record(slot), &"starts");
        let handle = entry.header.handle(slot, entry.slots.record(slot));
        let key = Key { pool, slot };
        self.directory.insert(key, |key| self.pools.record(key));
        (key, handle)
    }

    /// Starts a machine, cancels it or sends it to a state.
    pub(crate) fn command(
        &mut self,
        key: Key,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let (machines, call) = self.pools[key.pool].call(&mut self.tick_state);
        machines.command(key.slot, input, context, call);
    }

    /// An order for a compiled template's address gets that template's default data.
    fn pool_for(&mut self, order: &mut StartRequest) -> Result<PoolId, Error<E>> {
        let mut template = order.template.canonical();
        if let Template::Uses(address) = &template {
            let Some(alias) = self.pools.catalog.alias(address) else { return self.load(address) };
            order.data.get_or_insert_with(alias.data);
            template = alias.template.clone();
        }
        self.pools.of_compiled(&template).ok_or_else(|| Error::Unregistered(template.name().into()))
    }

    #[cfg(not(feature = "load"))]
    #[expect(clippy::unused_self, reason = "it stands in for the template store")]
    fn load(&mut self, uses: &str) -> Result<PoolId, Error<E>> {
        let reason = "nothing is registered there, and the `load` feature is off".into();
        Err(Error::TemplateNotFound { uses: uses.into(), reason })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn deliver(
        &mut self,
        target: Target<'_, E>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, Error<E>> {
        let Key { pool, slot } = self.locate(target)?;
        let entry = &mut self.pools[pool];
        if entry.slots.suspended.contains(slot) {
            std::hint::cold_path();
            return Err(Error::Suspended(self.tick_state.name_of(entry.slots.record(slot))));
        }
        let (machines, call) = entry.call(&mut self.tick_state);
        Ok(machines.emit(slot..slot + 1, signal, context, call).map_err(Error::Undeliverable)? > 0)
    }

    pub(crate) fn deliver_to_all(
        &mut self,
        template: &TemplateId,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<usize, Error<E>> {
        let (template, mut taken, mut served) = (template.canonical(), 0, None);
        while let Some(pool) = self.pools.next_of(&template, served) {
            let (entry, mut from) = (&mut self.pools[pool], 0);
            while from as usize <= entry.slots.records.len() {
                let slots = entry.slots.unsuspended_from(from);
                from = slots.end + 1;
                let (machines, call) = entry.call(&mut self.tick_state);
                taken +=
                    machines.emit(slots, signal, context, call).map_err(Error::Undeliverable)?;
            }
            served = Some(pool);
        }
        if let (None, Template::Uses(uses)) = (served, &template)
            && self.pools.catalog.alias(uses).is_none()
        {
            self.load(uses)?;
        }
        Ok(taken)
    }

    /// A machine that sleeps is planned again, since its guards may now pass.
    pub(crate) fn write_var(
        &mut self,
        Key { pool, slot }: Key,
        name: &str,
        value: Number,
    ) -> Result<(), Error<E>> {
        let (entry, now) = (&mut self.pools[pool], self.tick_state.now);
        let (machines, call) = entry.call(&mut self.tick_state);
        machines
            .set_var(slot, name, value, call)
            .map_err(|problem| entry.var_error(name, problem))?;
        if !entry.slots.suspended.contains(slot) {
            entry.slots.schedule.plan(slot, now, entry.machines.wake(slot, now));
        }
        self.unregister_stopped();
        Ok(())
    }

    /// The name is freed before any request from `on_cancel` is carried out.
    pub(crate) fn stop(
        &mut self,
        target: Target<'_, E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        self.command(self.locate(target)?, Input::Cancel, context);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn locate(&self, target: Target<'_, E>) -> Result<Key, Error<E>> {
        let (entity, name) = match target.into_name() {
            Ok(name) => name,
            Err(handle) => {
                return self.pools.key_of(handle).ok_or_else(|| Error::StaleHandle(handle));
            }
        };
        self.find(entity.as_ref(), name).ok_or_else(|| no_such_machine(entity, name))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find(&self, entity: Option<&E>, name: &str) -> Option<Key> {
        self.directory.find(entity, name, &self.tick_state.names, |key| self.pools.record(key))
    }

    pub(crate) fn set_entity_suspended(&mut self, entity: &E, is_suspended: bool) -> usize {
        self.each_of(entity, |this, key| this.set_suspended(key, is_suspended))
    }

    pub(crate) fn drop_entity(&mut self, entity: &E) -> usize {
        self.each_of(entity, |this, key| {
            this.unregister(key);
            true
        })
    }

    /// Counts the machines of an entity for which `act` returns true.
    fn each_of(&mut self, entity: &E, act: impl Fn(&mut Self, Key) -> bool) -> usize {
        let mut keys = std::mem::take(&mut self.spare_keys);
        self.directory.of_entity(entity, |key| self.pools.record(key), &mut keys);
        let count = keys.drain(..).filter(|&key| act(self, key)).count();
        self.spare_keys = keys;
        count
    }

    /// Tells whether that changed anything.
    fn set_suspended(&mut self, Key { pool, slot }: Key, is_suspended: bool) -> bool {
        let (entry, now) = (&mut self.pools[pool], self.tick_state.now);
        if entry.slots.suspended.contains(slot) == is_suspended {
            return false;
        }
        entry.slots.suspended.set(slot, is_suspended);
        if is_suspended {
            entry.machines.age(slot, now);
            entry.slots.schedule.remove(slot);
        } else {
            entry.machines.age(slot, now.wrapping_neg());
            entry.slots.schedule.plan(slot, now, entry.machines.wake(slot, now));
            self.tick_state.families.wake(entry.header.handle(slot, entry.slots.record(slot)));
        }
        true
    }

    #[inline]
    pub(crate) fn unregister_stopped(&mut self) {
        while let Some(key) = self.tick_state.stopped.pop() {
            self.unregister(key);
        }
    }

    #[inline(never)]
    pub(crate) fn unregister(&mut self, key: Key) {
        let entry = &mut self.pools[key.pool];
        let record = entry.slots.record(key.slot);
        self.tick_state.trace(record, &"stops");
        if !self.tick_state.families.is_empty() {
            self.tick_state.families.note_stop(entry.header.handle(key.slot, record));
        }
        self.directory.remove(key, record);
        self.tick_state.names.release(record.name);
        entry.slots.vacate(key.slot);
        // The panic hook has reported it, and the slot is empty all the same.
        let _ = catch::<(), E>(|| entry.machines.destroy(key.slot));
        self.pools.drop_if_unused(key.pool);
    }
}

#[cold]
fn no_such_machine<E>(entity: Option<E>, name: &str) -> Error<E> {
    Error::NoSuchMachine(MachineName { entity, name: name.into() })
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
