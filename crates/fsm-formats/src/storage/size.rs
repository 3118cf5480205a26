//! How much room a value takes.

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
    /// Does not recurse, since a value that was built in Rust may be of any depth.
    pub(crate) fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut size = Self::default();
        let mut pending: Vec<_> = values.into_iter().map(|value| (value, 1)).collect();
        while let Some((value, depth)) = pending.pop() {
            size.values += 1;
            size.bytes += own_bytes(&value.data);
            if matches!(value.data, Data::List(_) | Data::Compound(_)) {
                size.depth = size.depth.max(depth);
            }
            pending.extend(value.children().map(|child| (child, depth + 1)));
        }
        size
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
