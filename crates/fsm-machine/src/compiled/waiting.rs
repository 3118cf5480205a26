//! Working out when a generated machine next needs a tick.

use fsm_core::{Stamp, Wake};

/// What a generated machine waits for, while that is being worked out.
#[derive(Debug)]
#[doc(hidden)]
pub struct Waiting<'a> {
    pub wake: Wake,
    clocks: &'a [Stamp],
    now: u64,
}

#[doc(hidden)]
impl<'a> Waiting<'a> {
    #[inline]
    #[must_use]
    pub fn new(clocks: &'a [Stamp], now: u64) -> Self {
        Self { wake: Wake::NEVER, clocks, now }
    }

    #[inline]
    pub fn poll(&mut self) {
        self.wake.polls = true;
    }

    #[inline]
    pub fn delay(&mut self, clock: usize, wait: u64) {
        self.wake.delay(wait, self.clocks[clock].elapsed(self.now));
    }

    #[inline]
    pub fn threshold(&mut self, clock: usize, number: i64) {
        self.wake.threshold(number, self.clocks[clock].elapsed(self.now));
    }

    #[inline]
    pub fn listed_delay(&mut self, clock: usize, wait: u64) {
        self.wake.listed_delay(wait, self.clocks[clock].elapsed(self.now));
    }
}
