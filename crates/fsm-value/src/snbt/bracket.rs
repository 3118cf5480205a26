//! A list or a compound that is still open.

/// A bracket that is waiting to be closed.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    pub(super) at: usize,
    pub(super) opener: char,
    pub(super) closer: char,
}
