//! Machines of either engine to and from the save format.

pub(crate) mod codec;
pub(crate) mod compiled;
pub(crate) mod data;
pub(crate) mod data_codec;
mod handle;
mod index;
mod loaded;
pub(crate) mod payload;
mod restore;
mod signal;
mod states;
mod values;

pub use self::codec::MachineCodec;
pub use self::compiled::Save;
pub use self::index::StateIndex;
pub use self::restore::RestoreTarget;
pub use self::signal::SignalSnapshot;

/// What only generated code calls.
pub(crate) mod private {
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::compiled::{Persist, deserialize, serialize};
    pub use super::data::{DataSink, DataSource, Portable};
    pub use super::data_codec::Codec;
    pub use super::payload::{FieldCodec, PayloadData, UnsavableField};
}
