//! Sets of clock readings, as bounds on the difference of each two clocks.
//!
//! One zone stands for any number of ticks spent waiting, so a long delay costs no more to explore
//! than a short one. Every operation leaves the bounds as tight as they can be, in O(n²), or O(n³)
//! for widening.

/// The clock that always reads 0.
pub(crate) const ZERO: usize = 0;
/// The clock that counts signals and ticks. The machine's own follow it.
pub(crate) const LENGTH: usize = 1;

const UNBOUNDED: i64 = i64::MAX / 2;

/// `left - right <= most`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    left: usize,
    right: usize,
    most: i64,
}

impl Bound {
    pub(crate) fn at_least(clock: usize, ticks: i64) -> Self {
        Self { left: ZERO, right: clock, most: -ticks }
    }

    pub(crate) fn at_most(clock: usize, ticks: i64) -> Self {
        Self { left: clock, right: ZERO, most: ticks }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    size: usize,
    /// By left clock, and then by right. A zone that is reused may have room for more.
    bounds: Box<[i64]>,
}

fn sum(a: i64, b: i64) -> i64 {
    if a == UNBOUNDED || b == UNBOUNDED { UNBOUNDED } else { a + b }
}

/// Tells of each two clocks and the place of their bound. Unoptimised, ranges cost twice as much.
fn for_each_pair(size: usize, mut tell: impl FnMut(usize, usize, usize)) {
    let mut at = 0;
    while at < size * size {
        tell(at / size, at % size, at);
        at += 1;
    }
}

impl Zone {
    /// Before the first step.
    pub(crate) fn start() -> Self {
        Self { size: 2, bounds: Box::new([0; 4]) }
    }

    /// The number of bounds, which is what most operations cost.
    pub(crate) fn area(&self) -> usize {
        self.size * self.size
    }

    pub(crate) fn least(&self, clock: usize) -> i64 {
        -self.bounds[clock]
    }

    /// A copy with no room to spare.
    pub(crate) fn trimmed(&self) -> Self {
        Self { size: self.size, bounds: self.bounds[..self.area()].into() }
    }

    fn resize(&mut self, size: usize) {
        self.size = size;
        if self.bounds.len() < size * size {
            self.bounds = vec![0; size * size].into();
        }
    }

    /// Whether any reading meets the bound.
    pub(crate) fn admits(&self, Bound { left, right, most }: Bound) -> bool {
        self.bounds[right * self.size + left] + most >= 0
    }

    /// Keeps the readings that meet the bound, unless there are none.
    #[must_use]
    pub(crate) fn restrict(&mut self, bound: Bound) -> bool {
        let is_met = self.admits(bound);
        if is_met && bound.most < self.bounds[bound.left * self.size + bound.right] {
            self.tighten_through(bound);
        }
        is_met
    }

    fn tighten_through(&mut self, Bound { left, right, most }: Bound) {
        let (size, bounds) = (self.size, &mut *self.bounds);
        for_each_pair(size, |a, b, at| {
            let (before, after) = (bounds[a * size + left], bounds[right * size + b]);
            if before != UNBOUNDED && after != UNBOUNDED && before + most + after < bounds[at] {
                bounds[at] = before + most + after;
            }
        });
    }

    #[must_use]
    pub(crate) fn fix(&mut self, clock: usize, ticks: i64) -> bool {
        self.restrict(Bound::at_least(clock, ticks)) && self.restrict(Bound::at_most(clock, ticks))
    }

    /// Becomes `before` after one call. That adds one to the length, and to the clocks that run.
    pub(crate) fn advance(&mut self, before: &Self, runs: Option<&[bool]>) {
        self.resize(before.size);
        for_each_pair(self.size, |a, b, at| {
            let gain = match runs {
                Some(runs) => i64::from(runs[a]) - i64::from(runs[b]),
                None => i64::from(a == LENGTH) - i64::from(b == LENGTH),
            };
            self.bounds[at] = sum(before.bounds[at], gain);
        });
    }

    /// Adds any number to the clocks that run. Where some are paused, that may give too many readings.
    pub(crate) fn let_run(&mut self, runs: &[bool]) {
        for_each_pair(self.size, |a, b, at| {
            if runs[a] && !runs[b] {
                self.bounds[at] = UNBOUNDED;
            }
        });
    }

    /// Becomes the zone whose clocks read what those at `origins` read in `other`.
    pub(crate) fn select(&mut self, other: &Self, origins: &[usize]) {
        self.resize(origins.len());
        for_each_pair(self.size, |a, b, at| {
            self.bounds[at] = other.bounds[origins[a] * other.size + origins[b]];
        });
    }

    /// Adds the readings that differ only past each clock's limit, and those of longer ways here.
    /// No delay can tell those apart, and it leaves finitely many zones. Tells whether the bounds
    /// now need to be [closed](Self::close).
    #[must_use]
    pub(crate) fn widen(&mut self, limits: &[i64]) -> bool {
        let mut is_loose = false;
        for_each_pair(self.size, |left, right, at| {
            let most = self.bounds[at];
            self.bounds[at] = match most {
                _ if left == right => most,
                _ if left == LENGTH || left > LENGTH && most >= limits[left] => UNBOUNDED,
                _ if right > LENGTH && most < -limits[right] => -limits[right],
                _ => most,
            };
            is_loose |= left != LENGTH && self.bounds[at] != most;
        });
        is_loose
    }

    /// Makes the bounds of a widened zone tight again. None leads through the length.
    pub(crate) fn close(&mut self) {
        for via in (0..self.size).filter(|&via| via != LENGTH) {
            self.tighten_through(Bound { left: via, right: via, most: 0 });
        }
    }

    /// Also gives the number of bounds that it compared.
    pub(crate) fn includes(&self, other: &Self, minds_length: bool) -> (bool, usize) {
        let (size, mut at) = (self.size, 0);
        while at < size * size
            && (self.bounds[at] >= other.bounds[at] || !minds_length && at % size == LENGTH)
        {
            at += 1;
        }
        (at == size * size, at)
    }

    /// The reading in which each clock in turn is as low as it can be.
    pub(crate) fn lowest(mut self) -> Option<Vec<i64>> {
        (0..self.size)
            .map(|clock| Some(self.least(clock)).filter(|&it| self.fix(clock, it)))
            .collect()
    }

    /// The fewest ticks by which to turn back a reading's running clocks to be in this zone.
    pub(crate) fn ticks_to(&self, reading: &[i64], runs: &[bool]) -> Option<i64> {
        let (mut least, mut most, mut fits) = (0, UNBOUNDED, true);
        for_each_pair(self.size, |a, b, at| {
            let excess = reading[a] - reading[b] - self.bounds[at];
            match (runs[a], runs[b]) {
                (true, false) => least = least.max(excess),
                (false, true) => most = most.min(-excess),
                _ => fits &= excess <= 0,
            }
        });
        (fits && least <= most).then_some(least)
    }
}
