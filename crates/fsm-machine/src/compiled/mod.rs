//! What generated machines are made of. All of it is generic, so that `fsm!` has little to print.

pub(crate) mod alone;
#[cfg(feature = "behavior")]
mod behavior;
pub(crate) mod command;
pub(crate) mod cx;
#[cfg(feature = "std")]
mod driver;
#[cfg(feature = "std")]
pub(crate) mod engine;
#[cfg(feature = "load")]
mod export;
pub(crate) mod futures;
pub(crate) mod gates;
pub(crate) mod hook_values;
pub(crate) mod instance;
pub(crate) mod observed;
pub mod payload;
#[cfg(feature = "std")]
pub mod probe;
#[cfg(feature = "std")]
pub(crate) mod request;
pub(crate) mod run;
pub(crate) mod setup;
#[cfg(feature = "std")]
pub(crate) mod state_future;
pub(crate) mod template;
pub(crate) mod traits;
pub(crate) mod view;
pub(crate) mod waiting;
mod writable;
