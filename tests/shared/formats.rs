//! The formats that a save goes through.

use fsm_runtime::save::{EntitySnapshot, MachineSnapshot, Recording, SaveError, Snapshot};
use fsm_runtime::template::{Value, export, nbt, snbt};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) trait Saved: Serialize + DeserializeOwned {
    fn nbt(&self) -> Value;

    fn of_nbt(value: &Value) -> Result<Self, SaveError>;
}

macro_rules! saved {
    ($($save:ty),*) => {$(
        impl Saved for $save {
            fn nbt(&self) -> Value {
                self.to_value().unwrap()
            }

            fn of_nbt(value: &Value) -> Result<Self, SaveError> {
                Self::from_value(value)
            }
        }
    )*};
}

saved!(MachineSnapshot, EntitySnapshot, Snapshot, Recording);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    Json,
    Postcard,
    Nbt,
    Snbt,
    Ron,
    Bincode,
    MessagePack,
    NamedMessagePack,
}

impl Format {
    pub(crate) const ALL: [Self; 8] = [
        Self::Json,
        Self::Postcard,
        Self::Nbt,
        Self::Snbt,
        Self::Ron,
        Self::Bincode,
        Self::MessagePack,
        Self::NamedMessagePack,
    ];

    pub(crate) fn write(self, save: &impl Saved) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(save).unwrap(),
            Self::Postcard => postcard::to_stdvec(save).unwrap(),
            Self::Nbt => export::to_nbt(&save.nbt()).unwrap(),
            Self::Snbt => save.nbt().to_string().into_bytes(),
            Self::Ron => ron::to_string(save).unwrap().into_bytes(),
            Self::Bincode => {
                bincode::serde::encode_to_vec(save, bincode::config::standard()).unwrap()
            }
            Self::MessagePack => rmp_serde::to_vec(save).unwrap(),
            Self::NamedMessagePack => rmp_serde::to_vec_named(save).unwrap(),
        }
    }

    pub(crate) fn read<T: Saved>(self, bytes: &[u8]) -> Result<T, Box<dyn std::error::Error>> {
        Ok(match self {
            Self::Json => serde_json::from_slice(bytes)?,
            Self::Postcard => postcard::from_bytes(bytes)?,
            Self::Ron => ron::de::from_bytes(bytes)?,
            Self::Bincode => {
                bincode::serde::decode_from_slice(bytes, bincode::config::standard())?.0
            }
            Self::MessagePack | Self::NamedMessagePack => rmp_serde::from_slice(bytes)?,
            Self::Nbt => T::of_nbt(&nbt::parse("save", bytes)?)?,
            Self::Snbt => {
                let text = str::from_utf8(bytes)?;
                T::of_nbt(&snbt::parse("save", text)?)?
            }
        })
    }

    /// Writes a save and reads it back.
    pub(crate) fn carry<T: Saved>(self, save: &T) -> T {
        self.read(&self.write(save)).unwrap_or_else(|error| panic!("{self:?}: {error}"))
    }
}

/// A save with changes made to its JSON.
pub(crate) fn edited<T: Saved>(save: &T, edit: impl FnOnce(&mut serde_json::Value)) -> T {
    let mut json = serde_json::to_value(save).unwrap();
    edit(&mut json);
    serde_json::from_value(json).unwrap()
}
