//! The payload of a compiled machine's signal, field by field. Generated code lists those.

use std::any::type_name;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use fsm_save::Datum;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The fields of a payload, by their names or their places.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PayloadData(BTreeMap<String, Datum>);

/// Saves a field of the type `T`. Where that cannot be done, [`UnsavableField`] is found instead.
#[derive(Debug)]
pub struct FieldCodec<T>(PhantomData<T>);

#[doc(hidden)]
impl<T: Serialize + DeserializeOwned> FieldCodec<T> {
    pub fn write(name: &str, field: &T, out: &mut PayloadData) -> Result<(), String> {
        out.0.insert(name.to_owned(), Datum::of(field).map_err(|error| error.to_string())?);
        Ok(())
    }

    pub fn read(name: &str, input: &PayloadData) -> Result<T, String> {
        let datum = input.0.get(name).ok_or_else(|| format!("it lacks the field `{name}`"))?;
        datum.read().map_err(|error| error.to_string())
    }
}

/// Refuses a field that is not `Serialize` and `DeserializeOwned`.
#[doc(hidden)]
pub trait UnsavableField<T> {
    fn write(_: &str, _: &T, _: &mut PayloadData) -> Result<(), String> {
        Err(unsavable::<T>())
    }

    fn read(_: &str, _: &PayloadData) -> Result<T, String> {
        Err(unsavable::<T>())
    }
}

impl<T> UnsavableField<T> for FieldCodec<T> {}

fn unsavable<T>() -> String {
    format!("`{}` is not `Serialize` and `DeserializeOwned`", type_name::<T>())
}
