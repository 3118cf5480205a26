//! A signal that is yet to be delivered, to and from a save.

use std::any::Any;
use std::collections::BTreeMap;

use fsm_save::{SaveError, SavedNumber};
use serde::{Deserialize, Serialize};

use super::payload::PayloadData;
use crate::compiled::traits::CompiledMachine;
use crate::machine::variant::Variant;
use crate::signal::{NamedSignal, Queued, Signal};

/// A signal that an owner of your own has yet to deliver. [Attach](fsm_save::MachineSnapshot::attach) it to its machine's snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SignalSnapshot {
    name: String,
    fields: BTreeMap<String, SavedNumber>,
    payload: Option<PayloadData>,
}

impl SignalSnapshot {
    /// A signal's name, and the fields that expressions can read.
    ///
    /// # Errors
    ///
    /// If it carries more than those.
    pub fn of(signal: &dyn Signal) -> Result<Self, SaveError> {
        let (name, mut fields) = (signal.name().to_owned(), BTreeMap::new());
        if signal.is_opaque() {
            return Err(refusal(&name, "its payload is more than numbers"));
        }
        signal
            .each_field(&mut |name, value| _ = fields.insert(name.to_owned(), SavedNumber(value)));
        Ok(Self { name, fields, payload: None })
    }

    /// The same, and the payload if the signal is one of `M`'s.
    ///
    /// # Errors
    ///
    /// If a field of the payload is not `Serialize` and `DeserializeOwned`.
    pub fn with_payload_of<M: CompiledMachine<Signal: Any>>(
        signal: &dyn Signal,
    ) -> Result<Self, SaveError> {
        let (name, mut payload) = (signal.name().to_owned(), PayloadData::default());
        let own = signal.payload().and_then(<dyn Any>::downcast_ref);
        let written = own.map(|it| M::OwnSignal::write_payload(it, &mut payload));
        match written.transpose().map_err(|why| refusal(&name, why))? {
            Some(true) => Ok(Self { name, fields: BTreeMap::new(), payload: Some(payload) }),
            _ => Self::of(signal),
        }
    }

    /// The signal, by its name and its fields.
    #[must_use]
    pub fn restore(&self) -> Queued {
        let with_field = |signal: NamedSignal, (name, value): (&String, &SavedNumber)| {
            signal.with_field(name, value.0)
        };
        self.fields.iter().fold(NamedSignal::new(&self.name), with_field).into_queued()
    }

    /// The signal with its payload, if it was saved with one.
    ///
    /// # Errors
    ///
    /// If `M` no longer has a signal with such a payload.
    pub fn restore_for<M: CompiledMachine<OwnSignal: Signal>>(&self) -> Result<Queued, SaveError> {
        let Some(payload) = &self.payload else { return Ok(self.restore()) };
        let unfit = |why: &dyn std::fmt::Display| {
            SaveError::invalid(format!("the waiting signal `{}` does not fit: {why}", self.name))
        };
        let signal = M::OwnSignal::read_payload(&self.name, payload).map_err(|why| unfit(&why))?;
        let signal =
            signal.ok_or_else(|| unfit(&"the template has no such signal with a payload"))?;
        Ok(M::OwnSignal::from(signal).into_queued())
    }
}

fn refusal(name: &str, why: impl std::fmt::Display) -> SaveError {
    SaveError::invalid(format!("the waiting signal `{name}` cannot be saved: {why}"))
}
