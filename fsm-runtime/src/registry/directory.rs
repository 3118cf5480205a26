//! From names and entities to machines. Every operation is O(1) in the number of machines.

use std::hash::BuildHasher;

use fsm_machine::EntityKey;
use fsm_machine::request::{Key, PoolId};
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::scheduler::names::{NameId, Names};
use crate::scheduler::record::Record;

/// Its methods are not generic, so no game compiles the table's code.
#[derive(Debug, Default)]
struct ByName(HashMap<NameId, Key>);

impl ByName {
    fn find(&self, name: &str, names: &Names) -> Option<Key> {
        self.0.get(&names.find(name)?).copied()
    }

    fn insert(&mut self, name: NameId, key: Key) {
        self.0.insert(name, key);
    }

    fn remove(&mut self, name: NameId) -> Option<Key> {
        self.0.remove(&name)
    }
}

/// A larger table would slow down the listing of whichever entity got it next.
const LARGEST_SPARE: usize = 64;

/// The most machines of one entity that are told apart by comparing their names.
const FEW: usize = 4;

/// Most entities have few machines. Those are filed by their entity alone, so finding one hashes no name.
#[derive(Debug)]
pub(crate) struct Directory<E> {
    global: ByName,
    first: HashTable<Filed<E>>,
    /// An entity's further machines, and those whose pool or name has too high a number for `first`.
    others: HashMap<E, ByName>,
    /// Emptied tables of `others`, so that rolling an entity back in need not allocate.
    spares: Vec<ByName>,
    hasher: DefaultHashBuilder,
}

/// All that a search has to read. In a large crowd each further place to look would miss the cache.
#[derive(Debug)]
struct Filed<E> {
    entity: E,
    slot: u32,
    pool: u16,
    name: u16,
}

impl<E: Clone + Eq> Filed<E> {
    #[inline]
    fn new(entity: &E, NameId(name): NameId, Key { pool, slot }: Key) -> Option<Self> {
        let (pool, name) = (pool.0.try_into().ok()?, name.try_into().ok()?);
        Some(Self { entity: entity.clone(), slot, pool, name })
    }

    #[inline]
    fn is(&self, entity: &E, name: &str, names: &Names) -> bool {
        self.entity == *entity && names.text(self.name()) == name
    }

    #[inline]
    fn name(&self) -> NameId {
        NameId(self.name.into())
    }

    #[inline]
    fn key(&self) -> Key {
        Key { pool: PoolId(self.pool.into()), slot: self.slot }
    }
}

impl<E> Default for Directory<E> {
    fn default() -> Self {
        let (global, first, others, spares, hasher) = Default::default();
        Self { global, first, others, spares, hasher }
    }
}

impl<E: EntityKey> Directory<E> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find(&self, entity: Option<&E>, name: &str, names: &Names) -> Option<Key> {
        let Some(entity) = entity else { return self.global.find(name, names) };
        match self.first.find(self.hasher.hash_one(entity), |it| it.is(entity, name, names)) {
            Some(filed) => Some(filed.key()),
            None if self.others.is_empty() => None,
            None => self.others.get(entity)?.find(name, names),
        }
    }

    /// Adds an entity's machines to `keys`, in order.
    pub(crate) fn of_entity(&self, entity: &E, keys: &mut Vec<Key>) {
        let first = self.first.iter_hash(self.hasher.hash_one(entity));
        keys.extend(first.filter(|it| it.entity == *entity).map(Filed::key));
        add_and_sort(keys, self.others.get(entity));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert(&mut self, key: Key, record: &Record<E>) {
        if let Some(entity) = record.entity()
            && let Some(filed) = Filed::new(entity, record.name(), key)
        {
            let (hash, mut count) = (self.hasher.hash_one(entity), 0);
            let fills = |it: &Filed<E>| {
                count += usize::from(it.entity == *entity);
                count == FEW
            };
            let rehash = |it: &Filed<E>| self.hasher.hash_one(&it.entity);
            if let Entry::Vacant(room) = self.first.entry(hash, fills, rehash) {
                room.insert(filed);
                return;
            }
        }
        self.insert_by_name(key, record);
    }

    fn insert_by_name(&mut self, key: Key, record: &Record<E>) {
        let spare = || self.spares.pop().unwrap_or_default();
        let table = match record.entity() {
            Some(entity) => self.others.entry(entity.clone()).or_insert_with(spare),
            None => &mut self.global,
        };
        table.insert(record.name(), key);
    }

    /// Finds a machine and removes it, in one search and without reading its record.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(
        &mut self,
        entity: Option<&E>,
        name: &str,
        names: &Names,
    ) -> Option<(Key, NameId)> {
        if let Some(entity) = entity
            && let Ok(filed) =
                self.first.find_entry(self.hasher.hash_one(entity), |it| it.is(entity, name, names))
        {
            let (filed, _) = filed.remove();
            return Some((filed.key(), filed.name()));
        }
        let name = names.find(name)?;
        Some((self.remove_by_name(entity, name)?, name))
    }

    #[inline]
    pub(crate) fn remove(&mut self, key: Key, record: &Record<E>) {
        if let Some(entity) = record.entity()
            && let Ok(filed) =
                self.first.find_entry(self.hasher.hash_one(entity), |it| it.key() == key)
        {
            filed.remove();
        } else {
            self.remove_by_name(record.entity(), record.name());
        }
    }

    fn remove_by_name(&mut self, entity: Option<&E>, name: NameId) -> Option<Key> {
        let Some(entity) = entity else { return self.global.remove(name) };
        let others = self.others.get_mut(entity)?;
        let key = others.remove(name);
        if others.0.is_empty() {
            let table = self.others.remove(entity);
            self.spares.extend(table.filter(|table| table.0.capacity() <= LARGEST_SPARE));
        }
        key
    }
}

fn add_and_sort(keys: &mut Vec<Key>, table: Option<&ByName>) {
    keys.extend(table.into_iter().flat_map(|it| it.0.values()));
    keys.sort_unstable();
}
