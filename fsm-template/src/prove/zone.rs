//! Sets of clock readings, as bounds on the difference of each two clocks.
//!
//! One zone stands for any number of ticks spent waiting, so a long delay costs no more to explore
//! than a short one. Every operation leaves the bounds as tight as they can be, in O(n²), or O(n³)
//! for widening.

/// The clock that always reads 0.
pub(super) const ZERO: usize = 0;
/// The clock that counts signals and ticks. The machine's own follow it.
pub(super) const LENGTH: usize = 1;

const UNBOUNDED: i64 = i64::MAX / 2;

/// `left - right <= most`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    left: usize,
    right: usize,
    most: i64,
}

impl Bound {
    pub(super) fn at_least(clock: usize, ticks: i64) -> Self {
        Self { left: ZERO, right: clock, most: -ticks }
    }

    pub(super) fn at_most(clock: usize, ticks: i64) -> Self {
        Self { left: clock, right: ZERO, most: ticks }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Zone {
    size: usize,
    /// By left clock, and then by right.
    bounds: Vec<i64>,
}

fn sum(a: i64, b: i64) -> i64 {
    if a == UNBOUNDED || b == UNBOUNDED { UNBOUNDED } else { a + b }
}

impl Zone {
    /// Before the first step.
    pub(super) fn start() -> Self {
        Self { size: 2, bounds: vec![0; 4] }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    fn most(&self, left: usize, right: usize) -> i64 {
        self.bounds[left * self.size + right]
    }

    pub(super) fn least(&self, clock: usize) -> i64 {
        -self.most(ZERO, clock)
    }

    fn update(&mut self, mut new: impl FnMut(&Self, usize, usize) -> i64) {
        for left in 0..self.size {
            for right in 0..self.size {
                self.bounds[left * self.size + right] = new(self, left, right);
            }
        }
    }

    /// Whether any reading meets the bound.
    pub(super) fn admits(&self, Bound { left, right, most }: Bound) -> bool {
        sum(self.most(right, left), most) >= 0
    }

    /// Keeps the readings that meet the bound, unless there are none.
    #[must_use]
    pub(super) fn restrict(&mut self, bound: Bound) -> bool {
        let (Bound { left, right, most }, is_met) = (bound, self.admits(bound));
        if is_met && most < self.most(left, right) {
            self.update(|it, a, b| {
                it.most(a, b).min(sum(sum(it.most(a, left), most), it.most(right, b)))
            });
        }
        is_met
    }

    #[must_use]
    pub(super) fn fix(&mut self, clock: usize, ticks: i64) -> bool {
        self.restrict(Bound::at_least(clock, ticks)) && self.restrict(Bound::at_most(clock, ticks))
    }

    /// Adds one to the clocks that run.
    pub(super) fn advance(&mut self, runs: &[bool]) {
        self.update(|it, a, b| sum(it.most(a, b), i64::from(runs[a]) - i64::from(runs[b])));
    }

    /// Adds any number to the clocks that run. Where some are paused, that may give too many readings.
    pub(super) fn let_run(&mut self, runs: &[bool]) {
        self.update(|it, a, b| if runs[a] && !runs[b] { UNBOUNDED } else { it.most(a, b) });
    }

    /// A zone whose clocks read what those at `origins` read in this one.
    pub(super) fn select(&self, origins: &[usize]) -> Self {
        let row = |&left: &usize| origins.iter().map(move |&right| self.most(left, right));
        Self { size: origins.len(), bounds: origins.iter().flat_map(row).collect() }
    }

    /// Adds the readings that differ only past each clock's limit, and those of longer ways here.
    /// No delay can tell those apart, and it leaves finitely many zones.
    pub(super) fn widen(&mut self, limits: &[i64]) {
        self.update(|it, left, right| match it.most(left, right) {
            most if left == right => most,
            most if left == LENGTH || left > LENGTH && most >= limits[left] => UNBOUNDED,
            most if right > LENGTH => most.max(-limits[right]),
            most => most,
        });
        for via in 0..self.size {
            self.update(|it, a, b| it.most(a, b).min(sum(it.most(a, via), it.most(via, b))));
        }
    }

    pub(super) fn includes(&self, other: &Self, minds_length: bool) -> bool {
        let counts = |clock: &usize| minds_length || *clock != LENGTH;
        let clocks = || (0..self.size).filter(counts);
        clocks().all(|left| clocks().all(|right| self.most(left, right) >= other.most(left, right)))
    }

    /// The reading in which each clock in turn is as low as it can be.
    pub(super) fn lowest(mut self) -> Option<Vec<i64>> {
        (0..self.size)
            .map(|clock| Some(self.least(clock)).filter(|&it| self.fix(clock, it)))
            .collect()
    }

    /// The fewest ticks by which to turn back a reading's running clocks to be in this zone.
    pub(super) fn ticks_to(&self, reading: &[i64], runs: &[bool]) -> Option<i64> {
        let pairs = || (0..self.size).flat_map(|a| (0..self.size).map(move |b| (a, b)));
        let excess = |(a, b): (usize, usize)| reading[a] - reading[b] - self.most(a, b);
        let ticks = pairs().filter(|&(a, b)| runs[a] && !runs[b]).map(excess).fold(0, i64::max);
        let back = |clock: usize| if runs[clock] { ticks } else { 0 };
        pairs().all(|(a, b)| excess((a, b)) <= back(a) - back(b)).then_some(ticks)
    }
}
