//! Templates that are loaded at run time, and the host's functions for them.

mod args;
#[cfg(feature = "behavior")]
mod behavior;
mod bindings;
mod bookshelf;
mod call;
mod configuration;
mod machine;
mod template;
#[cfg(feature = "behavior")]
mod words;

pub use self::args::Args;
pub use self::bindings::{Bindings, CommandResult};
pub use self::call::{Call, CallFsm};
pub(crate) use self::configuration::{Belongings, Configuration};
pub use self::machine::LoadedMachine;
pub(crate) use self::template::Sent;
pub use self::template::{LoadedSignal, LoadedTemplate};
