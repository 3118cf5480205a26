//! What a call into a machine gives its owner.

use core::fmt::Debug;

/// The result of one call into a machine.
#[derive(Debug)]
pub struct Outcome<E> {
    /// Whether a transition fired, the signal was kept, or the machine was cancelled.
    pub acted: bool,
    /// Whether its states, or what it waits for, may be other than before.
    pub has_changed: bool,
    /// The first error that an action returned.
    pub error: Option<E>,
}

impl<E> Outcome<E> {
    /// That of a call that was not made.
    pub(crate) fn refused(error: Option<E>) -> Self {
        Self { acted: false, has_changed: false, error }
    }

    #[inline]
    pub(crate) fn into_result(self) -> Result<bool, E> {
        self.error.map_or(Ok(self.acted), Err)
    }
}
