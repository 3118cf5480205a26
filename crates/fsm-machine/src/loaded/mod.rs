//! Templates that are loaded at run time, and the host's functions for them.

pub(crate) mod args;
#[cfg(feature = "behavior")]
mod behavior;
pub(crate) mod bindings;
pub(crate) mod configuration;
pub(crate) mod cx;
mod dispatch;
mod driver;
mod engine;
mod labels;
mod linker;
pub(crate) mod machine;
pub(crate) mod reload;
pub(crate) mod result;
pub(crate) mod setup;
pub(crate) mod template;
