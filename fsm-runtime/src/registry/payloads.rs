//! The types of payload that a recording can hold.

use std::any::{Any, TypeId};

use fsm_machine::{Queued, Signal};
use fsm_save::{Datum, Problem, SaveError, Sent};

#[derive(Default)]
pub(crate) struct Payloads(pub(crate) Vec<Payload>);

pub(crate) struct Payload {
    pub(crate) name: String,
    pub(crate) id: TypeId,
    pub(crate) write: fn(&dyn Any) -> Option<Result<Datum, SaveError>>,
    pub(crate) read: fn(&str, &Datum) -> Result<Queued, SaveError>,
}

impl Payloads {
    pub(crate) fn write(&self, signal: &dyn Signal) -> Result<Sent, SaveError> {
        let name = signal.name().to_owned();
        let known = signal.payload().and_then(|payload| {
            let known = self.0.iter().find(|known| known.id == payload.type_id())?;
            Some((known.name.clone(), (known.write)(payload)?))
        });
        match known {
            Some((payload, data)) => Ok(Sent { name, payload: Some(payload), data: Some(data?) }),
            None if signal.is_bare() => Ok(Sent { name, payload: None, data: None }),
            None => Err(unregistered(&name)),
        }
    }

    pub(crate) fn read(&self, Sent { name, payload, data }: &Sent) -> Result<Queued, SaveError> {
        let Some(data) = data else { return Ok(name.into_queued()) };
        let known = self.0.iter().find(|known| Some(&known.name) == payload.as_ref());
        (known.ok_or_else(|| unregistered(name))?.read)(name, data)
    }
}

fn unregistered(signal: &str) -> SaveError {
    let reason =
        format!("the payload of `{signal}` has a type that `register_payload` has not been given");
    Problem::Recording(reason).into()
}
