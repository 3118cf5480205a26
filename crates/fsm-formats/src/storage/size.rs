//! How much room a value takes.

use std::borrow::Borrow;

use fsm_template::{Data, Value};

/// How large some values are, with all that is in them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    /// The deepest nesting of lists and compounds.
    pub(super) depth: usize,
    pub(crate) values: usize,
    /// The bytes in keys, strings and arrays.
    pub(crate) bytes: usize,
}

fn own_bytes(data: &Data) -> usize {
    match data {
        Data::String(text) => text.len(),
        Data::ByteArray(numbers) => numbers.len(),
        Data::IntArray(numbers) => size_of_val(numbers.as_slice()),
        Data::LongArray(numbers) => size_of_val(numbers.as_slice()),
        Data::Compound(compound) => compound.iter().map(|field| field.key.len()).sum(),
        _ => 0,
    }
}

impl Size {
    pub(crate) fn of(value: &Value) -> Self {
        // It does not recurse, since a value that was built in Rust may be of any depth.
        let (mut size, mut pending) = (Self::default(), vec![(value, 1)]);
        while let Some((value, depth)) = pending.pop() {
            size.values += 1;
            size.bytes += own_bytes(&value.data);
            if matches!(value.data, Data::List(_) | Data::Compound(_)) {
                size.depth = size.depth.max(depth);
            }
            for child in value.children() {
                pending.push((child, depth + 1));
            }
        }
        size
    }

    pub(crate) fn of_all(values: &[impl Borrow<Value>]) -> Self {
        values.iter().fold(Self::default(), |size, value| size.plus(Self::of(value.borrow())))
    }

    pub(crate) fn times(self, copies: usize) -> Self {
        Self {
            values: self.values.saturating_mul(copies),
            bytes: self.bytes.saturating_mul(copies),
            ..self
        }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            depth: self.depth.max(other.depth),
            values: self.values.saturating_add(other.values),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }
}
