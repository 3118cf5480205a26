//! The types of payload that a recording can hold.

use std::any::{Any, TypeId};

use fsm_core::Number;
use fsm_machine::{Queued, Signal};
use fsm_save::{Datum, Problem, SaveError, SavedNumber, SavedValue, Sent};
use smol_str::SmolStr;

#[derive(Default)]
pub(crate) struct Payloads(pub(crate) Vec<Payload>);

pub(crate) struct Payload {
    pub(crate) name: String,
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) write: fn(&dyn Any) -> Option<Result<Datum, SaveError>>,
    pub(crate) read: fn(&Datum) -> Result<Box<dyn Any + Send>, SaveError>,
}

impl Payloads {
    pub(crate) fn write(&self, signal: &dyn Signal) -> Result<Sent, SaveError> {
        let (name, is_bare) = (signal.name().to_owned(), signal.bare_name().is_some());
        let known = signal.payload().and_then(|payload| {
            let known = self.0.iter().find(|known| known.id == payload.type_id())?;
            Some((known.name.clone(), (known.write)(payload)?))
        });
        let (payload, data) = match known {
            Some((payload, data)) => (Some(payload), Some(data?)),
            None if is_bare || signal.payload().is_none() => (None, None),
            None => return Err(unregistered(&name)),
        };
        let mut fields = Vec::new();
        signal.each_field(&mut |name, value| fields.push(write_number(name, value)));
        let is_enum = !is_bare && signal.enum_name().is_some();
        Ok(Sent { name, payload, data, fields, is_enum, is_opaque: signal.is_opaque() })
    }

    pub(crate) fn read(&self, sent: &Sent) -> Result<Queued, SaveError> {
        let Sent { name, payload, data, fields, is_enum, is_opaque } = sent;
        let fields = read_numbers(fields);
        let Some(data) = data else {
            return Ok(Queued::from_parts(name, fields, None, None, false));
        };
        let known = self.0.iter().find(|known| Some(&known.name) == payload.as_ref());
        let Payload { read, type_name, .. } = known.ok_or_else(|| unregistered(name))?;
        Ok(Queued::from_parts(
            name,
            fields,
            Some(read(data)?),
            is_enum.then_some(type_name),
            *is_opaque,
        ))
    }
}

pub(crate) fn write_number(name: &str, value: Number) -> SavedValue {
    SavedValue { name: name.to_owned(), value: SavedNumber(value) }
}

pub(crate) fn read_numbers(saved: &[SavedValue]) -> Vec<(SmolStr, Number)> {
    saved.iter().map(|it| (it.name.as_str().into(), it.value.0)).collect()
}

fn unregistered(signal: &str) -> SaveError {
    let reason =
        format!("the payload of `{signal}` has a type that `register_payload` has not been given");
    Problem::Recording(reason).into()
}
