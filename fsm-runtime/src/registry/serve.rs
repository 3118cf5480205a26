//! Carrying out calls, and the requests that hooks make during them.

use std::convert::Infallible;

use fsm_core::{Input, mix};

use super::desk::Letter;
use super::handle::{Key, PoolId};
use super::report::catch;
use super::request::{Recipient, Request, Scope, Verb};
use super::source::{Order, Template};
use super::{Error, Handle, MachineName, Runtime, Target, TemplateId};
use crate::{Context, EntityKey, Lent, Signal};

/// The longest chain of requests, each made by a hook that the one before it ran.
///
/// A chain that branches is cut sooner: past the first requests of a call, it may make 2^18 more,
/// and 16 for each of those and for each machine in the runtime.
pub const CHAIN_LIMIT: u32 = 1024;

/// The most requests that the error for an endless chain names.
const NAMED: u32 = 8;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Does what the caller asked, and then what hooks asked.
    #[inline]
    pub(super) fn call<'r, 'a, 'b, T>(
        &mut self,
        context: &mut Lent<'r, 'a, 'b, F>,
        act: impl FnOnce(&mut Self, &mut Lent<'r, 'a, 'b, F>) -> T,
    ) -> T {
        let result = act(self, context);
        if !self.desk.stopped.is_empty() || !self.desk.requests.is_empty() {
            self.settle(context);
        }
        result
    }

    /// Requests are served a generation at a time, which is also the order they were made in.
    fn settle(&mut self, context: &mut Lent<'_, '_, '_, F>) {
        self.unregister_stopped();
        let mut budget = (1 << 18) + 16 * (self.len() + self.desk.requests.len());
        let (mut letters, mut depth) = (std::mem::take(&mut self.spare_letters), 0);
        let mut cycle = Vec::new();
        while let Some(first) = self.desk.requests.first() {
            depth += 1;
            // Only a chain that looks endless pays for describing itself.
            if depth + NAMED > CHAIN_LIMIT || depth >= 4 && self.desk.requests.len() >= 1024 {
                note(&mut cycle, first);
            }
            std::mem::swap(&mut letters, &mut self.desk.requests);
            for letter in letters.drain(..) {
                if depth > CHAIN_LIMIT || self.desk.requests.len() > budget {
                    self.cut_chain(letter, depth - 1, std::mem::take(&mut cycle));
                    break;
                }
                self.serve(letter, context);
            }
            budget = budget.saturating_sub(self.desk.requests.len());
        }
        self.spare_letters = letters;
    }

    fn cut_chain(&mut self, letter: Letter<E>, depth: u32, mut cycle: Vec<String>) {
        note(&mut cycle, &letter);
        self.desk.requests = Vec::new();
        let machine = MachineName { entity: letter.entity, name: letter.name.into() };
        self.desk.fail(machine, Error::EndlessRequests { depth, cycle });
    }

    fn serve(&mut self, letter: Letter<E>, context: &mut Lent<'_, '_, '_, F>) {
        let Letter { request: Request { scope, verb }, entity: own, name } = letter;
        let entity = match scope {
            Scope::Global => Ok(None),
            Scope::Own => own.clone().map(Some).ok_or(Error::NoEntity),
            Scope::Entity(entity) => Ok(Some(entity)),
        };
        if let Err(error) = entity.and_then(|entity| catch(|| self.obey(entity, verb, context))?) {
            self.desk.fail(MachineName { entity: own, name: name.into() }, error);
        }
        self.unregister_stopped();
    }

    fn obey(
        &mut self,
        entity: Option<E>,
        verb: Verb,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        match verb {
            Verb::Init(name, order) => self.start::<()>(entity, &name, *order, context).map(drop),
            Verb::Emit(to, signal) => self.deliver(target(entity, &to), &signal, context).map(drop),
            Verb::Offer(to, signal) => match self.deliver(target(entity, &to), &signal, context) {
                Err(error @ Error::Undeliverable(_)) => Err(error),
                _ => Ok(()),
            },
            #[cfg(feature = "behavior")]
            Verb::Report(spent) => Err(Error::BudgetSpent(spent)),
            Verb::Cancel(machine) => self.stop(target(entity, &machine), context),
            Verb::Broadcast(template, signal) => {
                self.deliver_to_all(&template, &signal, context).map(drop)
            }
            Verb::SuspendEntity => entity
                .map(|entity| _ = self.set_entity_suspended(&entity, true))
                .ok_or(Error::NoEntity),
            Verb::ResumeEntity => entity
                .map(|entity| _ = self.set_entity_suspended(&entity, false))
                .ok_or(Error::NoEntity),
            Verb::RemoveEntity => {
                entity.map(|entity| _ = self.drop_entity(&entity)).ok_or(Error::NoEntity)
            }
        }
    }

    pub(super) fn start<M>(
        &mut self,
        entity: Option<E>,
        name: &str,
        mut order: Order,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Handle<M>, Error<E>> {
        if self.find(entity.as_ref(), name).is_some() {
            return Err(Error::NameInUse(MachineName { entity, name: name.into() }));
        }
        if let Some((entity, accepts)) = entity.as_ref().zip(self.accepts.as_ref())
            && !accepts(context, entity)
        {
            return Err(Error::EntityRefused(entity.clone()));
        }
        let pool = self.pool_for(&mut order)?;
        let input = if order.states.is_some() { Input::Placed(&[]) } else { Input::Start };
        let entry = &mut self.pools[pool];
        entry.machines.create(
            entry.slots.next_free(),
            order,
            mix(self.seed, self.started + 1),
            self.desk.now,
        )?;
        self.started += 1;
        entry.tidy(self.desk.now);
        let handle = self.enrol(pool, entity, name);
        self.command(handle.key, input, context);
        Ok(handle)
    }

    /// Gives a name to the machine that has been put in a pool's next free slot.
    pub(super) fn enrol<M>(&mut self, pool: PoolId, entity: Option<E>, name: &str) -> Handle<M> {
        let entry = &mut self.pools[pool];
        let slot = entry.slots.occupy(entity, self.desk.names.acquire(name));
        self.desk.trace(entry.slots.record(slot), &"starts");
        let handle = entry.header.handle(slot, entry.slots.record(slot));
        self.directory.insert(handle.key, |key| self.pools.record(key));
        handle
    }

    /// Starts or cancels a machine.
    pub(super) fn command(
        &mut self,
        key: Key,
        input: Input<'_, Infallible>,
        context: &mut Lent<'_, '_, '_, F>,
    ) {
        let (machines, visit) = self.pools[key.pool].visit(&mut self.desk);
        machines.command(key.slot, input, context, visit);
    }

    /// An order for a compiled template's address gets that template's default data.
    fn pool_for(&mut self, order: &mut Order) -> Result<PoolId, Error<E>> {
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

    pub(super) fn deliver(
        &mut self,
        target: Target<'_, E>,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<bool, Error<E>> {
        let Key { pool, slot } = self.locate(target)?;
        let entry = &mut self.pools[pool];
        if entry.slots.suspended.contains(slot) {
            return Err(Error::Suspended(self.desk.name_of(entry.slots.record(slot))));
        }
        entry.tidy(self.desk.now);
        let (machines, visit) = entry.visit(&mut self.desk);
        Ok(machines.emit(Some(slot), signal, context, visit).map_err(Error::Undeliverable)? > 0)
    }

    pub(super) fn deliver_to_all(
        &mut self,
        template: &TemplateId,
        signal: &dyn Signal,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<usize, Error<E>> {
        let (template, mut taken, mut served) = (template.canonical(), 0, None);
        while let Some(pool) = self.pools.next_of(&template, served) {
            self.pools[pool].tidy(self.desk.now);
            let (machines, visit) = self.pools[pool].visit(&mut self.desk);
            taken += machines.emit(None, signal, context, visit).map_err(Error::Undeliverable)?;
            served = Some(pool);
        }
        if let (None, Template::Uses(uses)) = (served, &template)
            && self.pools.catalog.alias(uses).is_none()
        {
            self.load(uses)?;
        }
        Ok(taken)
    }

    /// The name is freed before any request from `on_cancel` is carried out.
    pub(super) fn stop(
        &mut self,
        target: Target<'_, E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<(), Error<E>> {
        self.command(self.locate(target)?, Input::Cancel, context);
        Ok(())
    }

    #[inline]
    pub(super) fn locate(&self, target: Target<'_, E>) -> Result<Key, Error<E>> {
        let (entity, name) = match target {
            Target::Handle(handle) if self.pools.is_current(handle) => return Ok(handle.key),
            Target::Handle(handle) => return Err(Error::StaleHandle(handle)),
            Target::Global(name) => (None, name),
            Target::Local(entity, name) => (Some(entity), name),
        };
        self.find(entity.as_ref(), name)
            .ok_or_else(|| Error::NoSuchMachine(MachineName { entity, name: name.into() }))
    }

    pub(super) fn find(&self, entity: Option<&E>, name: &str) -> Option<Key> {
        self.directory.find(entity, self.desk.names.find(name)?, |key| self.pools.record(key))
    }

    pub(super) fn set_entity_suspended(&mut self, entity: &E, is_suspended: bool) -> usize {
        self.each_of(entity, |this, key| this.set_suspended(key, is_suspended))
    }

    pub(super) fn drop_entity(&mut self, entity: &E) -> usize {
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
        let (entry, now) = (&mut self.pools[pool], self.desk.now);
        if entry.slots.suspended.contains(slot) == is_suspended {
            return false;
        }
        entry.tidy(now);
        entry.slots.suspended.set(slot, is_suspended);
        if is_suspended {
            entry.machines.age(slot, now);
            entry.slots.schedule.remove(slot);
        } else {
            entry.machines.age(slot, now.wrapping_neg());
            entry.slots.schedule.plan(slot, now, entry.machines.wake(slot, now));
        }
        true
    }

    pub(super) fn unregister_stopped(&mut self) {
        while let Some(key) = self.desk.stopped.pop() {
            self.unregister(key);
        }
    }

    pub(super) fn unregister(&mut self, key: Key) {
        let entry = &mut self.pools[key.pool];
        let record = entry.slots.record(key.slot);
        self.desk.trace(record, &"stops");
        self.directory.remove(key, record);
        self.desk.names.release(record.name);
        entry.slots.vacate(key.slot);
        // The panic hook has reported it, and the slot is empty all the same.
        let _ = catch::<(), E>(|| entry.machines.destroy(key.slot));
        self.pools.drop_if_unused(key.pool);
    }
}

/// Adds a request to those that go round, unless it is there.
fn note<E>(cycle: &mut Vec<String>, letter: &Letter<E>) {
    let text = format!("`{}` asks to {}", letter.name, letter.request.verb);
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
