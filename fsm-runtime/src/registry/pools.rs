//! Every pool of a runtime, and which template each is for.

use std::any::Any;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use hashbrown::HashMap;

use super::Handle;
use super::catalog::Catalog;
use super::desk::Desk;
use super::handle::{Key, PoolId};
use super::header::Header;
use super::native::{Native, Runnable};
use super::pool::{Machines, Pool};
use super::slots::{Record, Slots};
use super::source::Template;
use super::stepper::Visit;
use crate::{Context, EntityKey};

pub(super) struct Entry<F: Context + ?Sized, E> {
    pub(super) header: Header,
    pub(super) slots: Slots<E>,
    pub(super) machines: Box<dyn Machines<F, E>>,
}

impl<F: Context + ?Sized, E> Entry<F, E> {
    pub(super) fn visit<'a>(
        &'a mut self,
        desk: &'a mut Desk<E>,
    ) -> (&'a mut dyn Machines<F, E>, Visit<'a, E>) {
        (&mut *self.machines, Visit { header: &self.header, slots: &mut self.slots, desk })
    }
}

impl<F: Context + ?Sized, E: EntityKey> Entry<F, E> {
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

    pub(super) fn reschedule(&mut self, now: u64) {
        let mut schedule = std::mem::take(&mut self.slots.schedule);
        schedule.forget_timers();
        for slot in self.slots.occupied().filter(|&slot| !self.slots.suspended.contains(slot)) {
            schedule.plan(slot, now, self.machines.wake(slot, now));
        }
        self.slots.schedule = schedule;
    }
}

pub(super) struct Pools<F: Context + ?Sized, E> {
    pub(super) entries: Vec<Option<Entry<F, E>>>,
    /// How many pools there have been.
    pub(super) generations: u32,
    /// The pool that each template's new machines go to.
    pub(super) current: HashMap<Template, PoolId>,
    /// The periods that have been set, oldest first.
    pub(super) periods: Vec<(Template, NonZeroU32)>,
    pub(super) catalog: Catalog<F, E>,
}

impl<F: Context + ?Sized, E> Default for Pools<F, E> {
    fn default() -> Self {
        let (entries, current, periods, catalog) = Default::default();
        Self { entries, generations: 0, current, periods, catalog }
    }
}

impl<F: Context + ?Sized, E: EntityKey> Pools<F, E> {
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
                record.is_in_use()
                    && handle.generations == (entry.header.generation, record.generation)
            })
        })
    }

    /// The pools that hold machines of a template, in the order of service. O(pools).
    pub(super) fn of(&self, template: Template) -> impl Iterator<Item = PoolId> {
        let is_its = move |header: &&Header| self.catalog.covers(&template, &header.template);
        self.iter().map(|entry| &entry.header).filter(is_its).map(|header| header.id)
    }

    pub(super) fn set_period(&mut self, template: Template, period: NonZeroU32) {
        self.periods.retain(|(earlier, _)| *earlier != template);
        self.periods.push((template, period));
        self.apply_periods();
    }

    pub(super) fn apply_periods(&mut self) {
        let mut entries = std::mem::take(&mut self.entries);
        for Entry { header, slots, .. } in entries.iter_mut().flatten() {
            slots.schedule.set_period(self.period_of(&header.template));
        }
        self.entries = entries;
    }

    /// The period that was last set for any of a template's names. A save can have one for a type
    /// that is not registered yet, which is then known only by its name.
    pub(super) fn period_of(&self, template: &Template) -> NonZeroU32 {
        let is_its = |name: &Template| {
            self.catalog.covers(name, template)
                || matches!(name, Template::Uses(name) if name == template.name())
        };
        let last = self.periods.iter().rfind(|(name, _)| is_its(name));
        last.map_or(NonZeroU32::MIN, |&(_, period)| period)
    }

    /// The pool for new machines of a compiled template, if that is known.
    pub(super) fn of_compiled(&mut self, template: &Template) -> Option<PoolId> {
        self.current.get(template).copied().or_else(|| {
            let machines = self.catalog.new_pool(template)?;
            Some(self.add(template.clone(), machines, false))
        })
    }

    pub(super) fn add(
        &mut self,
        template: Template,
        machines: Box<dyn Machines<F, E>>,
        is_retired: bool,
    ) -> PoolId {
        let index = self.entries.iter().position(Option::is_none);
        let id =
            index.map_or_else(|| PoolId(super::slots::push(&mut self.entries, None)), PoolId::new);
        self.generations = self.generations.wrapping_add(1);
        self.current.extend((!is_retired).then(|| (template.clone(), id)));
        let header = Header::new(id, self.generations, template, is_retired);
        self.entries[id.index()] = Some(Entry { header, slots: Slots::default(), machines });
        self.apply_periods();
        id
    }

    /// Makes a template's next machine go to a new pool.
    #[cfg(feature = "load")]
    pub(super) fn retire(&mut self, template: &Template) {
        if let Some(id) = self.current.remove(template) {
            self[id].header.is_retired = true;
            self.drop_if_unused(id);
        }
    }

    pub(super) fn drop_if_unused(&mut self, id: PoolId) {
        self.entries[id.index()].take_if(|entry| entry.header.is_retired && entry.slots.len() == 0);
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
