//! What a machine still has to handle before the call returns.

use crate::{QUEUE_CAPACITY, StateId};

/// Something that waits for the current step to complete.
#[derive(Debug)]
pub enum Event<S> {
    /// A raised signal.
    Signal(S),
    /// This state completed.
    Done(StateId),
}

/// A fixed-size queue of events, on the stack of one call.
///
/// Most calls raise nothing, so the slots are not even initialised until the first event.
#[derive(Debug)]
pub struct Queue<S>(Option<Ring<S>>);

#[derive(Debug)]
struct Ring<S> {
    slots: [Option<Event<S>>; QUEUE_CAPACITY],
    usage: QueueUsage,
}

/// What a queue knows besides its events.
#[derive(Debug, Default)]
pub(crate) struct QueueUsage {
    read: usize,
    written: usize,
    pub(crate) has_overflowed: bool,
    pub(crate) was_used_by_hook: bool,
}

impl QueueUsage {
    /// Takes the slot for a new event, if there is one.
    #[inline]
    fn push(&mut self) -> Option<usize> {
        if self.written - self.read == QUEUE_CAPACITY {
            self.has_overflowed = true;
            return None;
        }
        self.written += 1;
        Some((self.written - 1) % QUEUE_CAPACITY)
    }

    /// Gives up the slot of the oldest event, if there is one.
    #[inline]
    fn pop(&mut self) -> Option<usize> {
        if self.read == self.written {
            return None;
        }
        self.read += 1;
        Some((self.read - 1) % QUEUE_CAPACITY)
    }
}

impl<S> Default for Queue<S> {
    #[inline]
    fn default() -> Self {
        Self::new()
    }
}

impl<S> Queue<S> {
    #[inline]
    pub(crate) const fn new() -> Self {
        Self(None)
    }

    /// Adds an event. With no room for it, the machine will stop after this step.
    pub fn push(&mut self, event: Event<S>) {
        let ring = self.ring();
        if let Some(slot) = ring.usage.push() {
            ring.slots[slot] = Some(event);
        }
    }

    /// Adds a signal that Rust code raises, and that no proof has therefore seen.
    pub fn push_from_hook(&mut self, signal: S) {
        self.ring().usage.was_used_by_hook = true;
        self.push(Event::Signal(signal));
    }

    /// Moves the events of `other` to the end of this queue.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        if other.was_used() {
            self.append_used(other);
        }
    }

    #[cold]
    fn append_used(&mut self, other: &mut Self) {
        self.ring().usage.has_overflowed |= other.ring().usage.has_overflowed;
        while let Some(event) = other.pop() {
            self.push(event);
        }
        other.0 = None;
    }

    /// Whether there has been any event.
    #[inline]
    #[must_use]
    pub fn was_used(&self) -> bool {
        self.usage().is_some()
    }

    #[inline]
    pub(crate) fn usage(&self) -> Option<&QueueUsage> {
        match &self.0 {
            Some(ring) => Some(&ring.usage),
            None => None,
        }
    }

    #[expect(
        clippy::question_mark,
        reason = "each `?` would be two more functions for each type of signal"
    )]
    pub(crate) fn pop(&mut self) -> Option<Event<S>> {
        let Some(ring) = &mut self.0 else { return None };
        let Some(slot) = ring.usage.pop() else { return None };
        ring.slots[slot].take()
    }

    fn ring(&mut self) -> &mut Ring<S> {
        self.0.get_or_insert_with(|| Ring {
            slots: [const { None }; QUEUE_CAPACITY],
            usage: QueueUsage::default(),
        })
    }
}
