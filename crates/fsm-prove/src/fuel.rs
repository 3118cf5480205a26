//! The budget, in units fine enough to follow the work that is done.
//!
//! A unit is about 50 instructions of an unoptimised build, which is how `fsm!` runs. The prices are
//! from callgrind.

/// What one step of the budget buys: an ordinary call, with the filing of its outcome.
const STEP: u64 = 512;

/// The prices of things, in units.
pub(super) mod price {
    /// Beginning a call and filing its outcome.
    pub(crate) const CALL: usize = 150;
    /// Beginning a call of a real machine.
    pub(crate) const PLAY: usize = 110;
    /// One instruction of the interpreter, or one turn of a simple loop.
    pub(crate) const INSTRUCTION: usize = 8;
    /// Finding whether a state is active, or listing one that is.
    pub(crate) const QUERY: usize = 30;
    /// Keeping a new place.
    pub(crate) const PLACE: usize = 150;
    /// Assembling one instruction or state.
    pub(crate) const ASSEMBLY: usize = 40;
    /// Lowering and assembling one.
    pub(crate) const LOWERING: usize = 300;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fuel(u64);

impl Fuel {
    pub(super) fn new(steps: u64) -> Self {
        Self(steps.saturating_mul(STEP))
    }

    pub(super) fn is_left(self) -> bool {
        self.0 > 0
    }

    pub(super) fn covers(self, units: usize) -> bool {
        self.0 > units as u64
    }

    /// Tells whether any is left.
    pub(super) fn spend(&mut self, units: usize) -> bool {
        self.0 = self.0.saturating_sub(units as u64);
        self.0 > 0
    }

    /// Takes out this many quarters of it.
    pub(super) fn split_off(&mut self, quarters: u64) -> Self {
        let part = self.0 / 4 * quarters;
        self.0 -= part;
        Self(part)
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0 += other.0;
    }
}
