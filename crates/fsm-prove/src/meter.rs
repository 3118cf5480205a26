//! What the hooks of a search and those of a real machine share.

use fsm_core::{Event, QUEUE_CAPACITY, Queue, SignalId, StateId, chance_threshold};

use crate::fuel::{Fuel, price};

/// Counts the work of a call, and stops one that the fuel does not cover.
pub(super) struct Meter {
    fuel: Fuel,
    pub(super) work: usize,
    raised: Queue<SignalId>,
}

impl Meter {
    pub(super) fn new(fuel: Fuel) -> Self {
        Self { fuel, work: 0, raised: Queue::default() }
    }

    /// The interpreter asks for this after each instruction.
    pub(super) fn raised(&mut self) -> &mut Queue<SignalId> {
        self.work += price::INSTRUCTION;
        &mut self.raised
    }

    /// Overflowing the queue is the one way in which hooks can stop a call.
    pub(super) fn stop_if_spent(&mut self) {
        self.work += price::INSTRUCTION;
        if !self.fuel.covers(self.work) {
            (0..=QUEUE_CAPACITY).for_each(|_| self.raised.push(Event::Done(StateId::ROOT)));
        }
    }
}

/// The outcome of a chance of 0 or 1.
pub(super) fn certain(threshold: u64) -> Option<bool> {
    (threshold == 0 || threshold >= chance_threshold(1.0)).then_some(threshold != 0)
}
