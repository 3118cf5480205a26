//! The tick scheduler, and the global and per-entity registries.

mod bitmap;
mod block;
mod desk;
mod directory;
mod engine;
mod error;
mod groups;
mod handle;
mod header;
mod inspect;
#[cfg(feature = "load")]
mod interpreted;
mod names;
mod native;
mod observe;
#[cfg(feature = "load")]
mod pack;
#[cfg(feature = "parallel")]
mod parallel;
mod pool;
mod pools;
#[cfg(feature = "load")]
mod reload;
mod report;
mod request;
mod runtime;
mod schedule;
mod serve;
mod slots;
mod source;
mod stepper;
#[cfg(feature = "load")]
mod store;
mod wheel;

pub use self::error::{Error, Failure, Failures, MachineName};
pub use self::handle::{AnyMachine, Handle, Target};
pub use self::inspect::MachineView;
pub use self::observe::Observation;
#[cfg(feature = "load")]
pub use self::reload::{Orphans, Reload, Reloaded};
pub(crate) use self::request::Request;
pub use self::runtime::Runtime;
pub use self::serve::CHAIN_LIMIT;
pub use self::source::{Source, TemplateId, Uses};
