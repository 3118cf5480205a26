//! The compound that a builder fills in.

use fsm_core::Number;
use fsm_template::{Compound, Data, Field, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Fields(Compound);

impl Fields {
    pub(super) fn of(key: &str, value: impl Into<Value>) -> Self {
        Self::default().set(key, value)
    }

    pub(super) fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(Field::new(key, value));
        self
    }

    pub(super) fn take(&mut self, key: &str) -> Option<Value> {
        self.0.remove(key).map(|field| field.value)
    }

    /// Adds items to the list under `key`. A single value that is there becomes its first item.
    pub(super) fn extend(mut self, key: &str, items: impl IntoIterator<Item: Into<Value>>) -> Self {
        let mut list = match self.take(key) {
            Some(Value { data: Data::List(list), .. }) => list,
            single => Vec::from_iter(single),
        };
        list.extend(items.into_iter().map(Into::into));
        self.set(key, list)
    }

    /// Sets `name` in the compound under `key`.
    pub(super) fn declare(mut self, key: &str, name: &str, value: impl Into<Value>) -> Self {
        let declared = match self.take(key) {
            Some(Value { data: Data::Compound(declared), .. }) => Self(declared),
            _ => Self::default(),
        };
        self.set(key, declared.set(name, value))
    }

    /// Adds to a key that takes one value or a list of them.
    pub(super) fn add(self, key: &str, value: impl Into<Value>) -> Self {
        if self.0.get(key).is_some() { self.extend(key, [value]) } else { self.set(key, value) }
    }
}

impl From<Compound> for Fields {
    fn from(compound: Compound) -> Self {
        Self(compound)
    }
}

impl From<Fields> for Value {
    fn from(fields: Fields) -> Self {
        fields.0.into()
    }
}

pub(super) fn names(names: impl IntoIterator<Item: Into<String>>) -> Vec<Value> {
    names.into_iter().map(|name| name.into().into()).collect()
}

/// An `int` where that fits, as in SNBT. NBT has nothing wider than a signed `long`.
pub(super) fn whole(number: impl Into<u64>) -> Value {
    Value::of_integer(i64::try_from(number.into()).unwrap_or(i64::MAX))
}

pub(super) fn number(number: impl Into<Number>) -> Value {
    match number.into() {
        Number::Bool(flag) => flag.into(),
        Number::Int(whole) => Value::of_integer(whole),
        Number::Float(float) => float.into(),
    }
}
