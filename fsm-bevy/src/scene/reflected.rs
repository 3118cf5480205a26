//! What scenes need of a chart.

use fsm_runtime::drive::{Driver, Queued};
use fsm_runtime::save::{MachineSnapshot, Problem, Save, SaveError, SignalSnapshot};
use fsm_runtime::{CompiledMachine, Machine, Signal, TemplateOf};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::family::SavedFamily;
use crate::Chart;

/// A chart whose machines can be in a scene: a loaded one, or one whose data is `Clone`, `Serialize`
/// and `DeserializeOwned`.
pub trait Reflected: Chart<Body: Clone> {
    #[doc(hidden)]
    type Saved: Serialize + DeserializeOwned;

    /// What scenes call the chart.
    #[doc(hidden)]
    fn type_path() -> &'static str;

    #[doc(hidden)]
    fn save(body: &Self::Body, notes: &SavedNotes) -> Result<Self::Saved, SaveError>;

    #[doc(hidden)]
    fn restore(saved: Self::Saved) -> Result<(Self::Body, SavedNotes), SaveError>;

    #[doc(hidden)]
    fn save_signal(signal: &Queued) -> Result<SignalSnapshot, SaveError> {
        SignalSnapshot::of(signal)
    }

    #[doc(hidden)]
    fn restore_signal(saved: &SignalSnapshot) -> Result<Queued, SaveError> {
        Ok(saved.restore())
    }
}

pub(crate) fn invalid(reason: impl Into<String>) -> SaveError {
    Problem::Invalid(reason.into()).into()
}

/// What the component attaches to its machine's snapshot.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SavedNotes {
    pub(crate) number: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unstarted: Option<Unstarted>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) family: Option<SavedFamily>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) waiting: Vec<SignalSnapshot>,
}

/// Marks a machine that is yet to start.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unstarted {
    pub(crate) has_seed: bool,
}

impl<M> Reflected for M
where
    M: Save + Clone + Chart<Body = Driver<TemplateOf<M>>>,
    M: CompiledMachine<OwnSignal: Signal> + Machine<Signal: 'static>,
{
    type Saved = MachineSnapshot;

    fn type_path() -> &'static str {
        std::any::type_name::<M>()
    }

    fn save(machine: &M::Body, notes: &SavedNotes) -> Result<MachineSnapshot, SaveError> {
        let mut snapshot = match notes.unstarted {
            Some(_) => machine.snapshot_unstarted()?,
            None => machine.snapshot()?,
        };
        snapshot.attach(notes).map(|()| snapshot)
    }

    fn restore(saved: MachineSnapshot) -> Result<(M::Body, SavedNotes), SaveError> {
        let notes: SavedNotes = saved.attached()?.unwrap_or_default();
        let machine = match notes.unstarted {
            Some(_) => Driver::restore_unstarted(&saved)?,
            None => Driver::from_compiled(<M as Save>::restore(&saved)?),
        };
        Ok((machine, notes))
    }

    fn save_signal(signal: &Queued) -> Result<SignalSnapshot, SaveError> {
        SignalSnapshot::with_payload_of::<M>(signal)
    }

    fn restore_signal(saved: &SignalSnapshot) -> Result<Queued, SaveError> {
        saved.restore_for::<M>()
    }
}
