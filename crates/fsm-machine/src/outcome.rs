//! What a call into a machine gives its owner.

use core::fmt::Debug;

/// The result of one call into a machine.
#[derive(Debug)]
pub struct Outcome<E> {
    /// Whether a transition fired, or the machine was cancelled.
    pub acted: bool,
    /// The first error that an action returned.
    pub error: Option<E>,
}
