//! What a pool knows of its machines, whatever their type.

use std::ops::Range;

use super::bitmap::Bitmap;
use super::editions::Editions;
use super::names::NameId;
use super::schedule::Schedule;

/// Appends to a column and returns the index. Columns grow by an eighth, because doubling could
/// leave half of a large crowd's memory unused.
///
/// # Panics
///
/// Past 2^32 items.
pub(super) fn push<T>(column: &mut Vec<T>, item: T) -> u32 {
    if column.len() == column.capacity() {
        column.reserve_exact((column.len() / 8).max(8));
    }
    column.push(item);
    u32::try_from(column.len() - 1).expect("a pool holds fewer than 2^32 machines")
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record<E> {
    pub(super) entity: Option<E>,
    pub(super) name: NameId,
    /// Odd while the slot is in use.
    pub(super) generation: u32,
}

impl<E> Record<E> {
    #[inline]
    pub(super) fn is_in_use(&self) -> bool {
        self.generation % 2 == 1
    }
}

#[derive(Debug)]
pub(crate) struct Slots<E> {
    /// Once these have been copied or compared, each change must be told to `editions`.
    pub(super) records: Vec<Record<E>>,
    pub(super) editions: Editions,
    /// The last is used first.
    pub(super) free: Vec<u32>,
    pub(super) len: usize,
    /// A suspended machine's clocks are relative to tick 0, so that they stand still.
    pub(super) suspended: Bitmap,
    pub(super) schedule: Schedule,
}

impl<E> Default for Slots<E> {
    fn default() -> Self {
        let (records, editions, free, suspended, schedule) = Default::default();
        Self { records, editions, free, len: 0, suspended, schedule }
    }
}

impl<E> Slots<E> {
    /// The number of machines.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn record(&self, slot: u32) -> &Record<E> {
        &self.records[slot as usize]
    }

    /// The slots that are in use, in order.
    pub(super) fn occupied(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.records).filter(|(_, record)| record.is_in_use()).map(|(slot, _)| slot)
    }

    /// The tick that a machine's clocks are read against.
    pub(super) fn time(&self, slot: u32, now: u64) -> u64 {
        if self.suspended.contains(slot) { 0 } else { now }
    }

    /// The slot that [`Self::occupy`] will give.
    pub(super) fn next_free(&self) -> usize {
        self.free.last().map_or(self.records.len(), |&slot| slot as usize)
    }

    /// Makes the next few slots that are given out ascend.
    #[cfg(feature = "save")]
    pub(super) fn sort_next_free(&mut self, count: usize) {
        let first = self.free.len().saturating_sub(count);
        self.free[first..].sort_unstable_by(|a, b| b.cmp(a));
    }

    pub(super) fn occupy(&mut self, entity: Option<E>, name: NameId) -> u32 {
        let vacant = Record { entity: None, name, generation: 0 };
        let slot = self.free.pop().unwrap_or_else(|| push(&mut self.records, vacant));
        let record = &mut self.records[slot as usize];
        *record = Record { entity, name, generation: record.generation + 1 };
        self.editions.revise(slot);
        self.schedule.make_room(slot);
        self.len += 1;
        slot
    }

    /// A slot whose generations have run out is not used again.
    pub(super) fn vacate(&mut self, slot: u32) {
        let record = &mut self.records[slot as usize];
        (record.entity, record.generation) = (None, record.generation.wrapping_add(1));
        self.free.extend((record.generation != 0).then_some(slot));
        self.editions.revise(slot);
        self.suspended.set(slot, false);
        self.schedule.remove(slot);
        self.len -= 1;
    }
}

impl<E: Clone + Eq> Slots<E> {
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.records.truncate(source.records.len());
        for page in self.editions.differing(&source.editions, self.records.len()) {
            self.records[page.clone()].clone_from_slice(&source.records[page]);
        }
        self.records.extend_from_slice(&source.records[self.records.len()..]);
        self.editions.copy_from(&source.editions);
        self.free.clone_from(&source.free);
        self.len = source.len;
        self.suspended.clone_from(&source.suspended);
        self.schedule.clone_from(&source.schedule);
    }

    /// The slots whose records differ, or that only one of the two has.
    pub(super) fn differences(&self, other: &Self) -> impl Iterator<Item = usize> {
        let (ours, theirs) = (&self.records[..], &other.records[..]);
        let (paired, all) = (ours.len().min(theirs.len()), ours.len().max(theirs.len()));
        let in_page = move |page: Range<usize>| {
            let pairs = ours[page.clone()].iter().zip(&theirs[page.clone()]);
            page.zip(pairs).filter(|(_, (a, b))| a != b).map(|(slot, _)| slot)
        };
        self.editions.differing(&other.editions, paired).flat_map(in_page).chain(paired..all)
    }
}
