//! The time of a call, and entry ticks.

/// The time at which a machine is called.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    /// The owner's current tick.
    pub now: u64,
    /// False if the owner knows that the machine's [deadline](crate::Wake::deadline) is yet to come. A tick then looks at no delay.
    pub may_be_due: bool,
}

impl Time {
    /// For an owner that keeps no deadlines.
    #[inline]
    #[must_use]
    pub const fn at(now: u64) -> Self {
        Self { now, may_be_due: true }
    }
}

/// The tick at which something happened, modulo 2^48.
///
/// That keeps a flat machine within eight bytes, and measures stays of up to 148,000 years at 60
/// ticks a second, wherever the owner's own tick count stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, packed)]
pub struct Stamp {
    low: u32,
    high: u16,
}

impl Stamp {
    /// What a clock holds while it is not in use.
    pub const ZERO: Self = Self::at(0);

    /// The longest time that a stamp can measure.
    pub const MAX_ELAPSED: u64 = (1 << 48) - 1;

    /// The stamp of this tick.
    #[inline]
    #[must_use]
    #[expect(clippy::cast_possible_truncation, reason = "stamps wrap")]
    pub const fn at(tick: u64) -> Self {
        Self { low: tick as u32, high: (tick >> 32) as u16 }
    }

    /// The tick, modulo 2^48.
    #[inline]
    #[must_use]
    pub const fn tick(self) -> u64 {
        self.low as u64 | (self.high as u64) << 32
    }

    /// The ticks from this stamp to `now`.
    #[inline]
    #[must_use]
    pub const fn elapsed(self, now: u64) -> u64 {
        now.wrapping_sub(self.tick()) & Self::MAX_ELAPSED
    }

    /// The stamp that many ticks earlier.
    #[inline]
    #[must_use]
    pub const fn aged(self, ticks: u64) -> Self {
        Self::at(self.tick().wrapping_sub(ticks))
    }

    /// Turns a running clock into its elapsed time, which stands still, or the other way round.
    #[inline]
    #[must_use]
    pub const fn flipped(self, now: u64) -> Self {
        Self::at(self.elapsed(now))
    }
}

/// The whole number of ticks that is nearest to some seconds, and at least 1.
#[inline]
#[must_use]
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
pub const fn seconds_to_ticks(seconds: f64, tick_rate: f64) -> u64 {
    (seconds * tick_rate + 0.5).max(1.0) as u64
}

#[cfg(test)]
mod tests {
    use super::Stamp;

    #[test]
    fn elapsed_time_survives_every_wrap() {
        for start in [0, u64::from(u32::MAX), Stamp::MAX_ELAPSED, u64::MAX] {
            assert_eq!(Stamp::at(start).elapsed(start.wrapping_add(5 << 32)), 5 << 32);
        }
    }

    #[test]
    fn a_flipped_clock_stands_still() {
        assert_eq!(Stamp::at(10).flipped(13).flipped(100).elapsed(101), 4);
    }
}
