//! The format of a recording, which shares its version with that of snapshots.

use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize};

use super::snapshot::{NamedMachine, SavedMachine, SavedValue, Snapshot, Source, Version};
use super::versioned::{Field, records};
use crate::datum::Datum;

records! {
    /// A snapshot, the calls that were made after it, and what the machines did in each.
    ///
    /// ```
    /// # use fsm_runtime::{Runtime, fsm};
    /// # fsm! { Door for () { initial: Shut, endless: true, states: [
    /// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
    /// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
    /// # ] } }
    /// let mut runtime = Runtime::<()>::new();
    /// runtime.init("door", Door::TEMPLATE, &mut ())?;
    /// runtime.start_recording()?;
    /// runtime.emit("door", DoorSignal::Push, &mut ())?;
    /// let recording = runtime.stop_recording()?;
    ///
    /// // This fails if the machines do anything else than they did.
    /// runtime.replay(&recording)?.finish(&mut ())?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub struct Recording {
        version: Version,
        start: Snapshot,
        calls: Vec<Entry>;
        end: FinalStates,
        by_first_lane @ 2: ByFirstLane,
    }

    #[doc(hidden)]
    pub struct Entry {
        call: Call;
        trace: Vec<Event>,
    }

    #[doc(hidden)]
    pub struct Event {
        machine: SavedName,
        event: String;
    }

    #[doc(hidden)]
    pub struct SavedName {
        name: String;
        entity: Option<Datum>,
    }

    #[doc(hidden)]
    pub struct Sent {
        name: String;
        /// The name that the payload's type is registered under.
        payload: Option<String>,
        data: Option<Datum>,
        fields @ 2: Vec<SavedValue>,
        /// Whether the payload is a generated enum that was sent as itself.
        is_enum @ 2: bool,
        /// Whether the payload is more than `fields`.
        is_opaque @ 2: bool,
    }

    #[doc(hidden)]
    pub struct Init {
        machine: SavedName,
        template: String;
        seed: Option<i64>,
        in_states: Option<InStates>,
        /// Only its data counts.
        with: Option<SavedMachine>,
        vars @ 2: Vec<SavedValue>,
    }

    #[doc(hidden)]
    pub struct InStates {
        states: Vec<(String, u64)>;
    }

    #[doc(hidden)]
    pub struct Admit {
        machines: Vec<NamedMachine>;
        entity: Option<Datum>,
    }
}

/// Declares the calls as one version has them. A derived reader cannot hand the version down, so formats without keys need
/// a second one for version 1. `record` marks the records that have grown since, and `later` what it lacks.
macro_rules! calls {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident; record: #[$record:meta], later: #[$later:meta]) => {
        $(#[$meta])*
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        $visibility enum $name {
            Tick,
            Init(#[$record] Box<Init>),
            Emit { machine: SavedName, #[$record] signal: Sent },
            Broadcast { template: String, #[$record] signal: Sent },
            Cancel(SavedName),
            SuspendEntity { entity: Datum },
            ResumeEntity { entity: Datum },
            RemoveEntity { entity: Datum },
            SetSeed(i64),
            SetPeriod { template: String, period: NonZeroU32 },
            SetData { machine: SavedName, #[$record] with: Box<SavedMachine> },
            SetTemplate { template: String, source: Source },
            RemoveTemplate(String),
            ReloadTemplate {
                template: String,
                source: Source,
                orphans: SavedOrphans,
                renames: Vec<(String, String)>,
                /// Each is a state, an old name and a new one.
                #[$later]
                #[serde(default)]
                var_renames: Vec<(String, String, String)>,
                #[$later]
                #[serde(default)]
                signal_renames: Vec<(String, String)>,
                /// Whether its requests wait for the reload that follows.
                #[$later]
                #[serde(default)]
                has_more: bool,
            },
            SetStorage { roots: Vec<(String, Source)> },
            /// What version 1 has in place of `RestoreMachines`.
            Admit(#[$record] Admit),
            Restore(Box<Snapshot>),
            #[$later]
            RestoreMachines(Admit),
            #[$later]
            SetVar { machine: SavedName, var: SavedValue },
            #[$later]
            GoTo { machine: SavedName, state: String },
        }
    };
}

calls! {
    #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[doc(hidden)]
    pub enum Call;
    record: #[serde()], later: #[serde()]
}

calls! {
    #[derive(Deserialize)]
    #[serde(remote = "Call", rename = "Call")]
    enum CallOfVersion1;
    record: #[serde(deserialize_with = "of_version_1")], later: #[serde(skip)]
}

fn of_version_1<'de, T: Field, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    T::read(input, 1)
}

impl Field for Call {
    fn read<'de, D: Deserializer<'de>>(input: D, version: u32) -> Result<Self, D::Error> {
        if version == 1 { CallOfVersion1::deserialize(input) } else { Self::deserialize(input) }
    }

    fn upgrade(&mut self) {
        match self {
            Self::Init(init) => init.upgrade(),
            Self::Emit { machine, signal } => {
                machine.upgrade();
                signal.upgrade();
            }
            Self::Broadcast { signal, .. } => signal.upgrade(),
            Self::Cancel(machine) => machine.upgrade(),
            Self::SuspendEntity { entity }
            | Self::ResumeEntity { entity }
            | Self::RemoveEntity { entity } => entity.upgrade(),
            Self::SetData { machine, with } => {
                machine.upgrade();
                with.upgrade();
            }
            Self::SetTemplate { source, .. } | Self::ReloadTemplate { source, .. } => {
                source.upgrade();
            }
            Self::SetStorage { roots } => roots.iter_mut().for_each(|(_, root)| root.upgrade()),
            Self::Admit(admit) => {
                admit.upgrade();
                *self = Self::RestoreMachines(admit.clone());
            }
            _ => {}
        }
    }
}

/// For each machine at the end, an event with its state and then its checksum.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[doc(hidden)]
pub struct FinalStates(pub Vec<Event>);

impl FinalStates {
    /// What stands between the two.
    pub const CHECKSUM: &str = " with the checksum ";

    #[must_use]
    pub fn has_checksums(&self) -> bool {
        self.0.iter().all(|it| it.event.contains(Self::CHECKSUM))
    }

    pub fn drop_checksums(&mut self) {
        for Event { event, .. } in &mut self.0 {
            event.truncate(event.rfind(Self::CHECKSUM).unwrap_or(event.len()));
        }
    }
}

/// The checksums of version 1 depend on the order of maps, and on how that release laid out a machine.
impl Field for FinalStates {
    fn upgrade(&mut self) {
        self.0.upgrade();
        self.drop_checksums();
    }
}

/// `Orphans`, whose own form is free to change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[doc(hidden)]
pub enum SavedOrphans {
    Refuse,
    KeepTheRest,
    Restart,
    MoveTo(String),
    Cancel,
}

/// Whether a tick served a block's machines in the order of their first lane, less one and modulo 16. The traces are in
/// that order then, and hooks that share a world may depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
#[doc(hidden)]
pub struct ByFirstLane(pub bool);

/// All recordings of version 1 are such.
impl Field for ByFirstLane {
    fn upgrade(&mut self) {
        self.0 = true;
    }
}

impl Recording {
    /// The runtime as it was when the recording began.
    #[must_use]
    pub fn snapshot(&self) -> &Snapshot {
        &self.start
    }
}
