//! Restoring a whole runtime. It is built beside the old one, which it replaces only when complete.

use fsm_core::mix;
use fsm_machine::request::{Handle, Key, PoolId};
use fsm_machine::save::{RestoreTarget, StateIndex};
use fsm_machine::{Context, EntityKey};
use fsm_save::{Datum, FreeSlot, PooledMachine, SaveError, SavedPool, Snapshot};
use serde::de::DeserializeOwned;

use super::children::{Restored, check_children, listed};
use super::naming::Resolved;
use crate::error::Error;
use crate::error::name::MachineName;
use crate::registry::entry::Entry;
use crate::registry::runtime::Runtime;
use crate::scheduler::header::Header;
use crate::scheduler::record::Record;
use crate::scheduler::slot_numbers::SlotNumbers;
use crate::scheduler::slots::Slots;

/// Counters stay below this, so that counting on cannot overflow.
const MOST: u64 = 1 << 63;

const LISTED: &str = "the pool has every slot that the save lists";

impl<F: Context + ?Sized, E: EntityKey + DeserializeOwned> Runtime<F, E> {
    /// Replaces the machines, the time, the seed and the periods with those of a snapshot, without
    /// running any hook. Handles and the order of service are as they were.
    ///
    /// The runtime must know the templates already, from `register` or `set_template`.
    ///
    /// # Errors
    ///
    /// If a template or a state is unknown, or the snapshot is inconsistent. Nothing changes then.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error<E>> {
        let staged = self.stage(snapshot)?;
        touch!(self, Everything);
        let catalog = std::mem::take(&mut self.pools.catalog);
        (self.pools, self.directory) = (staged.pools, staged.directory);
        (self.pools.catalog, self.store.library) = (catalog, staged.store.library);
        (self.tick_state.names, self.tick_state.now) = (staged.tick_state.names, snapshot.tick);
        self.tick_state.families = staged.tick_state.families;
        (self.seed, self.started) = (snapshot.seed.cast_unsigned(), snapshot.started);
        let pools: Vec<_> = self.pools.iter().map(|entry| entry.header.id).collect();
        for pool in pools {
            self.pools.apply_period_to(pool);
        }
        self.tick_state.observers.go_back(None);
        Ok(())
    }

    fn stage(&self, snapshot: &Snapshot) -> Result<Self, Error<E>> {
        if snapshot.tick.max(snapshot.started) >= MOST {
            return Err(SaveError::invalid("`tick` and `started` must be less than 2^63").into());
        }
        let places = snapshot.pools.iter().map(|pool| pool.place).chain(snapshot.vacant.clone());
        let mut staged = Self::new();
        staged.store.library = self.store.library.clone();
        (staged.tick_state.now, staged.seed) = (snapshot.tick, snapshot.seed.cast_unsigned());
        staged.pools.generations = snapshot.generation;
        staged.pools.entries.resize_with(each_once(places, 0, "place")?.len(), || None);
        staged.pools.index.edit().vacant.extend(snapshot.vacant.iter().copied().map(PoolId));
        staged.pools.idle_until.resize(staged.pools.entries.len(), 0);
        for pool in &snapshot.pools {
            let resolved = self.resolve(&pool.template, &pool.source)?;
            staged
                .restore_pool(pool, resolved)
                .map_err(|error| error.in_template(&pool.template))?;
        }
        staged.restore_families(snapshot);
        for saved in &snapshot.periods {
            staged
                .pools
                .index
                .edit()
                .set_period(self.template_named(&saved.template)?, saved.period);
        }
        Ok(staged)
    }

    fn restore_families(&mut self, snapshot: &Snapshot) {
        let machines = snapshot.pools.iter().flat_map(|pool| {
            pool.machines.iter().map(|it| {
                let key = Key { pool: PoolId(pool.place), slot: it.slot };
                let handle = Handle::new(key, (pool.generation, it.generation));
                Restored { handle, saved: &it.machine, is_owned: it.owned }
            })
        });
        self.restore_children(&machines.collect::<Vec<_>>(), |this, owner, child| {
            let other: Option<E> = child.entity.as_ref().map(Datum::read).transpose().ok()?;
            let entity = other.as_ref().or(this.machine(owner).ok()?.entity());
            Some(this.view(this.find(entity, &child.name)?).handle())
        });
    }

    fn restore_pool(
        &mut self,
        saved: &SavedPool,
        resolved: Resolved<F, E>,
    ) -> Result<(), SaveError> {
        let (id, Resolved { template, version, machines }) = (PoolId(saved.place), resolved);
        let mut header = Header::new(id, saved.generation, template.clone(), saved.retired);
        if let Some(version) = &version {
            header.follow(&version.source, version.template.version_id());
        }
        if !saved.retired {
            // A migration may have given two pools one template.
            self.pools.retire(&template);
            if let Some(version) = version {
                self.store.library.adopt(template.name().into(), version);
            }
        }
        let used = saved.machines.iter().map(|it| it.slot);
        let numbers =
            each_once(used.chain(saved.free.iter().map(|it| it.slot)), saved.dropped, "slot")?;
        header.numbers = SlotNumbers::new(&mut numbers.into_iter(), saved.dropped);
        let mut entry = Entry { slots: vacant_slots(saved, &header.numbers)?, header, machines };
        (0..entry.slots.records.len())
            .for_each(|slot| entry.machines.savable_mut().put(slot, None));
        let template = entry.machines.sibling();
        let states = StateIndex::new(template.labels());
        self.pools.put(entry);
        for machine in &saved.machines {
            self.restore_pooled(id, machine, &states)?;
        }
        self.pools[id].reschedule(self.tick_state.now);
        self.pools.drop_if_unused(id);
        Ok(())
    }

    fn restore_pooled(
        &mut self,
        pool: PoolId,
        &PooledMachine { ref name, slot, generation, ref machine, ref entity, .. }: &PooledMachine,
        states: &StateIndex<'_>,
    ) -> Result<(), SaveError> {
        let entity = entity.as_ref().map(Datum::read).transpose();
        let entity: Option<E> =
            entity.map_err(|error| error.in_machine(&format!("slot {slot}")))?;
        let placed = |error: SaveError| {
            error.in_machine(&MachineName { entity: entity.clone(), name: name.clone() })
        };
        if self.find(entity.as_ref(), name).is_some() {
            return Err(placed(SaveError::invalid("the save has two machines of this name")));
        }
        if machine.suspended && entity.is_none() {
            return Err(placed(SaveError::invalid("it has no entity, so it cannot be suspended")));
        }
        check_children(machine).map_err(placed)?;
        for child in listed(machine).flat_map(|(_, children)| &children.running) {
            child.entity.as_ref().map(Datum::read::<E>).transpose().map_err(placed)?;
        }
        let seed = mix(!self.seed, u64::from(pool.0) << 32 | u64::from(slot));
        let (entry, target) =
            (&mut self.pools[pool], RestoreTarget { states, now: self.tick_state.now, seed });
        let slot = entry.header.numbers.slot(slot).expect(LISTED);
        let restored = entry.machines.savable().restore(machine, target).map_err(placed)?;
        entry.machines.savable_mut().put(slot as usize, Some(restored));
        let name = self.tick_state.names.acquire(name);
        entry.slots.records[slot as usize] = Record::new(entity, name, generation);
        entry.slots.suspended.set(slot, machine.suspended);
        self.directory.insert(entry.header.key(slot), entry.slots.record(slot));
        Ok(())
    }
}

/// A pool's slots, with the records of its machines still to be filled in.
fn vacant_slots<E: Clone>(saved: &SavedPool, numbers: &SlotNumbers) -> Result<Slots<E>, SaveError> {
    let (used, free) = (saved.machines.iter(), saved.free.iter());
    let count = used.len() + free.len();
    if used.map(|it| !it.generation).chain(free.map(|it| it.generation)).any(|it| it % 2 == 1) {
        return Err(SaveError::invalid(
            "a generation is odd in a free slot, or even in a used one",
        ));
    }
    let mut slots = Slots {
        records: vec![Record::vacant(0); count],
        len: saved.machines.len(),
        ..Slots::default()
    };
    for &FreeSlot { slot, generation } in &saved.free {
        let slot = numbers.slot(slot).expect(LISTED);
        slots.records[slot as usize] = Record::vacant(generation);
        slots.free.extend((generation != 0).then_some(slot));
    }
    (0..).take(count).for_each(|slot| slots.schedule.make_room(slot));
    Ok(slots)
}

/// Sorts numbers that must be 0 to n but for some that have been dropped, so that no save can ask for more room than its size.
fn each_once(
    numbers: impl Iterator<Item = u32>,
    dropped: u32,
    noun: &str,
) -> Result<Vec<u32>, SaveError> {
    if dropped >= 1 << 31 {
        return Err(SaveError::invalid("`dropped` must be less than 2^31"));
    }
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    if let Some([number, _]) = numbers.array_windows().find(|[a, b]| a == b) {
        return Err(SaveError::invalid(format!("the save has {noun} {number} twice")));
    }
    match (dropped..).zip(&numbers).find(|&(highest, &number)| number > highest) {
        Some((lacking, _)) => Err(SaveError::invalid(format!("the save lacks {noun} {lacking}"))),
        None => Ok(numbers),
    }
}
