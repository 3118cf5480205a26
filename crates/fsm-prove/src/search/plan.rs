//! How a search treats time.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Plan {
    /// It finds all that can happen, and with paused delays perhaps more.
    Zones,
    /// The same, by the shortest ways: a shorter way to the same readings is explored too.
    Shortest,
    /// It finds exactly what can happen, a tick at a time.
    Ticks,
}

impl Plan {
    pub(crate) fn finds_shortest(self) -> bool {
        matches!(self, Self::Shortest | Self::Ticks)
    }
}
