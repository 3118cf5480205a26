//! The save format of `fsm`: snapshots and recordings as plain data, users' values inside them, and migration.
//!
//! It knows no machine. Games depend on `fsm-runtime`, which re-exports this in its `save` module.

mod checksum;
mod datum;
mod error;
mod format;
mod migration;
mod nbt;

pub use self::checksum::Checksum;
pub use self::datum::{Datum, FromDatum, encode};
pub use self::error::{Problem, SaveError};
pub use self::format::*;
pub use self::migration::Migration;
