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
    fn save(
        body: &Self::Body,
        has_started: bool,
        notes: Option<SavedNotes>,
    ) -> Result<Self::Saved, SaveError>;

    #[doc(hidden)]
    fn restore(saved: Self::Saved) -> Result<(Self::Body, Option<SavedNotes>), SaveError>;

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
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedNotes {
    pub(crate) family: Option<SavedFamily>,
    pub(crate) waiting: Vec<SignalSnapshot>,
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

    fn save(
        machine: &M::Body,
        has_started: bool,
        notes: Option<SavedNotes>,
    ) -> Result<MachineSnapshot, SaveError> {
        if !has_started {
            return Err(invalid("a machine cannot be saved before it is inserted"));
        }
        let mut snapshot = machine.snapshot()?;
        notes.iter().try_for_each(|it| snapshot.attach(it))?;
        Ok(snapshot)
    }

    fn restore(saved: MachineSnapshot) -> Result<(M::Body, Option<SavedNotes>), SaveError> {
        Ok((Driver::from_compiled(<M as Save>::restore(&saved)?), saved.attached()?))
    }

    fn save_signal(signal: &Queued) -> Result<SignalSnapshot, SaveError> {
        SignalSnapshot::with_payload_of::<M>(signal)
    }

    fn restore_signal(saved: &SignalSnapshot) -> Result<Queued, SaveError> {
        saved.restore_for::<M>()
    }
}
