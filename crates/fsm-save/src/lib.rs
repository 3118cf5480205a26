//! The save format of `fsm`: snapshots and recordings as plain data, users' values inside them, and migration.
//!
//! It knows no machine. Games depend on `fsm-runtime`, which re-exports this in its `save` module.

mod checksum;
mod datum;
mod decode;
mod encode;
mod error;
mod format;
mod migration;
mod nbt;
mod number;
mod own_keys;
mod record;
mod recording;

pub use self::checksum::Checksum;
pub use self::datum::{Datum, FromDatum, encode};
pub use self::error::{Problem, SaveError};
pub use self::format::{
    Done, Ending, EntitySnapshot, FreeSlot, Id, KeptField, MachineSnapshot, NamedMachine,
    PooledMachine, SavedChild, SavedChildren, SavedData, SavedHistory, SavedMachine, SavedNode,
    SavedPeriod, SavedPool, SavedSamples, SavedSignal, SavedState, SavedTree, SavedValue, Snapshot,
    Source, Stop, VERSION, Version,
};
pub use self::migration::Migration;
pub use self::number::{KeptNumber, SavedNumber};
pub use self::recording::{
    Admit, ByFirstLane, Call, Entry, Event, FinalStates, InStates, Init, Recording, SavedName,
    SavedOrphans, Sent,
};
