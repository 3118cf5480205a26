//! What a pool knows of its machines, whatever their type.

use std::ops::Range;

use super::bitmap::Bitmap;
use super::column::push;
use super::dirty_pages::DirtyPages;
use super::names::NameId;
use super::record::Record;
use super::schedule::Schedule;

#[derive(Debug)]
pub(crate) struct Slots<E> {
    /// Once these have been copied or compared, each change must be told to `dirty_pages`.
    pub(crate) records: Vec<Record<E>>,
    pub(crate) dirty_pages: DirtyPages,
    /// The last is used first.
    pub(crate) free: Vec<u32>,
    pub(crate) len: usize,
    /// A suspended machine's clocks are relative to tick 0, so that they stand still.
    pub(crate) suspended: Bitmap,
    pub(crate) schedule: Schedule,
}

impl<E> Default for Slots<E> {
    fn default() -> Self {
        let (records, dirty_pages, free, suspended, schedule) = Default::default();
        Self { records, dirty_pages, free, len: 0, suspended, schedule }
    }
}

impl<E> Slots<E> {
    /// The number of machines.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn record(&self, slot: u32) -> &Record<E> {
        &self.records[slot as usize]
    }

    /// The slots that are in use, in order.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.records).filter(|(_, record)| record.is_in_use()).map(|(slot, _)| slot)
    }

    /// The slots from one on, up to the next whose machine is suspended.
    pub(crate) fn unsuspended_from(&self, slot: u32) -> Range<u32> {
        let count = u32::try_from(self.records.len()).unwrap_or(u32::MAX);
        slot..self.suspended.first_from(slot).unwrap_or(count)
    }

    /// The tick that a machine's clocks are read against.
    #[inline]
    pub(crate) fn time(&self, slot: u32, now: u64) -> u64 {
        if self.suspended.contains(slot) { 0 } else { now }
    }

    /// The slot that [`Self::occupy`] will give.
    pub(crate) fn next_free(&self) -> usize {
        self.free.last().map_or(self.records.len(), |&slot| slot as usize)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn occupy(&mut self, entity: Option<E>, name: NameId) -> (u32, &Record<E>) {
        let slot = self.free.pop().unwrap_or_else(|| push(&mut self.records, Record::vacant(0)));
        self.dirty_pages.revise(slot);
        self.schedule.make_room(slot);
        self.len += 1;
        let record = &mut self.records[slot as usize];
        *record = Record::new(entity, name, record.generation() | 1);
        (slot, record)
    }

    /// A slot whose generations have run out is not used again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn vacate(&mut self, slot: u32) {
        let record = &mut self.records[slot as usize];
        let generation = record.generation().wrapping_add(1);
        *record = Record::vacant(generation);
        if generation != 0 {
            self.free.push(slot);
        }
        self.dirty_pages.revise(slot);
        self.suspended.set(slot, false);
        self.schedule.remove(slot);
        self.len -= 1;
    }
}

impl<E: Clone + Eq> Slots<E> {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.records.truncate(source.records.len());
        for page in self.dirty_pages.differing(&source.dirty_pages, self.records.len()) {
            self.records[page.clone()].clone_from_slice(&source.records[page]);
        }
        self.records.extend_from_slice(&source.records[self.records.len()..]);
        self.dirty_pages.copy_from(&source.dirty_pages);
        self.free.clone_from(&source.free);
        self.len = source.len;
        self.suspended.clone_from(&source.suspended);
        self.schedule.clone_from(&source.schedule);
    }

    /// The slots whose records differ, or that only one of the two has.
    pub(crate) fn differences(&self, other: &Self) -> impl Iterator<Item = usize> {
        let (ours, theirs) = (&self.records[..], &other.records[..]);
        let (paired, all) = (ours.len().min(theirs.len()), ours.len().max(theirs.len()));
        let in_page = move |page: Range<usize>| {
            let pairs = ours[page.clone()].iter().zip(&theirs[page.clone()]);
            page.zip(pairs).filter(|(_, (a, b))| a != b).map(|(slot, _)| slot)
        };
        self.dirty_pages.differing(&other.dirty_pages, paired).flat_map(in_page).chain(paired..all)
    }
}
