//! From names and entities to machines. Every operation is O(1) in the number of machines.

use std::hash::BuildHasher;

use fsm_machine::EntityKey;
use fsm_machine::request::Key;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::scheduler::names::{NameId, Names};
use crate::scheduler::slots::Record;

type ByName = HashMap<NameId, Key>;

/// A larger table would slow down the listing of whichever entity got it next.
const LARGEST_SPARE: usize = 64;

/// The most machines of one entity that are told apart by comparing their names.
const FEW: usize = 4;

/// Most entities have few machines. Those are filed by their entity alone, so finding one hashes no name. Each costs only
/// its key, because its entity and name are read from its pool's `records`.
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find<'a>(
        &self,
        entity: Option<&E>,
        name: &str,
        names: &Names,
        records: impl Fn(Key) -> &'a Record<E>,
    ) -> Option<Key> {
        if let Some(entity) = entity {
            for &key in self.first.iter_hash(self.hash(entity)) {
                let record = records(key);
                if record.entity.as_ref() == Some(entity) && names.text(record.name) == name {
                    return Some(key);
                }
            }
        }
        self.find_by_name(entity, name, names).copied()
    }

    fn find_by_name(&self, entity: Option<&E>, name: &str, names: &Names) -> Option<&Key> {
        entity.map_or(Some(&self.global), |entity| self.others.get(entity))?.get(&names.find(name)?)
    }

    /// An entity's machines, in the order of their keys.
    pub(crate) fn of_entity<'a>(
        &self,
        entity: &E,
        records: impl Fn(Key) -> &'a Record<E>,
        keys: &mut Vec<Key>,
    ) {
        keys.extend(self.first_of(entity, self.hash(entity), &records));
        keys.extend(self.others.get(entity).into_iter().flat_map(ByName::values));
        keys.sort_unstable();
    }

    pub(crate) fn insert<'a>(&mut self, key: Key, records: impl Fn(Key) -> &'a Record<E>) {
        let Record { entity, name, .. } = records(key);
        let Some(entity) = entity else {
            self.global.insert(*name, key);
            return;
        };
        let hash = self.hash(entity);
        if self.first_of(entity, hash, &records).count() == FEW {
            let spare = || self.spares.pop().unwrap_or_default();
            self.others.entry(entity.clone()).or_insert_with(spare).insert(*name, key);
        } else {
            let hash_of = |entity| self.hasher.hash_one(entity);
            let rehash = |&key: &Key| records(key).entity.as_ref().map_or(0, hash_of);
            self.first.insert_unique(hash, key, rehash);
        }
    }

    pub(crate) fn remove(&mut self, key: Key, record: &Record<E>) {
        let Some(entity) = &record.entity else {
            self.global.remove(&record.name);
            return;
        };
        let hash = self.hash(entity);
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

    /// Notes that a machine has moved to a vacant slot.
    #[cfg(feature = "load")]
    pub(crate) fn replace(&mut self, from: Key, to: Key, record: &Record<E>) {
        let filed = match &record.entity {
            None => self.global.get_mut(&record.name),
            Some(entity) => {
                let first = self.first.find_mut(self.hasher.hash_one(entity), |&key| key == from);
                first.or_else(|| self.others.get_mut(entity)?.get_mut(&record.name))
            }
        };
        *filed.expect("every machine is filed") = to;
    }

    #[inline]
    fn hash(&self, entity: &E) -> u64 {
        self.hasher.hash_one(entity)
    }

    fn first_of<'a>(
        &self,
        entity: &E,
        hash: u64,
        records: &impl Fn(Key) -> &'a Record<E>,
    ) -> impl Iterator<Item = Key> {
        let keys = self.first.iter_hash(hash).copied();
        keys.filter(move |&key| records(key).entity.as_ref() == Some(entity))
    }
}
