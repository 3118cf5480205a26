//! The last transitions before a fault, for naming the loop.

use core::cell::Cell;

use crate::TransitionId;

const KEPT: usize = 32;

/// The transitions that a machine last took for raised signals and `done` events.
#[derive(Debug, Default)]
pub struct Trail {
    ring: [Cell<TransitionId>; KEPT],
    len: Cell<usize>,
}

impl Trail {
    pub(crate) fn clear(&self) {
        self.len.set(0);
    }

    pub(crate) fn push(&self, transition: TransitionId) {
        self.ring[self.len.replace(self.len.get() + 1) % KEPT].set(transition);
    }

    /// Each of them once, in the order they were taken in.
    pub fn distinct(&self) -> impl Iterator<Item = TransitionId> {
        let (first, end) = (self.len.get().saturating_sub(KEPT), self.len.get());
        let at = |place: usize| self.ring[place % KEPT].get();
        let is_new = move |&place: &usize| (first..place).all(|earlier| at(earlier) != at(place));
        (first..end).filter(is_new).map(at)
    }
}
