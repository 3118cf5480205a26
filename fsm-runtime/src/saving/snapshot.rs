//! Saving a whole runtime, and its checksum.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};

use fsm_machine::request::Key;
use fsm_machine::{Context, EntityKey};
use fsm_save::{
    Checksum, Datum, FreeSlot, PooledMachine, SaveError, SavedMachine, SavedPeriod, SavedPool,
    Snapshot, Version,
};
use serde::Serialize;

use crate::error::Error;
use crate::registry::entry::Entry;
use crate::registry::runtime::Runtime;
use crate::scheduler::journal::Encoder;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Saves every machine, the time, the seed and the periods. Templates are saved by name, except
    /// for an older version that machines still run.
    ///
    /// # Errors
    ///
    /// If a machine's data cannot be serialized, or its template shares its name with another.
    pub fn snapshot(&self) -> Result<Snapshot, Error<E>>
    where
        E: Serialize,
    {
        Ok(self.snapshot_with(Datum::of)?)
    }

    /// A hash of the machines, their data, their periods and the time, for spotting a desync. It is the same on
    /// every platform and for both engines.
    ///
    /// Entities count through `Hash`, and data through `Serialize`. The order of a map or a `HashSet`
    /// does not count.
    ///
    /// # Errors
    ///
    /// If a machine's data cannot be serialized.
    pub fn checksum(&self) -> Result<u64, Error<E>> {
        let mut checksum = Checksum::default();
        (self.now(), self.seed, self.started).hash(&mut checksum);
        for Entry { header, slots, .. } in self.pools.iter() {
            (header.id.0, self.pools.period_of(&header.template).get()).hash(&mut checksum);
            for slot in slots.occupied() {
                (header.numbers.of(slot), self.checksum_of(header.key(slot))?).hash(&mut checksum);
            }
        }
        Ok(checksum.finish())
    }

    pub(crate) fn checksum_of(&self, key: Key) -> Result<u64, SaveError> {
        let (Entry { slots, machines, .. }, mut checksum) =
            (&self.pools[key.pool], Checksum::default());
        let record = slots.record(key.slot);
        Hasher::write(&mut checksum, self.tick_state.names.text(record.name()).as_bytes());
        record.entity().iter().for_each(|entity| entity.hash(&mut checksum));
        checksum.write_u8(slots.suspended.contains(key.slot).into());
        for group in self.children_of(key) {
            Hasher::write(&mut checksum, group.state.as_bytes());
            group.untold.hash(&mut checksum);
            group.running.iter().for_each(|child| child.key.hash(&mut checksum));
        }
        machines
            .savable()
            .hash(key.slot, &mut checksum)
            .map_err(|error| self.placed(error, key))?;
        Ok(checksum.finish())
    }

    pub(crate) fn snapshot_with(&self, encode: Encoder<E>) -> Result<Snapshot, SaveError> {
        let places = (0..).zip(&self.pools.entries);
        Ok(Snapshot {
            version: Version::CURRENT,
            tick: self.now(),
            seed: self.seed.cast_signed(),
            started: self.started,
            generation: self.pools.generations,
            pools: self
                .pools
                .iter()
                .map(|it| self.save_pool(it, encode))
                .collect::<Result<_, _>>()?,
            vacant: places.filter(|(_, entry)| entry.is_none()).map(|(place, _)| place).collect(),
            periods: self.save_periods()?,
        })
    }

    /// A type and its address have one name in a save, and the later period is the one that holds.
    fn save_periods(&self) -> Result<Vec<SavedPeriod>, SaveError> {
        let (mut saved, mut names) = (Vec::new(), HashSet::new());
        for (template, period) in self.pools.index.periods().rev() {
            let template = self.saved_name(template)?;
            saved
                .extend(names.insert(template.clone()).then_some(SavedPeriod { template, period }));
        }
        saved.reverse();
        Ok(saved)
    }

    fn save_pool(&self, entry: &Entry<F, E>, encode: Encoder<E>) -> Result<SavedPool, SaveError> {
        let Entry { header, slots, .. } = entry;
        let machines = slots.occupied().map(|slot| {
            let (record, key) = (slots.record(slot), header.key(slot));
            let entity = record.entity().map(encode).transpose();
            Ok(PooledMachine {
                name: self.tick_state.names.text(record.name()).to_string(),
                slot: header.numbers.of(slot),
                generation: record.generation(),
                machine: self.save_machine(key, Some(encode))?,
                owned: self.tick_state.families.owners.contains_key(&self.view(key).handle()),
                entity: entity.map_err(|error| self.placed(error, key))?,
            })
        });
        let labels = entry.machines.labels();
        let states = (1..labels.shape().nodes.len()).map(fsm_core::StateId::new);
        let worn_out = (0..).zip(&slots.records).filter(|(_, record)| record.generation() == 0);
        let free = worn_out.map(|(slot, _)| slot).chain(slots.free.iter().copied());
        Ok(SavedPool {
            template: self.saved_name(&header.template)?,
            place: header.id.0,
            generation: header.generation,
            machines: machines.collect::<Result<_, SaveError>>()?,
            free: free
                .map(|slot| FreeSlot {
                    slot: header.numbers.of(slot),
                    generation: slots.record(slot).generation(),
                })
                .collect(),
            dropped: header.numbers.dropped(),
            retired: header.is_retired,
            source: self.saved_source(header),
            state_names: states.map(|state| labels.state_name(state).to_owned()).collect(),
        })
    }

    pub(crate) fn save_machine(
        &self,
        key: Key,
        encode: Option<Encoder<E>>,
    ) -> Result<SavedMachine, SaveError> {
        let Entry { slots, machines, .. } = &self.pools[key.pool];
        let saved = machines.savable().save(key.slot, slots.time(key.slot, self.now()));
        let mut saved = saved.map_err(|error| self.placed(error, key))?;
        self.save_children(key, &mut saved, encode).map_err(|error| self.placed(error, key))?;
        Ok(SavedMachine { suspended: slots.suspended.contains(key.slot), ..saved })
    }

    fn placed(&self, error: SaveError, key: Key) -> SaveError {
        let template = &self.pools[key.pool].header.template;
        let error =
            error.in_template(self.saved_name(template).as_deref().unwrap_or(template.name()));
        error.in_machine(&self.tick_state.name_of(self.pools.record(key)))
    }
}
