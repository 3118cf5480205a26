//! When a machine next needs a tick.

/// What a machine is waiting for, besides signals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wake {
    /// An active state has an `on_tick`, or a condition to try on every tick.
    pub polls: bool,
    /// The ticks until the next delay is due. It is 1 for a delay that is held up by its guard.
    pub deadline: Option<u64>,
}

impl Wake {
    /// Nothing but signals.
    pub const NEVER: Self = Self { polls: false, deadline: None };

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

    /// The ticks until a tick can do anything, if one ever can.
    #[inline]
    #[must_use]
    pub fn ticks(self) -> Option<u64> {
        if self.polls { Some(1) } else { self.deadline }
    }
}
