//! A batch: machines of one pool that are given the same input, one after another.

use std::ops::RangeFrom;

use super::record::Record;
use super::tick_state::{Output, Roster};

/// The order in which a batch goes through its machines.
pub(crate) trait Sequence {
    /// The first place, if there is one, and otherwise a number that is no place.
    fn first(&self) -> u32;

    /// The same, for the place that follows one.
    fn after(&self, place: u32) -> u32;

    /// As [`Time::may_be_due`](fsm_core::Time::may_be_due), for the machine at a place.
    fn may_be_due(&self, place: u32) -> bool;
}

impl Sequence for RangeFrom<u32> {
    #[inline]
    fn first(&self) -> u32 {
        self.start
    }

    #[inline]
    fn after(&self, place: u32) -> u32 {
        place + 1
    }

    #[inline]
    fn may_be_due(&self, _: u32) -> bool {
        true
    }
}

/// All that some of a pool's machines need for a step. They change nothing else but themselves, so several batches can run at once.
pub(crate) struct Batch<'a, E> {
    pub(crate) roster: Roster<'a>,
    pub(crate) now: u64,
    /// The slot of the first machine, and of the first of `records`. A place is an index from there.
    pub(crate) first: u32,
    pub(crate) records: &'a [Record<E>],
    pub(crate) output: &'a mut Output<E>,
}
