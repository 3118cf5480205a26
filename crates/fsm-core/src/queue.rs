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
    read: usize,
    written: usize,
    has_overflowed: bool,
    was_used_by_hook: bool,
}

impl<S> Default for Queue<S> {
    #[inline]
    fn default() -> Self {
        Self(None)
    }
}

impl<S> Queue<S> {
    /// Adds an event. With no room for it, the machine will stop after this step.
    pub fn push(&mut self, event: Event<S>) {
        let ring = self.ring();
        if ring.written - ring.read == QUEUE_CAPACITY {
            ring.has_overflowed = true;
            return;
        }
        ring.slots[ring.written % QUEUE_CAPACITY] = Some(event);
        ring.written += 1;
    }

    /// Adds a signal that Rust code raises, and that no proof has therefore seen.
    pub fn push_from_hook(&mut self, signal: S) {
        self.ring().was_used_by_hook = true;
        self.push(Event::Signal(signal));
    }

    pub(crate) fn was_used_by_hook(&self) -> bool {
        matches!(self.0, Some(Ring { was_used_by_hook: true, .. }))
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
        self.ring().has_overflowed |= other.ring().has_overflowed;
        while let Some(event) = other.pop() {
            self.push(event);
        }
        other.0 = None;
    }

    /// Whether there has been any event.
    #[inline]
    #[must_use]
    pub fn was_used(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn has_overflowed(&self) -> bool {
        matches!(self.0, Some(Ring { has_overflowed: true, .. }))
    }

    pub(crate) fn pop(&mut self) -> Option<Event<S>> {
        match &mut self.0 {
            Some(ring) if ring.read < ring.written => {
                ring.read += 1;
                ring.slots[(ring.read - 1) % QUEUE_CAPACITY].take()
            }
            _ => None,
        }
    }

    fn ring(&mut self) -> &mut Ring<S> {
        self.0.get_or_insert_with(|| Ring {
            slots: [const { None }; QUEUE_CAPACITY],
            read: 0,
            written: 0,
            has_overflowed: false,
            was_used_by_hook: false,
        })
    }
}
