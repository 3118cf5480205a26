//! The save format. Changing any of it means a new [`VERSION`], and a reader for the old one.

use std::num::NonZeroU32;

use fsm_template::{Value, snbt};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Datum, SaveError};

/// The version of the format that is written, and the newest that is read.
pub const VERSION: u32 = 1;

/// Declares a struct of the format. A readable format leaves out the fields after the `;` while
/// they are empty. A binary one may have no way to, and so gets them all.
macro_rules! records {
    ($(
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$about:meta])* $field:ident: $type:ty),*;
            $($(#[$about_optional:meta])* $optional:ident: $optional_type:ty),* $(,)?
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $visibility struct $name {
            $($(#[$about])* pub(crate) $field: $type,)*
            $($(#[$about_optional])* #[serde(default)] pub(crate) $optional: $optional_type,)*
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct as _;
                let _is_terse = out.is_human_readable();
                $(let $field = true;)*
                $(let $optional = !_is_terse || self.$optional != <$optional_type>::default();)*
                let count = [$($field,)* $($optional,)*].into_iter().map(usize::from).sum();
                let mut fields = out.serialize_struct(stringify!($name), count)?;
                $(fields.serialize_field(stringify!($field), &self.$field)?;)*
                $(if $optional {
                    fields.serialize_field(stringify!($optional), &self.$optional)?;
                })*
                fields.end()
            }
        }
    )*};
}

pub(crate) use records;

records! {
    /// One machine, without its name and its entity.
    pub struct MachineSnapshot {
        version: Version,
        template: String,
        machine: SavedMachine;
        source: Source,
    }

    /// The machines of one entity, with their names but without the entity.
    pub struct EntitySnapshot {
        version: Version,
        machines: Vec<NamedMachine>;
    }

    /// A whole runtime's machines and time.
    pub struct Snapshot {
        version: Version,
        tick: u64,
        seed: i64,
        /// How many machines have been started.
        started: u64,
        /// How many pools there have been.
        generation: u32,
        pools: Vec<SavedPool>;
        /// The places that no pool has.
        vacant: Vec<u32>,
        periods: Vec<SavedPeriod>,
    }

    pub(crate) struct NamedMachine {
        name: String,
        template: String,
        machine: SavedMachine;
        source: Source,
    }

    pub(crate) struct SavedPool {
        template: String,
        place: u32,
        generation: u32,
        machines: Vec<PooledMachine>;
        /// The last is used first. One of generation 0 is worn out.
        free: Vec<FreeSlot>,
        retired: bool,
        source: Source,
    }

    pub(crate) struct PooledMachine {
        name: String,
        slot: u32,
        generation: u32,
        machine: SavedMachine;
        entity: Option<Datum>,
    }

    pub(crate) struct FreeSlot {
        slot: u32,
        generation: u32;
    }

    pub(crate) struct SavedPeriod {
        template: String,
        period: NonZeroU32;
    }

    #[derive(Default)]
    pub(crate) struct SavedMachine {
        states: Vec<SavedState>;
        /// The paused states, oldest first.
        stack: Vec<Vec<SavedState>>,
        history: Vec<SavedHistory>,
        samples: Vec<SavedSamples>,
        random: Option<i64>,
        behaviors: Vec<SavedTree>,
        data: Option<Datum>,
        state_data: Vec<SavedData>,
        suspended: bool,
        stopped: Option<Stop>,
    }

    /// One without a name is the template itself.
    #[derive(Default)]
    pub(crate) struct SavedState {
        ;
        name: Option<String>,
        leaf: bool,
        ticks: u64,
        spent: Vec<bool>,
        repeats: Vec<u64>,
        delays: Vec<u64>,
    }

    pub(crate) struct SavedHistory {
        state: String;
        remembers: Vec<String>,
    }

    pub(crate) struct SavedSamples {
        values: Vec<bool>;
        state: Option<String>,
    }

    pub(crate) struct SavedTree {
        state: String,
        outline: u32,
        nodes: Vec<SavedNode>;
    }

    pub(crate) struct SavedNode {
        place: u32;
        running: bool,
        ticks: Option<u64>,
        words: Vec<i64>,
    }

    pub(crate) struct SavedData {
        state: String,
        data: Datum;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stop {
    Ended,
    Cancelled,
    QueueOverflow,
    StepLimit,
    NoRuntime,
}

/// It comes first, so that a newer save is refused for being that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "u32")]
pub(crate) struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match u32::deserialize(input)? {
            VERSION => Ok(Self),
            other => Err(de::Error::custom(format!(
                "the save has version {other} of the format, and this build reads version {VERSION}"
            ))),
        }
    }
}

/// A value as SNBT, in pieces that each fit a string of binary NBT. It may be absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Source(Vec<String>);

impl Source {
    pub(crate) fn of(value: &Value) -> Self {
        let text: Vec<_> = value.to_string().chars().collect();
        Self(text.chunks(10_000).map(String::from_iter).collect())
    }

    pub(crate) fn is_absent(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn parse(&self) -> Result<Value, SaveError> {
        snbt::parse("the saved template", self.0.concat()).map_err(SaveError::invalid)
    }
}

impl MachineSnapshot {
    /// Its template's address, or the name of its type.
    #[must_use]
    pub fn template(&self) -> &str {
        &self.template
    }
}

impl EntitySnapshot {
    /// The names of the machines.
    #[must_use]
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.machines.iter().map(|machine| machine.name.as_str())
    }
}

impl Snapshot {
    /// The tick at which it was taken.
    #[must_use]
    pub fn now(&self) -> u64 {
        self.tick
    }
}
