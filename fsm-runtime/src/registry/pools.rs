//! Every pool of a runtime, and which template each is for.

use std::num::NonZeroU32;
use std::ops;
use std::sync::Arc;

use fsm_machine::request::{Handle, Key, PoolId, Template};
use fsm_machine::{Context, EntityKey};

use super::catalog::Catalog;
use super::entry::Entry;
use super::index::Index;
use crate::error::Error;
use crate::scheduler::header::Header;
use crate::scheduler::machines::Machines;
use crate::scheduler::record::Record;
use crate::scheduler::slots::Slots;

pub(crate) struct Pools<F: Context + ?Sized, E> {
    pub(crate) entries: Vec<Option<Entry<F, E>>>,
    /// How many pools there have been.
    pub(crate) generations: u32,
    /// By pool, a tick before which it has nothing to do. Any change to a pool makes it 0.
    pub(crate) idle_until: Vec<u64>,
    /// A checkpoint shares it until it changes.
    pub(crate) index: Arc<Index>,
    pub(crate) catalog: Catalog<F, E>,
    /// A guess at the next machine's pool. Those that start in a row mostly share one, and comparing is quicker than hashing.
    latest: PoolId,
}

impl<F: Context + ?Sized, E> Default for Pools<F, E> {
    fn default() -> Self {
        let (entries, idle_until, index, catalog) = Default::default();
        Self { entries, generations: 0, idle_until, index, catalog, latest: PoolId(0) }
    }
}

impl<F: Context + ?Sized, E: EntityKey> Pools<F, E> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Entry<F, E>> {
        self.entries.iter().flatten()
    }

    /// Calls `tick` on each pool that may have something to do, in the order of service.
    #[inline]
    pub(crate) fn each_due(&mut self, now: u64, mut tick: impl FnMut(&mut Entry<F, E>)) {
        for (entry, idle_until) in self.entries.iter_mut().zip(&mut self.idle_until) {
            if *idle_until <= now {
                *idle_until = entry.as_mut().map_or(u64::MAX, |entry| {
                    if entry.slots.schedule.has_run_out(now) {
                        entry.reschedule(now - 1);
                    }
                    tick(entry);
                    entry.slots.schedule.idle_until()
                });
            }
        }
    }

    /// The pool that a template's new machines go to, if it has one.
    #[inline]
    pub(crate) fn current(&self, template: &Template) -> Option<PoolId> {
        self.index.current.get(template).copied()
    }

    #[inline]
    pub(crate) fn record(&self, key: Key) -> &Record<E> {
        self[key.pool].slots.record(key.slot)
    }

    /// Where a handle's machine is, unless it has stopped.
    #[inline]
    pub(crate) fn key_of(&self, handle: Handle) -> Option<Key> {
        let Entry { header, slots, .. } = self.entries.get(handle.key.pool.index())?.as_ref()?;
        let slot = header.numbers.slot(handle.key.slot)?;
        let record = slots.records.get(slot as usize)?;
        (record.is_in_use() && handle.generations == (header.generation, record.generation()))
            .then_some(Key { slot, ..handle.key })
    }

    /// The pools that hold machines of a template, in the order of service.
    pub(crate) fn of(&self, template: Template) -> impl Iterator<Item = PoolId> {
        let first = self.next_of(&template, None);
        std::iter::successors(first, move |&last| self.next_of(&template, Some(last)))
    }

    /// The one of those that follows `last`.
    pub(crate) fn next_of(&self, template: &Template, last: Option<PoolId>) -> Option<PoolId> {
        let from = PoolId(last.map_or(0, |it| it.0 + 1));
        self.index.first_from([Some(template), self.catalog.aliases.behind(template)], from)
    }

    pub(crate) fn set_period(&mut self, template: &Template, period: NonZeroU32) {
        self.index.edit().set_period(template.clone(), period);
        self.apply_period(template);
    }

    /// Gives the period that they have now to the pools that go by a name.
    pub(crate) fn apply_period(&mut self, name: &Template) {
        let names = self.catalog.named(name.name()).chain([name]);
        let pools: Vec<_> = names.flat_map(|name| self.of(name.clone())).collect();
        for pool in pools {
            self.apply_period_to(pool);
        }
    }

    pub(crate) fn apply_period_to(&mut self, pool: PoolId) {
        let period = self.period_of(&self[pool].header.template);
        let Entry { slots, machines, .. } = &mut self[pool];
        slots.schedule.set_period(period);
        if slots.schedule.has_turns() {
            slots.occupied().for_each(|slot| machines.life_mut(slot).leave_proof());
        }
    }

    /// The period that was last set for any of a template's names.
    pub(crate) fn period_of(&self, template: &Template) -> NonZeroU32 {
        self.index.period(&self.catalog.aliases.names_of(template))
    }

    /// The pool for new machines of a compiled template.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of_compiled(&mut self, template: &Template) -> Result<PoolId, Error<E>> {
        let latest = self.entries.get(self.latest.index()).and_then(Option::as_ref);
        if !latest.is_some_and(|it| it.header.template == *template && !it.header.is_retired) {
            self.latest = self.find_or_add(template)?;
        }
        Ok(self.latest)
    }

    #[inline(never)]
    fn find_or_add(&mut self, template: &Template) -> Result<PoolId, Error<E>> {
        if let Some(pool) = self.current(template) {
            return Ok(pool);
        }
        let machines = self.catalog.new_pool(template);
        let machines = machines.ok_or_else(|| Error::Unregistered(template.name().into()))?;
        Ok(self.add(template.clone(), machines, false))
    }

    pub(crate) fn add(
        &mut self,
        template: Template,
        machines: Box<dyn Machines<F, E>>,
        is_retired: bool,
    ) -> PoolId {
        let vacant = self.index.edit().vacant.pop_first();
        let id = vacant
            .unwrap_or_else(|| PoolId(crate::scheduler::column::push(&mut self.entries, None)));
        self.generations = self.generations.wrapping_add(1);
        let header = Header::new(id, self.generations, template, is_retired);
        self.put(Entry { header, slots: Slots::default(), machines });
        self.apply_period_to(id);
        id
    }

    /// Puts a pool in its place, which is vacant. Unless it is retired, it takes its template's new machines.
    pub(crate) fn put(&mut self, entry: Entry<F, E>) {
        let &Header { id, ref template, is_retired, .. } = &entry.header;
        self.index.edit().insert(template, id, is_retired);
        self.idle_until.resize(self.entries.len(), 0);
        self.entries[id.index()] = Some(entry);
    }

    #[cold]
    pub(crate) fn drop_if_unused(&mut self, id: PoolId) {
        let is_unused = |entry: &mut Entry<F, E>| entry.header.is_retired && entry.slots.len() == 0;
        if let Some(entry) = self.entries[id.index()].take_if(is_unused) {
            self.index.edit().remove(&entry.header.template, id);
        }
    }
}

impl<F: Context + ?Sized, E> ops::Index<PoolId> for Pools<F, E> {
    type Output = Entry<F, E>;

    #[inline]
    fn index(&self, id: PoolId) -> &Entry<F, E> {
        self.entries[id.index()].as_ref().expect("a pool outlives its machines")
    }
}

impl<F: Context + ?Sized, E> ops::IndexMut<PoolId> for Pools<F, E> {
    #[inline]
    fn index_mut(&mut self, id: PoolId) -> &mut Entry<F, E> {
        self.idle_until[id.index()] = 0;
        self.entries[id.index()].as_mut().expect("a pool outlives its machines")
    }
}
