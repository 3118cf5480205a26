//! The types of payload that a recording can hold.

use std::any::{Any, TypeId};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::format::Sent;
use crate::save::{Datum, Problem, SaveError};
use crate::signal::Queued;
use crate::{Context, EntityKey, Runtime, Signal};

#[derive(Default)]
pub(in crate::registry) struct Payloads(Vec<Payload>);

struct Payload {
    name: String,
    id: TypeId,
    write: fn(&dyn Any) -> Option<Result<Datum, SaveError>>,
    read: fn(&str, &Datum) -> Result<Queued, SaveError>,
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Lets recordings hold signals that carry a `T`, which they call `name`. For a compiled
    /// machine's signals with fields, `T` is its signal enum.
    pub fn register_payload<T: Serialize + DeserializeOwned + Any + Send>(&mut self, name: &str) {
        self.payloads.0.retain(|payload| payload.name != name);
        self.payloads.0.push(Payload {
            name: name.to_owned(),
            id: TypeId::of::<T>(),
            write: |payload| payload.downcast_ref::<T>().map(Datum::checked),
            read: |signal, data| Ok(Queued::new(signal.into(), Some(Box::new(data.read::<T>()?)))),
        });
    }
}

impl Payloads {
    pub(super) fn write(&self, signal: &dyn Signal) -> Result<Sent, SaveError> {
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

    pub(super) fn read(&self, Sent { name, payload, data }: &Sent) -> Result<Queued, SaveError> {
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
