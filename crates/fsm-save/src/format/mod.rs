//! The save format. Changing any of it means a new [`VERSION`], and a reader for the old one.

mod number;
mod old_templates;
mod recording;
mod snapshot;
mod versioned;

pub use self::number::{KeptNumber, SavedNumber};
pub use self::recording::{
    Admit, ByFirstLane, Call, Entry, Event, FinalStates, InStates, Init, Recording, SavedName,
    SavedOrphans, Sent,
};
pub use self::snapshot::{
    Done, Ending, EntitySnapshot, FreeSlot, Id, KeptField, MachineSnapshot, NamedMachine,
    PooledMachine, SavedChild, SavedChildren, SavedData, SavedHistory, SavedMachine, SavedNode,
    SavedPeriod, SavedPool, SavedSamples, SavedSignal, SavedState, SavedTree, SavedValue, Snapshot,
    Source, Stop, VERSION, Version,
};
