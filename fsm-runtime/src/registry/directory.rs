//! From names and entities to machines. Every operation is O(1) in the number of machines.

use std::hash::BuildHasher;

use fsm_machine::EntityKey;
use fsm_machine::request::Key;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::scheduler::names::NameId;
use crate::scheduler::slots::Record;

type ByName = HashMap<NameId, Key>;

/// A larger table would slow down the listing of whichever entity got it next.
const LARGEST_SPARE: usize = 64;

/// Most entities have one machine. That one costs only its key, because its entity and name are
/// read from its pool's `records`.
#[derive(Debug)]
pub(crate) struct Directory<E> {
    global: ByName,
    first: HashTable<Key>,
    others: HashMap<E, ByName>,
    /// Emptied tables of `others`, so that rolling an entity back in need not allocate.
    spares: Vec<ByName>,
    hasher: DefaultHashBuilder,
}

impl<E> Default for Directory<E> {
    fn default() -> Self {
        let (global, first, others, spares, hasher) = Default::default();
        Self { global, first, others, spares, hasher }
    }
}

impl<E: EntityKey> Directory<E> {
    pub(crate) fn find<'a>(
        &self,
        entity: Option<&E>,
        name: NameId,
        records: impl Fn(Key) -> &'a Record<E>,
    ) -> Option<Key> {
        let Some(entity) = entity else { return self.global.get(&name).copied() };
        let first = self.first_of(entity, &records).filter(|&key| records(key).name == name);
        first.or_else(|| self.others.get(entity)?.get(&name).copied())
    }

    /// An entity's machines, in the order of their keys.
    pub(crate) fn of_entity<'a>(
        &self,
        entity: &E,
        records: impl Fn(Key) -> &'a Record<E>,
        keys: &mut Vec<Key>,
    ) {
        keys.extend(self.first_of(entity, &records));
        keys.extend(self.others.get(entity).into_iter().flat_map(ByName::values));
        keys.sort_unstable();
    }

    pub(crate) fn insert<'a>(&mut self, key: Key, records: impl Fn(Key) -> &'a Record<E>) {
        let Record { entity, name, .. } = records(key);
        let Some(entity) = entity else {
            self.global.insert(*name, key);
            return;
        };
        if self.first_of(entity, &records).is_some() {
            let spare = || self.spares.pop().unwrap_or_default();
            self.others.entry(entity.clone()).or_insert_with(spare).insert(*name, key);
        } else {
            let hash = |&key: &Key| self.hasher.hash_one(records(key).entity.as_ref());
            self.first.insert_unique(hash(&key), key, hash);
        }
    }

    pub(crate) fn remove(&mut self, key: Key, record: &Record<E>) {
        let Some(entity) = &record.entity else {
            self.global.remove(&record.name);
            return;
        };
        let hash = self.hasher.hash_one(Some(entity));
        if let Ok(first) = self.first.find_entry(hash, |&other| other == key) {
            first.remove();
        } else if let Some(others) = self.others.get_mut(entity) {
            others.remove(&record.name);
            if others.is_empty() {
                let table = self.others.remove(entity);
                self.spares.extend(table.filter(|table| table.capacity() <= LARGEST_SPARE));
            }
        }
    }

    fn first_of<'a>(&self, entity: &E, records: &impl Fn(Key) -> &'a Record<E>) -> Option<Key> {
        let is_its = |&key: &Key| records(key).entity.as_ref() == Some(entity);
        self.first.find(self.hasher.hash_one(Some(entity)), is_its).copied()
    }
}
