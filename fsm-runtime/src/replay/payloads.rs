//! Telling a runtime of the payloads that it may have to record.

use std::any::{Any, TypeId, type_name};

use fsm_machine::{Context, EntityKey};
use fsm_save::Datum;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::registry::payloads::Payload;
use crate::registry::runtime::Runtime;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Lets recordings hold signals that carry a `T`, which they call `name`. For a compiled
    /// machine's signals with fields, `T` is its signal enum.
    pub fn register_payload<T: Serialize + DeserializeOwned + Any + Send>(&mut self, name: &str) {
        self.payloads.0.retain(|payload| payload.name != name);
        self.payloads.0.push(Payload {
            name: name.to_owned(),
            id: TypeId::of::<T>(),
            type_name: type_name::<T>(),
            write: |payload| payload.downcast_ref::<T>().map(Datum::checked::<T, false>),
            read: |data| Ok(Box::new(data.read::<T>()?)),
        });
    }
}
