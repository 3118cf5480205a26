//! Who is told what the machines of a batch wait for.

use fsm_core::Wake;

use super::schedule::{BatchSchedule, Schedule};

pub(crate) trait Plan {
    /// Hears of a machine that has changed or is new.
    fn note(&mut self, place: u32, acted: bool, wake: Wake);
}

impl Plan for BatchSchedule<'_> {
    #[inline]
    fn note(&mut self, place: u32, _: bool, wake: Wake) {
        self.plan(place, wake);
    }
}

/// For a batch whose places are slots. It counts the machines that have acted.
pub(crate) struct Counting<'a> {
    pub(crate) schedule: &'a mut Schedule,
    pub(crate) now: u64,
    pub(crate) count: usize,
}

impl Plan for Counting<'_> {
    #[inline]
    fn note(&mut self, slot: u32, acted: bool, wake: Wake) {
        self.schedule.plan(slot, self.now, wake);
        self.count += usize::from(acted);
    }
}

/// Whether one machine has acted, and what it waits for, if it has changed or is new.
impl Plan for Option<(bool, Wake)> {
    #[inline]
    fn note(&mut self, _: u32, acted: bool, wake: Wake) {
        *self = Some((acted, wake));
    }
}
