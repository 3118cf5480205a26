//! What a path matches.

use std::borrow::Cow;
use std::ops::Range;

use fsm_template::{Data, Value};

use super::path::{Items, Node};

pub(super) fn all<'a>(root: &'a Value, nodes: &[Node]) -> Vec<Cow<'a, Value>> {
    nodes.iter().fold(vec![Cow::Borrowed(root)], |parents, node| step(&parents, node))
}

/// What one node matches in each of `parents`.
pub(super) fn step<'a>(parents: &[Cow<'a, Value>], node: &Node) -> Vec<Cow<'a, Value>> {
    let mut found = Vec::new();
    for parent in parents {
        // An owned value is a number out of an array, in which no node matches anything.
        let Cow::Borrowed(parent) = *parent else { continue };
        match (node, parent.as_list()) {
            (Node::Key(key), _) => found.extend(parent.get(key).map(Cow::Borrowed)),
            (Node::Filter(filter), _) => {
                found.extend(is_match(filter, parent).then_some(Cow::Borrowed(parent)));
            }
            (Node::Items(items), Some(list)) => {
                found.extend(list[items.range(list.len())].iter().map(Cow::Borrowed));
            }
            (Node::Items(items), None) => {
                found.extend(array_items(parent, *items).into_iter().flatten().map(Cow::Owned));
            }
        }
    }
    found
}

/// Whether `nodes` match `value` itself, and go no deeper.
pub(super) fn ends_at(value: &Value, nodes: &[Node]) -> bool {
    nodes.iter().all(|node| matches!(node, Node::Filter(filter) if is_match(filter, value)))
}

impl Items {
    /// The positions that this selects in a list of `length` items.
    pub(super) fn range(self, length: usize) -> Range<usize> {
        match self {
            Self::All => 0..length,
            Self::At(index) => position(index, length).map_or(0..0, |at| at..at + 1),
        }
    }
}

/// Resolves an index, which counts from the end if it is negative.
pub(super) fn position(index: isize, length: usize) -> Option<usize> {
    let base = if index < 0 { length } else { 0 };
    base.checked_add_signed(index).filter(|&at| at < length)
}

/// Some of the numbers of an array, if this is one.
pub(super) fn array_items(array: &Value, items: Items) -> Option<Vec<Value>> {
    fn pick<T: Copy + Into<Value>>(numbers: &[T], items: Items, array: &Value) -> Vec<Value> {
        let place = |&number: &T| Value { span: array.span.clone(), ..number.into() };
        numbers[items.range(numbers.len())].iter().map(place).collect()
    }
    match &array.data {
        Data::ByteArray(numbers) => Some(pick(numbers, items, array)),
        Data::IntArray(numbers) => Some(pick(numbers, items, array)),
        Data::LongArray(numbers) => Some(pick(numbers, items, array)),
        _ => None,
    }
}

/// Whether `filter` is a recursive subset of `value`. As in the game, a list's items match in any
/// order, and an empty list matches only another.
pub(super) fn is_match(filter: &Value, value: &Value) -> bool {
    match (&filter.data, &value.data) {
        (Data::Compound(wanted), Data::Compound(compound)) => wanted.iter().all(|field| {
            compound.get(&field.key).is_some_and(|value| is_match(&field.value, value))
        }),
        (Data::List(wanted), Data::List(items)) if !wanted.is_empty() => {
            wanted.iter().all(|wanted| items.iter().any(|item| is_match(wanted, item)))
        }
        (wanted, data) => wanted == data,
    }
}

/// How large some values are, with all that is in them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    /// The deepest nesting of lists and compounds.
    pub(super) depth: usize,
    pub(crate) values: usize,
    /// The bytes in keys, strings and arrays.
    pub(crate) bytes: usize,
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
            let fields = value.as_compound().into_iter().flatten().map(|field| &field.value);
            let children = value.as_list().into_iter().flatten().chain(fields);
            pending.extend(children.map(|child| (child, depth + 1)));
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
