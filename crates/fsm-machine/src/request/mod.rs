//! What hooks ask of an owner that has registries, and how they say which machine and template they mean.

mod ask;
mod exits;
pub(crate) mod handle;
pub(crate) mod kind;
pub(crate) mod start;

pub use self::exits::Exits;
pub use self::handle::{AnyMachine, Handle, Key, PoolId, Target};
pub use self::kind::{Recipient, Request, RequestKind, Scope};
pub use self::start::{IntoMachine, StartRequest, Template, TemplateId, Uses, canonical};
