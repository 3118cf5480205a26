//! Getting templates into a runtime, and replacing them while their machines run.

#[cfg(feature = "watch")]
pub(crate) mod followed_file;
#[cfg(feature = "watch")]
pub(crate) mod live;
mod pack;
pub(crate) mod reload;
mod shrink;
pub(crate) mod store;
