//! Machines of either engine to and from the save format.

pub(crate) mod codec;
pub(crate) mod compiled;
pub(crate) mod data;
pub(crate) mod data_codec;
mod handle;
mod loaded;
mod signal;
mod states;
mod values;

pub use self::codec::MachineCodec;
pub use self::compiled::Save;
pub use self::signal::SignalSnapshot;
pub use self::states::{RestoreTarget, StateIndex};

/// What only generated code calls.
pub(crate) mod private {
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::compiled::{Persist, deserialize, serialize};
    pub use super::data::{DataSink, DataSource, Portable};
    pub use super::data_codec::Codec;
    pub use super::signal::{FieldCodec, PayloadData, UnsavableField};
}
