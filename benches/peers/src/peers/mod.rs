//! The workloads in other libraries, written as their documentation suggests.

#![expect(clippy::trivially_copy_pass_by_ref, reason = "statig passes events by reference")]

pub(crate) mod flat;
pub(crate) mod nested;
pub(crate) mod polling;
pub(crate) mod registry;
pub(crate) mod timed;

use crate::workloads::Contender;

/// A contender made of its state and two functions.
struct Closures<T, R, C>(T, R, C);

impl<T, R: Fn(&mut T), C: Fn(&T) -> u64> Contender for Closures<T, R, C> {
    fn round(&mut self) {
        self.1(&mut self.0);
    }

    fn checksum(&self) -> u64 {
        self.2(&self.0)
    }
}

pub(crate) fn contender<T>(
    state: T,
    round: impl Fn(&mut T),
    checksum: impl Fn(&T) -> u64,
) -> impl Contender {
    Closures(state, round, checksum)
}
