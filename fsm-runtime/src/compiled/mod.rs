//! What generated machines are made of. All of it is generic, so that `fsm!` has little to print.

#[cfg(feature = "behavior")]
mod behavior;
mod command;
mod cx;
mod drive;
#[cfg(feature = "load")]
mod export;
mod instance;
#[cfg(feature = "registry")]
pub mod probe;
mod reference;
mod run;
mod setup;

pub use self::command::{Success, command};
pub use self::cx::{Cx, Fsm};
pub use self::drive::{Observed, cancel, emit, emit_named, tick};
pub use self::instance::{Instance, Packed};
#[cfg(feature = "registry")]
pub use self::probe::Copier;
pub use self::reference::MachineRef;
pub use self::run::{ActionResult, Quoted, Run, Ticks, act, alive, integer, seconds, ticks};
pub use self::setup::{PlaceError, Placed, Setup, StartError, TemplateOf};
