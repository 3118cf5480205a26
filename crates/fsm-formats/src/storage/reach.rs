//! What an edit would touch, for callers that must bound their work.

use std::borrow::Cow;

use fsm_template::{Data, Value};

use super::path::{Items, Node};
use super::select;
use super::size::Size;

/// A new compound or list sets room aside for about this many values.
const VALUES_PER_PARENT: usize = 3;

#[derive(Default)]
pub(crate) struct Reach<'a> {
    pub(crate) matches: Vec<Cow<'a, Value>>,
    /// The most further matches that an edit would create.
    pub(crate) missing: usize,
    /// The size of the parents that it would create for them.
    pub(crate) created: Size,
    /// The values that are visited on the way.
    pub(crate) steps: usize,
    /// The steps that it takes to close the gaps if the matches are removed.
    pub(crate) siblings: usize,
}

/// Stops early once it has taken more than `limit` steps.
pub(super) fn of<'a>(root: Option<&'a Value>, nodes: &[Node], limit: usize) -> Reach<'a> {
    let matches = Vec::from_iter(root.map(Cow::Borrowed));
    let mut reach = Reach { missing: 1 - matches.len(), matches, ..Reach::default() };
    for (at, node) in nodes.iter().enumerate() {
        reach.steps += reach.matches.iter().map(|parent| steps(node, parent)).sum::<usize>();
        if reach.steps > limit {
            break;
        }
        if node.descends() {
            let shifts = |parent| {
                if matches!(node, Node::Key(_)) { length(parent) } else { length(parent) / 16 }
            };
            reach.siblings = reach.matches.iter().map(|parent| shifts(parent)).sum();
            let lacks = |parent: &&Cow<'_, Value>| is_lacking(parent, node, nodes.get(at + 1));
            reach.missing += reach.matches.iter().filter(lacks).count();
        }
        let is_leaf = at + 1 == nodes.len();
        reach.created = reach.created.plus(blank_size(node, is_leaf).times(reach.missing));
        reach.matches = select::step(&reach.matches, node);
    }
    reach.steps += reach.matches.iter().map(|target| array_length(target)).sum::<usize>();
    reach
}

fn is_lacking(parent: &Value, node: &Node, next: Option<&Node>) -> bool {
    match node {
        Node::Key(key) => parent.get(key).is_none(),
        Node::Items(items) => parent.as_list().is_some_and(|list| items.is_missing(list, next)),
        Node::Filter(_) => false,
    }
}

fn blank_size(node: &Node, is_leaf: bool) -> Size {
    let values = if is_leaf { 0 } else { VALUES_PER_PARENT };
    match node {
        Node::Key(key) => Size { values, bytes: key.len(), depth: 0 },
        Node::Filter(filter) => Size::of(filter),
        Node::Items(_) => Size { values, ..Size::default() },
    }
}

fn steps(node: &Node, parent: &Value) -> usize {
    match node {
        Node::Key(_) => parent.as_compound().map_or(1, fsm_template::Compound::lookup_steps),
        Node::Filter(filter) => match_steps(filter, parent),
        Node::Items(Items::All) => 1 + length(parent) + array_length(parent),
        Node::Items(Items::At(_)) => 1 + array_length(parent),
    }
}

/// A bound on the work of [`select::is_match`].
fn match_steps(filter: &Value, value: &Value) -> usize {
    match (&filter.data, &value.data) {
        (Data::Compound(wanted), Data::Compound(compound)) => {
            let inner =
                wanted.iter().filter_map(|it| Some(match_steps(&it.value, compound.get(&it.key)?)));
            wanted.len() * compound.lookup_steps() + inner.sum::<usize>()
        }
        (Data::List(_), Data::List(_)) => {
            Size::of(filter).values.saturating_mul(Size::of(value).values)
        }
        _ => array_length(filter),
    }
}

fn length(value: &Value) -> usize {
    match &value.data {
        Data::List(items) => items.len(),
        Data::Compound(compound) => compound.len(),
        _ => 0,
    }
}

/// An array is unpacked into a list for every edit.
fn array_length(value: &Value) -> usize {
    match &value.data {
        Data::ByteArray(numbers) => numbers.len(),
        Data::IntArray(numbers) => numbers.len(),
        Data::LongArray(numbers) => numbers.len(),
        _ => 0,
    }
}
