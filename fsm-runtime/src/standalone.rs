//! What a machine that runs on its own has in place of a runtime.
//!
//! Its time stands at 0, and a tick makes its clocks older instead. So it stores no tick count,
//! and two machines that will behave alike are equal.

use fsm_core::{Fault, Observer, Status};

use crate::caller::{Link, Post};

pub(crate) const NOW: u64 = 0;

#[derive(Default)]
pub(crate) struct Standalone {
    has_requests: bool,
}

impl Standalone {
    #[inline]
    pub(crate) fn link<'a, E>(&'a mut self, observer: Observer<'a>) -> Link<'a, E> {
        Link { now: NOW, entity: None, post: self, observer }
    }

    /// Stops the machine if it made a request, which nobody could carry out.
    #[inline]
    pub(crate) fn finish(self, status: &mut Status) {
        if self.has_requests {
            *status = Status::Faulted(Fault::NoRuntime);
        }
    }
}

impl<E> Post<E> for Standalone {
    #[cfg(feature = "registry")]
    fn post(&mut self, _: crate::registry::Request<E>) {
        self.has_requests = true;
    }

    #[inline]
    fn is_runtime(&self) -> bool {
        false
    }
}
