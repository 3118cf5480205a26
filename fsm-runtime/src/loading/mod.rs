//! Getting templates into a runtime, and replacing them while their machines run.

#[cfg(feature = "watch")]
pub(crate) mod followed_file;
#[cfg(feature = "watch")]
pub(crate) mod live;
mod pack;
mod pools;
mod reload;
pub(crate) mod reloaded;
#[cfg(feature = "watch")]
mod shared_edits;
mod shrink;
pub(crate) mod store;
