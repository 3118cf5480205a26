//! Templates that are loaded at run time, and the host's functions for them.

mod args;
#[cfg(feature = "behavior")]
mod behavior;
mod bindings;
mod bookshelf;
mod configuration;
mod cx;
mod machine;
mod setup;
mod template;
#[cfg(feature = "behavior")]
mod words;

pub use self::args::Args;
pub use self::bindings::{Bindings, CommandResult};
pub(crate) use self::configuration::{Belongings, Configuration};
pub use self::cx::{LoadedCx, LoadedFsm};
pub use self::machine::LoadedMachine;
pub use self::setup::{LoadedSetup, LoadedStartError};
pub(crate) use self::template::Sent;
pub use self::template::{LoadedSignal, LoadedTemplate};
