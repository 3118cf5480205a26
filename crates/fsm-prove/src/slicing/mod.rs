//! Leaving out of a search what cannot matter to it.

pub(crate) mod hiding;
pub(crate) mod influences;
pub(crate) mod slice;
