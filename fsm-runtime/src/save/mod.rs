//! Saving, restoring and replaying.
//!
//! A snapshot is plain data that names templates and states by name. It goes through any serde
//! format, or to NBT. Restoring runs no hooks, and a snapshot that is refused changes nothing.
//!
//! | Of | Taken by | Restored by |
//! |---|---|---|
//! | a compiled machine on its own | [`Save::snapshot`], or serde | [`Save::restore`], or serde |
//! | a loaded one | [`LoadedMachine::snapshot`](crate::LoadedMachine::snapshot) | [`LoadedTemplate::restore`](crate::LoadedTemplate::restore) |
//! | one in a runtime | [`snapshot_machine`](crate::Runtime::snapshot_machine) | [`restore_machine`](crate::Runtime::restore_machine) |
//! | an entity's | [`snapshot_entity`](crate::Runtime::snapshot_entity) | [`restore_entity`](crate::Runtime::restore_entity) |
//! | a runtime | [`snapshot`](crate::Runtime::snapshot) | [`restore`](crate::Runtime::restore) |
//!
//! The manual describes the format in `docs/saves.md`.

mod archivist;
mod checksum;
mod compiled;
mod data;
mod datum;
mod decode;
mod encode;
mod error;
pub(crate) mod format;
mod loaded;
mod migration;
pub(crate) mod nbt;
pub(crate) mod record;
mod states;

pub(crate) use self::archivist::Archivist;
pub(crate) use self::checksum::Checksum;
pub use self::compiled::Save;
#[doc(hidden)]
pub use self::compiled::{Codec, Persist};
pub(crate) use self::datum::Datum;
pub use self::error::{Problem, SaveError};
pub use self::format::{EntitySnapshot, MachineSnapshot, Snapshot, VERSION};
pub use self::migration::Migration;
pub(crate) use self::states::{Arrival, StateIndex};
pub use crate::registry::replay::{Divergence, Recording, Replay};

pub(crate) mod private {
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::compiled::{Codec, Persist, deserialize, serialize};
    pub use super::data::{DataSink, DataSource, Portable};
}
