//! What hooks are given, in either engine, and the error that they can end a call with.

pub(crate) mod caller;
#[cfg(feature = "std")]
pub(crate) mod context;
pub(crate) mod entity;
#[cfg(feature = "std")]
pub(crate) mod error;
pub(crate) mod host;
