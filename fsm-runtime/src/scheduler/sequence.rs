//! The order in which a batch goes through its machines.

use std::ops::RangeFrom;

pub(crate) trait Sequence {
    /// The first place, if there is one, and otherwise a number that is no place.
    fn first(&self) -> u32;

    /// The same, for the place that follows one.
    fn after(&self, place: u32) -> u32;

    /// As [`Time::may_be_due`](fsm_core::Time::may_be_due), for the machine at a place.
    #[inline]
    fn may_be_due(&self, _place: u32) -> bool {
        true
    }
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
}

/// One place, and no other.
pub(crate) struct Only(pub(crate) u32);

impl Sequence for Only {
    fn first(&self) -> u32 {
        self.0
    }

    fn after(&self, _: u32) -> u32 {
        u32::MAX
    }
}
