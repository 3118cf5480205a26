//! Every pool of a runtime, and which template each is for.

use std::any::{Any, TypeId};
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use hashbrown::HashMap;
use smol_str::SmolStr;

use super::Handle;
use super::desk::Desk;
use super::handle::{Key, PoolId};
use super::header::Header;
use super::native::{Native, Runnable};
use super::pool::{Machines, Pool};
use super::slots::{Record, Slots};
use super::source::Template;
use super::stepper::Visit;
use crate::{Context, Entity};

pub(super) struct Entry<F: Context + ?Sized, E> {
    pub(super) header: Header,
    pub(super) slots: Slots<E>,
    pub(super) machines: Box<dyn Machines<F, E>>,
    /// Its template has been replaced, so it goes when its last machine does.
    is_retired: bool,
}

impl<F: Context + ?Sized, E> Entry<F, E> {
    pub(super) fn visit<'a>(
        &'a mut self,
        desk: &'a mut Desk<E>,
    ) -> (&'a mut dyn Machines<F, E>, Visit<'a, E>) {
        (&mut *self.machines, Visit { header: &self.header, slots: &mut self.slots, desk })
    }
}

impl<F: Context + ?Sized, E: Entity> Entry<F, E> {
    pub(super) fn native<M: Runnable<F, E>>(&self) -> Option<&Pool<F, E, Native<M>>> {
        (&*self.machines as &dyn Any).downcast_ref()
    }

    pub(super) fn native_mut<M: Runnable<F, E>>(&mut self) -> Option<&mut Pool<F, E, Native<M>>> {
        (&mut *self.machines as &mut dyn Any).downcast_mut()
    }

    #[cfg(feature = "load")]
    pub(super) fn loaded(&self) -> Option<&Pool<F, E, crate::LoadedTemplate<F, E>>> {
        (&*self.machines as &dyn Any).downcast_ref()
    }

    #[cfg(feature = "load")]
    pub(super) fn loaded_mut(&mut self) -> Option<&mut Pool<F, E, crate::LoadedTemplate<F, E>>> {
        (&mut *self.machines as &mut dyn Any).downcast_mut()
    }

    /// Rebuilds the timers from the machines themselves, if it is time to, between two ticks.
    #[inline]
    pub(super) fn tidy(&mut self, now: u64) {
        if self.slots.schedule.is_cluttered(self.slots.records.len()) {
            self.reschedule(now);
        }
    }

    fn reschedule(&mut self, now: u64) {
        let mut schedule = std::mem::take(&mut self.slots.schedule);
        schedule.forget_timers();
        for slot in self.slots.occupied().filter(|&slot| !self.slots.suspended.contains(slot)) {
            schedule.plan(slot, now, self.machines.wake(slot, now));
        }
        self.slots.schedule = schedule;
    }
}

pub(super) struct Pools<F: Context + ?Sized, E> {
    entries: Vec<Option<Entry<F, E>>>,
    /// How many pools there have been.
    generations: u32,
    by_type: HashMap<TypeId, PoolId>,
    /// The addresses that compiled templates are registered under.
    aliases: HashMap<SmolStr, PoolId>,
    /// The periods that have been set, for pools that are yet to come.
    periods: Vec<(Template, NonZeroU32)>,
}

impl<F: Context + ?Sized, E> Default for Pools<F, E> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            generations: 0,
            by_type: HashMap::new(),
            aliases: HashMap::new(),
            periods: Vec::new(),
        }
    }
}

impl<F: Context + ?Sized, E: Entity> Pools<F, E> {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry<F, E>> {
        self.entries.iter().flatten()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Entry<F, E>> {
        self.entries.iter_mut().flatten()
    }

    #[inline]
    pub(super) fn record(&self, key: Key) -> &Record<E> {
        self[key.pool].slots.record(key.slot)
    }

    #[inline]
    pub(super) fn is_current(&self, handle: Handle) -> bool {
        let Key { pool, slot } = handle.key;
        self.entries.get(pool.index()).and_then(Option::as_ref).is_some_and(|entry| {
            let record = entry.slots.records.get(slot as usize);
            record.is_some_and(|record| {
                handle.generations == (entry.header.generation, record.generation)
            })
        })
    }

    pub(super) fn of_type(&self, machine: TypeId) -> Option<PoolId> {
        self.by_type.get(&machine).copied()
    }

    pub(super) fn of_alias(&self, address: &str) -> Option<PoolId> {
        self.aliases.get(address).copied()
    }

    /// The pools that hold machines of a template, in the order of service. O(pools).
    pub(super) fn of(&self, template: &Template) -> impl Iterator<Item = PoolId> + use<'_, F, E> {
        let (compiled, address) = match template {
            Template::Compiled(machine, _) => (self.of_type(*machine), None),
            Template::Uses(address) => (self.of_alias(address), Some(address.clone())),
        };
        let is_its = move |header: &&Header| {
            Some(header.id) == compiled || Some(&header.template) == address.as_ref()
        };
        self.iter().map(|entry| &entry.header).filter(is_its).map(|header| header.id)
    }

    pub(super) fn add_alias(&mut self, address: SmolStr, id: PoolId) {
        self.aliases.insert(address.clone(), id);
        self.adopt_period(id, &Template::Uses(address));
    }

    pub(super) fn set_period(&mut self, template: Template, period: NonZeroU32) {
        self.periods.retain(|(earlier, _)| *earlier != template);
        for id in self.of(&template).collect::<Vec<_>>() {
            self[id].slots.schedule.set_period(period);
        }
        self.periods.push((template, period));
    }

    /// Gives a pool the period that was set for one of its names before it had that name.
    fn adopt_period(&mut self, id: PoolId, name: &Template) {
        if let Some(&(_, period)) = self.periods.iter().find(|(template, _)| template == name) {
            self[id].slots.schedule.set_period(period);
        }
    }

    pub(super) fn register<M: Runnable<F, E>>(&mut self) -> PoolId {
        self.of_type(TypeId::of::<M>()).unwrap_or_else(|| {
            let pool = Pool::new(Native::<M> { default_data: None });
            let id = self.add(M::NAME.into(), Box::new(pool));
            self.by_type.insert(TypeId::of::<M>(), id);
            self.adopt_period(id, &Template::Compiled(TypeId::of::<M>(), M::NAME));
            id
        })
    }

    pub(super) fn add(&mut self, template: SmolStr, machines: Box<dyn Machines<F, E>>) -> PoolId {
        let index = self.entries.iter().position(Option::is_none);
        let id =
            index.map_or_else(|| PoolId(super::slots::push(&mut self.entries, None)), PoolId::new);
        self.generations = self.generations.wrapping_add(1);
        let header = Header { id, generation: self.generations, template: template.clone() };
        self.entries[id.index()] =
            Some(Entry { header, slots: Slots::default(), machines, is_retired: false });
        self.adopt_period(id, &Template::Uses(template));
        id
    }

    #[cfg(feature = "load")]
    pub(super) fn retire(&mut self, id: PoolId) {
        self[id].is_retired = true;
        self.drop_if_unused(id);
    }

    pub(super) fn drop_if_unused(&mut self, id: PoolId) {
        self.entries[id.index()].take_if(|entry| entry.is_retired && entry.slots.len() == 0);
    }
}

impl<F: Context + ?Sized, E> Index<PoolId> for Pools<F, E> {
    type Output = Entry<F, E>;

    #[inline]
    fn index(&self, id: PoolId) -> &Entry<F, E> {
        self.entries[id.index()].as_ref().expect("a pool outlives its machines")
    }
}

impl<F: Context + ?Sized, E> IndexMut<PoolId> for Pools<F, E> {
    #[inline]
    fn index_mut(&mut self, id: PoolId) -> &mut Entry<F, E> {
        self.entries[id.index()].as_mut().expect("a pool outlives its machines")
    }
}
