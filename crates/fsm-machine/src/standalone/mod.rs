//! Machines of either engine that run on their own.

mod call;
#[cfg(feature = "std")]
pub(crate) mod stand_in;
#[cfg(feature = "async")]
pub(crate) mod ticker;
pub(crate) mod traits;

pub use self::call::Owner;
pub(crate) use self::call::{NOW, call};
