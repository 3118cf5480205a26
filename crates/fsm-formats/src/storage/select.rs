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
                found.extend(
                    array_items(parent, *items).unwrap_or_default().into_iter().map(Cow::Owned),
                );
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

    /// Whether an edit has to add an item to `list` for this, and the node after it, to match.
    pub(super) fn is_missing(self, list: &[Value], next: Option<&Node>) -> bool {
        match (self, next) {
            (Self::At(_), _) => false,
            (Self::All, Some(Node::Filter(filter))) => !list.iter().any(|it| is_match(filter, it)),
            (Self::All, _) => list.is_empty(),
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
