//! The order in which machines are served: by block, then by group, and then by slot.
//!
//! Machines in one group take the same branches, so serving them in a row is what a processor predicts. That is where
//! a pool gains on a loop over its machines as they lie.

use std::mem::replace;

use fsm_core::Grouping;

use super::bitmap::{bits, ones};
use super::schedule::{BLOCK, BatchSchedule};
use super::sequence::Sequence;

/// The most that a batch spans.
const BLOCKS: u32 = 7;
const PLACES: usize = Order::PLACES;
/// Each block of a batch has a list for each group.
const LISTS: usize = Grouping::MOST as usize;
/// A power of two, so that an index is brought into range with a mask.
const LINKS: usize = PLACES + LISTS;
const _: () = assert!(LINKS.is_power_of_two());

/// A linked list of the places in a batch. A runtime has one, which all of its pools use in turn.
#[derive(Debug)]
pub(crate) struct Order {
    first: u16,
    /// By place, the one that follows. After those comes the first of each list.
    next: [u16; LINKS],
    /// By list, where its next member has to be noted.
    tails: [u16; LISTS],
    /// By place. It is longer than it needs to be, for the sake of that mask.
    may_be_due: [bool; LINKS],
}

impl Default for Order {
    fn default() -> Self {
        Self {
            first: u16::MAX,
            next: [u16::MAX; LINKS],
            tails: std::array::from_fn(head),
            may_be_due: [true; LINKS],
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "a batch has far fewer than 2^16 places")]
fn head(list: usize) -> u16 {
    (PLACES + list) as u16
}

impl Order {
    pub(crate) const PLACES: usize = (BLOCKS * BLOCK) as usize;

    /// How many blocks a batch may span, if each has that many groups.
    #[inline]
    pub(crate) fn blocks(groups: u16) -> u32 {
        BLOCKS.min((Grouping::MOST / groups).into())
    }

    /// Lists the machines that are due, given how many groups there are and the group of the one at each place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[expect(clippy::cast_possible_truncation, reason = "a batch has far fewer than 2^16 places")]
    pub(crate) fn sort(
        &mut self,
        schedule: &BatchSchedule<'_>,
        groups: u16,
        group: impl Fn(u32) -> Option<u16>,
    ) {
        let (groups, mut lists) = (usize::from(groups), 0..0);
        for &page in schedule.due {
            schedule.find_delays(page, &mut self.may_be_due);
            let first = schedule.place_of(page);
            lists.start = (first / BLOCK) as usize * groups;
            lists.end = lists.start + groups;
            let tails = &mut self.tails[lists.clone()];
            for place in ones(page.slots).map(|slot| first + slot) {
                if let Some(group) = group(place) {
                    let tail = replace(&mut tails[usize::from(group)], place as u16);
                    self.next[usize::from(tail) % LINKS] = place as u16;
                }
            }
        }
        self.join(lists.end);
    }

    /// Joins that many lists into one, and empties them.
    #[cfg_attr(not(debug_assertions), inline)]
    fn join(&mut self, lists: usize) {
        let Self { first, next, tails, .. } = self;
        let ((places, heads), mut link) = (next.split_at_mut(PLACES), first);
        for (start, tails) in (0..lists).step_by(64).zip(tails.as_chunks_mut::<64>().0) {
            for index in ones(bits(tails.map(|tail| usize::from(tail) < PLACES))) {
                let list = (start + index as usize) % LISTS;
                *link = heads[list];
                let tail = replace(&mut tails[list % 64], head(list));
                link = &mut places[usize::from(tail)];
            }
        }
        *link = u16::MAX;
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.first()), |&place| Some(self.after(place)))
            .take_while(|&place| place < BLOCKS * BLOCK)
    }
}

impl Sequence for Order {
    #[inline]
    fn first(&self) -> u32 {
        self.first.into()
    }

    #[inline]
    fn after(&self, place: u32) -> u32 {
        self.next[place as usize % LINKS].into()
    }

    #[inline]
    fn may_be_due(&self, place: u32) -> bool {
        self.may_be_due[place as usize % LINKS]
    }
}
