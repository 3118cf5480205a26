//! When a machine next needs a tick.

use crate::StateId;

/// What a machine is waiting for, besides signals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wake {
    /// An active state has an `on_tick`, or a condition to try on every tick.
    pub polls: bool,
    /// The ticks until the next delay is due. It is 1 for a delay that is held up by its guard.
    pub deadline: Option<u64>,
    /// The ticks until a guard that reads `ticks` may change.
    pub threshold: Option<u64>,
}

impl Wake {
    /// Nothing but signals.
    pub const NEVER: Self = Self { polls: false, deadline: None, threshold: None };

    /// Takes account of a delay of `wait` ticks, of which `elapsed` have passed.
    #[inline]
    pub fn delay(&mut self, wait: u64, elapsed: u64) {
        let left = wait.saturating_sub(elapsed).max(1);
        self.deadline = Some(self.deadline.map_or(left, |earlier| earlier.min(left)));
    }

    /// The same for an entry of a timetable, in which 0 and `u64::MAX` are no delays. It takes no branch.
    #[inline]
    pub fn listed_delay(&mut self, wait: u64, elapsed: u64) {
        let left = wait.saturating_sub(elapsed).max(1);
        let left = core::hint::select_unpredictable(wait.wrapping_add(1) > 1, left, u64::MAX);
        self.deadline =
            Some(left.min(self.deadline.unwrap_or(u64::MAX))).filter(|&it| it != u64::MAX);
    }

    /// Takes account of a guard that compares `elapsed` with a number.
    #[inline]
    pub fn threshold(&mut self, number: i64, elapsed: u64) {
        if let Some(left) = number.checked_sub_unsigned(elapsed).filter(|&left| left >= 0) {
            let left = left.cast_unsigned().max(1);
            self.threshold = Some(self.threshold.map_or(left, |earlier| earlier.min(left)));
        }
    }

    /// The ticks until a tick can do anything, if one ever can.
    #[inline]
    #[must_use]
    pub fn ticks(self) -> Option<u64> {
        match (self.deadline, self.threshold) {
            _ if self.polls => Some(1),
            (Some(deadline), Some(threshold)) => Some(deadline.min(threshold)),
            (only, None) | (None, only) => only,
        }
    }
}

/// The shortest delay of each of `N` states, which takes no branch to look up.
#[derive(Debug)]
pub struct Timetable<const N: usize> {
    first: StateId,
    waits: [u64; N],
}

impl<const N: usize> Timetable<N> {
    /// The table of the states from `first` on. One that has none of the `delays` waits for ever.
    #[must_use]
    pub const fn new(first: StateId, mut delays: &[(StateId, u64)]) -> Self {
        let mut waits = [u64::MAX; N];
        while let [(state, delay), rest @ ..] = delays {
            let wait = &mut waits[(state.0 - first.0) as usize];
            (*wait, delays) = (if *delay < *wait { *delay } else { *wait }, rest);
        }
        Self { first, waits }
    }

    /// A state's entry.
    #[inline]
    #[must_use]
    pub fn of(&self, state: StateId) -> u64 {
        self.waits.get(state.index().wrapping_sub(self.first.index())).copied().unwrap_or(u64::MAX)
    }
}
