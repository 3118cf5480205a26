//! The format of a recording, which shares its version with that of snapshots.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::save::format::{NamedMachine, SavedMachine, Source, Version, records};
use crate::save::{Datum, Snapshot};

records! {
    /// A snapshot, the calls that were made after it, and what the machines did in each.
    pub struct Recording {
        version: Version,
        start: Snapshot,
        calls: Vec<Entry>;
        /// Each machine's checksum at the end, as its event.
        end: Vec<Event>,
    }

    pub(crate) struct Entry {
        call: Call;
        trace: Vec<Event>,
    }

    pub(crate) struct Event {
        machine: Who,
        event: String;
    }

    pub(crate) struct Who {
        name: String;
        entity: Option<Datum>,
    }

    pub(crate) struct Sent {
        name: String;
        /// The name that the payload's type is registered under.
        payload: Option<String>,
        data: Option<Datum>,
    }

    pub(crate) struct Init {
        machine: Who,
        template: String;
        seed: Option<i64>,
        in_states: Option<InStates>,
        /// Only its data counts.
        with: Option<SavedMachine>,
    }

    pub(crate) struct InStates {
        states: Vec<(String, u64)>;
    }

    pub(crate) struct Admit {
        machines: Vec<NamedMachine>;
        entity: Option<Datum>,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Call {
    Tick,
    Init(Box<Init>),
    Emit {
        machine: Who,
        signal: Sent,
    },
    Broadcast {
        template: String,
        signal: Sent,
    },
    Cancel(Who),
    SuspendEntity {
        entity: Datum,
    },
    ResumeEntity {
        entity: Datum,
    },
    RemoveEntity {
        entity: Datum,
    },
    SetSeed(i64),
    SetPeriod {
        template: String,
        period: NonZeroU32,
    },
    SetData {
        machine: Who,
        with: Box<SavedMachine>,
    },
    SetTemplate {
        template: String,
        source: Source,
    },
    RemoveTemplate(String),
    ReloadTemplate {
        template: String,
        source: Source,
        orphans: Fate,
        renames: Vec<(String, String)>,
    },
    SetStorage {
        roots: Vec<(String, Source)>,
    },
    Admit(Admit),
    Restore(Box<Snapshot>),
}

/// [`Orphans`](crate::Orphans), whose own form is free to change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fate {
    Refuse,
    KeepTheRest,
    Restart,
    MoveTo(String),
    Cancel,
}

impl Recording {
    /// The runtime as it was when the recording began.
    #[must_use]
    pub fn snapshot(&self) -> &Snapshot {
        &self.start
    }
}
