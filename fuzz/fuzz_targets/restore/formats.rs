//! The encodings of a save.

use fsm_formats::nbt;
use fsm_runtime::save::{EntitySnapshot, MachineSnapshot, Recording, SaveError, Snapshot};
use fsm_template::Value;
use serde::de::DeserializeOwned;

pub(crate) trait Save: DeserializeOwned {
    const FROM_NBT: fn(&Value) -> Result<Self, SaveError>;
}

macro_rules! saves {
    ($($save:ty),*) => {
        $(impl Save for $save {
            const FROM_NBT: fn(&Value) -> Result<Self, SaveError> = Self::from_value;
        })*
    };
}

saves!(MachineSnapshot, EntitySnapshot, Snapshot, Recording);

/// What the bytes hold, if they are read as JSON, as NBT and as postcard.
pub(crate) fn decode<T: Save>(bytes: &[u8]) -> impl Iterator<Item = T> {
    let nbt = nbt::parse("input.nbt", bytes).ok().and_then(|value| T::FROM_NBT(&value).ok());
    [serde_json::from_slice(bytes).ok(), nbt, postcard::from_bytes(bytes).ok()]
        .into_iter()
        .flatten()
}
