//! The configurations that a search has met, each kept once.

use std::ops::{Index, IndexMut};

use fsm_core::Status;

pub(crate) struct Configuration {
    pub(crate) words: Box<[u64]>,
    pub(crate) status: Status,
    /// For each clock of its zones, whether it runs, and the longest delay that is counted on it.
    pub(crate) runs: Box<[bool]>,
    pub(crate) limits: Box<[i64]>,
    /// Its places, the oldest first.
    pub(crate) places: Vec<usize>,
}

/// A hash table with open addressing. Unoptimised, the standard one costs more than a whole call.
pub(crate) struct Configurations {
    all: Vec<Configuration>,
    /// Their number is a power of two, and at most half are in use.
    slots: Box<[Option<usize>]>,
}

impl Configurations {
    pub(crate) fn new() -> Self {
        Self { all: Vec::new(), slots: Box::new([None; 64]) }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Configuration> {
        self.all.iter()
    }

    pub(crate) fn find(&self, words: &[u64], status: Status) -> Option<usize> {
        self.slots[self.slot(words, status)]
    }

    /// Adds one that is not there yet.
    pub(crate) fn add(&mut self, configuration: Configuration) -> usize {
        let index = self.all.len();
        self.all.push(configuration);
        if 2 * index >= self.slots.len() {
            self.slots = vec![None; 4 * self.slots.len()].into();
            (0..index).for_each(|earlier| self.file(earlier));
        }
        self.file(index);
        index
    }

    fn file(&mut self, index: usize) {
        let Configuration { words, status, .. } = &self.all[index];
        self.slots[self.slot(words, *status)] = Some(index);
    }

    /// Where a configuration is, or else belongs.
    fn slot(&self, words: &[u64], status: Status) -> usize {
        let (all, mask) = (&*self.all, self.slots.len() - 1);
        let mut slot = hash(words) & mask;
        while let Some(index) = self.slots[slot]
            && (*all[index].words != *words || all[index].status != status)
        {
            slot = (slot + 1) & mask;
        }
        slot
    }
}

fn hash(mut words: &[u64]) -> usize {
    let mut hash = 0_u64;
    while let [word, rest @ ..] = words {
        hash = (hash ^ hash >> 29 ^ *word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        words = rest;
    }
    (hash >> 32) as usize
}

impl Index<usize> for Configurations {
    type Output = Configuration;

    fn index(&self, index: usize) -> &Configuration {
        &self.all[index]
    }
}

impl IndexMut<usize> for Configurations {
    fn index_mut(&mut self, index: usize) -> &mut Configuration {
        &mut self.all[index]
    }
}
