//! How a search treats time.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plan {
    /// It finds all that could happen with any delays, and has no clocks to multiply its places.
    Untimed,
    /// It finds all that can happen, and with paused delays perhaps more.
    Zones,
    /// The same, by the shortest ways: a shorter way to the same readings is explored too.
    Shortest,
    /// It finds exactly what can happen, a tick at a time.
    Ticks,
}

impl Plan {
    /// The shortest delay that is taken to be due at any time.
    pub(super) fn unknown_delay(self) -> u64 {
        if self == Self::Untimed { 0 } else { 1 << 32 }
    }

    pub(super) fn finds_shortest(self) -> bool {
        matches!(self, Self::Shortest | Self::Ticks)
    }
}
