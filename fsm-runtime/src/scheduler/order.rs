//! The order in which a block's machines are served: by group, and then by slot.
//!
//! Machines in one group take the same branches, so serving them in a row is what a processor predicts. That is where
//! a pool gains on a loop over its machines as they lie.

use fsm_core::Grouping;

use super::bitmap::ones;
use super::schedule::{BLOCK, BlockSchedule};
use super::sequence::Sequence;

const PLACES: usize = BLOCK as usize;
const GROUPS: usize = Grouping::MOST as usize;
const LINKS: usize = PLACES + GROUPS;

/// A linked list of places in a block. A runtime has one, which all of its pools use in turn.
#[derive(Debug)]
pub(crate) struct Order {
    first: u16,
    /// By place, the one that follows. After those comes the first of each group.
    next: [u16; LINKS],
    /// By group, where its next member has to be noted.
    tails: [u16; GROUPS],
    /// By place.
    may_be_due: [bool; PLACES],
}

impl Default for Order {
    fn default() -> Self {
        Self {
            first: u16::MAX,
            next: [u16::MAX; LINKS],
            tails: std::array::from_fn(head),
            may_be_due: [true; PLACES],
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "a block has far fewer than 2^16 places")]
fn head(group: usize) -> u16 {
    (PLACES + group) as u16
}

/// Takes places in ascending order.
struct Sorter<'a> {
    order: &'a mut Order,
    /// A bit for each group that is not empty.
    used: [u64; GROUPS / 64],
}

impl Order {
    /// Lists the machines that are due, given how many groups there are and the group of the one at each place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn sort(
        &mut self,
        schedule: &BlockSchedule<'_>,
        groups: u16,
        group: impl Fn(u32) -> Option<u16>,
    ) {
        let mut sorter = Sorter { order: self, used: [0; GROUPS / 64] };
        for &page in schedule.due {
            schedule.find_delays(page, &mut sorter.order.may_be_due);
            for place in page.places() {
                if let Some(group) = group(place) {
                    sorter.add(place, group);
                }
            }
        }
        sorter.finish(groups);
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.first()), |&place| Some(self.after(place)))
            .take_while(|&place| place < BLOCK)
    }
}

impl Sequence for Order {
    #[inline]
    fn first(&self) -> u32 {
        self.first.into()
    }

    #[inline]
    fn after(&self, place: u32) -> u32 {
        self.next[place as usize % PLACES].into()
    }

    #[inline]
    fn may_be_due(&self, place: u32) -> bool {
        self.may_be_due[place as usize % PLACES]
    }
}

impl Sorter<'_> {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a block has far fewer than 2^16 places")]
    fn add(&mut self, place: u32, group: u16) {
        let group = usize::from(group) % GROUPS;
        let tail = std::mem::replace(&mut self.order.tails[group], place as u16);
        self.order.next[usize::from(tail) % LINKS] = place as u16;
        self.used[group / 64] |= 1 << (group % 64);
    }

    /// Joins the groups into one list. Their numbers are less than `count`.
    #[inline]
    fn finish(self, count: u16) {
        let Order { first, next, tails, .. } = self.order;
        let ((places, heads), mut link) = (next.split_at_mut(PLACES), first);
        for (word, &used) in self.used[..count.div_ceil(64).into()].iter().enumerate() {
            for bit in ones(used) {
                let group = (64 * word + bit as usize) % GROUPS;
                *link = heads[group];
                let tail = std::mem::replace(&mut tails[group], head(group));
                link = &mut places[usize::from(tail) % PLACES];
            }
        }
        *link = u16::MAX;
    }
}
