//! [`Value`] in any self-describing serde format.

use std::cell::Cell;
use std::fmt;

use fsm_core::Number;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Compound, Data, Field, MAX_NESTING, MAX_VALUES, SCHEMA_KEY, Setting, Value};

/// Arrays are written as sequences, and bytes as numbers, except where a template means a bool.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        InSetting(self, Setting::Outside).serialize(out)
    }
}

struct InSetting<'a>(&'a Value, Setting);

impl Serialize for InSetting<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let &Self(value, setting) = self;
        match setting.number(value) {
            Some(Number::Bool(flag)) => return flag.serialize(out),
            Some(Number::Float(number)) => return number.serialize(out),
            Some(Number::Int(_)) | None => {}
        }
        match &value.data {
            Data::Byte(number) => number.serialize(out),
            Data::Short(number) => number.serialize(out),
            Data::Int(number) => number.serialize(out),
            Data::Long(number) => number.serialize(out),
            Data::Float(number) => number.serialize(out),
            Data::Double(number) => number.serialize(out),
            Data::String(text) => text.serialize(out),
            Data::ByteArray(numbers) => numbers.serialize(out),
            Data::IntArray(numbers) => numbers.serialize(out),
            Data::LongArray(numbers) => numbers.serialize(out),
            Data::List(items) => out.collect_seq(items.iter().map(|it| Self(it, setting))),
            Data::Compound(fields) => out.collect_map(
                fields.iter().map(|it| (&it.key, Self(&it.value, setting.of_field(value, it)))),
            ),
            Data::Code(_) => Err(serde::ser::Error::custom("Rust code cannot be serialized")),
        }
    }
}

/// Follows the rules for JSON, except that a repeated key is an error. The values have no places:
/// [`Value::located_by_path`] gives them some.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Seed { depth: 0, values: &Cell::new(0) }.deserialize(input)?.ok_or_else(null)
    }
}

fn null<E: Error>() -> E {
    E::custom("null can only be the value of a key")
}

/// Reads a value, or `None` for a null.
#[derive(Clone, Copy)]
struct Seed<'a> {
    depth: usize,
    values: &'a Cell<usize>,
}

impl Seed<'_> {
    fn inner<E: Error>(self) -> Result<Self, E> {
        let inner = (self.depth < MAX_NESTING).then_some(Self { depth: self.depth + 1, ..self });
        inner.ok_or_else(|| E::custom(format!("values are nested more than {MAX_NESTING} deep")))
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Option<Value>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        if self.values.replace(self.values.get() + 1) >= MAX_VALUES {
            return Err(D::Error::custom(format!("there are more than {MAX_VALUES} values")));
        }
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Option<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, a string, a list or a map")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Some(flag.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(Value::of_integer(number)))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        self.visit_i64(
            number.try_into().map_err(|_| E::custom(format!("{number} is out of range")))?,
        )
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Some(text.into()))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        self.inner()?.deserialize(input)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        self.visit_some(input)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<Self::Value, A::Error> {
        let (inner, mut items) = (self.inner()?, Vec::new());
        while let Some(item) = input.next_element_seed(inner)? {
            items.push(item.ok_or_else(null)?);
        }
        Ok(Some(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> Result<Self::Value, A::Error> {
        let (inner, mut fields) = (self.inner()?, Vec::new());
        while let Some(key) = input.next_key::<String>()? {
            let value = input.next_value_seed(inner)?.filter(|_| key != SCHEMA_KEY);
            fields.extend(value.map(|value| Field::new(key, value)));
        }
        let (compound, replaced) = Compound::from_fields(fields);
        match replaced.first() {
            Some(field) => Err(A::Error::custom(format!("the key `{}` is repeated", field.key))),
            None => Ok(Some(compound.into())),
        }
    }
}
