//! The order in which a block's machines are served: by group, and then by slot.
//!
//! Machines in one group take the same branches, so serving them in a row is what a processor predicts. That is where
//! a pool gains on a loop over its machines as they lie.

use super::batch::Sequence;
use super::bitmap::ones;
use super::schedule::BLOCK;

const GROUPS: usize = 256;
/// Where the first of each group is kept in [`Order::next`], after the places.
const HEADS: usize = BLOCK as usize;
/// Where the first of all is kept.
const START: usize = HEADS + GROUPS;

/// A linked list of places in a block. A runtime has one, which all of its pools use in turn.
#[derive(Debug)]
pub(crate) struct Order {
    next: [u16; START + 1],
    /// By group, where its next member has to be noted.
    tails: [u16; GROUPS],
    /// By place.
    pub(crate) may_be_due: [bool; HEADS],
}

impl Default for Order {
    fn default() -> Self {
        Self {
            next: [u16::MAX; START + 1],
            tails: std::array::from_fn(head),
            may_be_due: [true; HEADS],
        }
    }
}

#[expect(clippy::cast_possible_truncation, reason = "a block has far fewer than 2^16 places")]
fn head(group: usize) -> u16 {
    (HEADS + group) as u16
}

/// Takes places in ascending order.
pub(crate) struct Sorter<'a> {
    pub(crate) order: &'a mut Order,
    /// A bit for each group that is not empty.
    used: [u64; GROUPS / 64],
}

impl Order {
    /// Begins another list.
    #[inline]
    pub(crate) fn sorter(&mut self) -> Sorter<'_> {
        Sorter { order: self, used: [0; GROUPS / 64] }
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(self.first()), |&place| Some(self.after(place)))
            .take_while(|&place| place < BLOCK)
    }
}

impl Sequence for Order {
    #[inline]
    fn first(&self) -> u32 {
        self.next[START].into()
    }

    #[inline]
    fn after(&self, place: u32) -> u32 {
        self.next[place as usize % HEADS].into()
    }

    #[inline]
    fn may_be_due(&self, place: u32) -> bool {
        self.may_be_due[place as usize % HEADS]
    }
}

impl Sorter<'_> {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a block has far fewer than 2^16 places")]
    pub(crate) fn add(&mut self, place: u32, group: u8) {
        let group = usize::from(group);
        let tail = std::mem::replace(&mut self.order.tails[group], place as u16);
        self.order.next[usize::from(tail)] = place as u16;
        self.used[group / 64] |= 1 << (group % 64);
    }

    /// Joins the groups into one list.
    #[inline]
    pub(crate) fn finish(self) {
        let Order { next, tails, .. } = self.order;
        let groups = (0..)
            .step_by(64)
            .zip(self.used)
            .flat_map(|(first, used)| ones(used).map(move |it| first + it));
        let last = groups.fold(START, |last, group| {
            let group = group as usize % GROUPS;
            next[last] = next[HEADS + group];
            std::mem::replace(&mut tails[group], head(group)).into()
        });
        next[last] = u16::MAX;
    }
}
