//! Changes to the values that a path matches.

use fsm_template::{Compound, Data, Field, MAX_INPUT_BYTES, MAX_NESTING, MAX_VALUES, Span, Value};

use super::address::Address;
use super::error::StorageError;
use super::path::{Items, Node};
use super::select;
use super::select::is_match;
use super::size::Size;

/// The number of matches.
type Outcome = Result<usize, StorageError>;

pub(crate) enum Edit {
    Set(Value),
    Merge(Value),
    Insert(isize, Vec<Value>),
}

impl Edit {
    /// Rehearses the edit, and carries it out only if all of it will succeed. That spares a copy
    /// of the root to roll back to.
    pub(super) fn apply(self, root: &mut Value, address: &Address) -> Outcome {
        let nodes = address.path().nodes();
        let size = Size::of_all(self.values());
        let mut walk = Walk { edit: &self, address, size, writes: 0 };
        walk.check_source(&nodes)?;
        if walk.visit(root, &nodes, Pass::Rehearse)? == 0 {
            return Ok(0);
        }
        walk.writes = 0;
        walk.visit(root, &nodes, Pass::Commit)
    }

    fn values(&self) -> &[Value] {
        match self {
            Self::Set(value) | Self::Merge(value) => std::slice::from_ref(value),
            Self::Insert(_, values) => values,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Rehearse,
    Commit,
}

struct Walk<'a> {
    edit: &'a Edit,
    address: &'a Address,
    /// The size of what is written to each match.
    size: Size,
    writes: usize,
}

impl Walk<'_> {
    fn check_source(&self, nodes: &[Node]) -> Result<(), StorageError> {
        let depth = nodes.iter().filter(|node| node.descends()).count();
        let list = usize::from(matches!(self.edit, Edit::Insert(..)));
        if depth + list + self.size.depth > MAX_NESTING {
            return Err(StorageError::TooDeep { address: self.address.clone() });
        }
        match self.edit {
            Edit::Set(_) if depth > 0 => Ok(()),
            Edit::Set(value) | Edit::Merge(value) if value.as_compound().is_none() => {
                Err(self.wrong_type("a compound", value))
            }
            _ => Ok(()),
        }
    }

    fn visit(&mut self, value: &mut Value, nodes: &[Node], pass: Pass) -> Outcome {
        let wants_list = match nodes.first() {
            Some(node) => matches!(node, Node::Items(_)),
            None => matches!(self.edit, Edit::Insert(..)),
        };
        if wants_list && let Some(numbers) = select::array_items(value, Items::All) {
            return self.visit_array(value, numbers, nodes, pass);
        }
        match (nodes, &mut value.data) {
            ([], _) => self.write(value, pass),
            ([Node::Key(key), rest @ ..], Data::Compound(compound)) => {
                self.visit_key(compound, key, rest, pass)
            }
            ([Node::Items(items), rest @ ..], Data::List(list)) => {
                self.visit_items(list, *items, rest, pass)
            }
            ([Node::Filter(filter), rest @ ..], _) => {
                if is_match(filter, value) {
                    self.visit(value, rest, pass)
                } else {
                    Ok(0)
                }
            }
            _ => Ok(0),
        }
    }

    fn visit_key(
        &mut self,
        compound: &mut Compound,
        key: &str,
        rest: &[Node],
        pass: Pass,
    ) -> Outcome {
        match compound.get_mut(key) {
            Some(child) => self.visit(child, rest, pass),
            None => self.create(rest, pass, |child| compound.insert(Field::new(key, child))),
        }
    }

    fn visit_items(
        &mut self,
        list: &mut Vec<Value>,
        items: Items,
        rest: &[Node],
        pass: Pass,
    ) -> Outcome {
        if items.is_missing(list, rest.first()) {
            return self.create(rest, pass, |item| list.push(item));
        }
        let mut matches = 0;
        for index in items.range(list.len()) {
            matches += self.visit(&mut list[index], rest, pass)?;
        }
        Ok(matches)
    }

    /// Edits an array as a list of its numbers.
    fn visit_array(
        &mut self,
        array: &mut Value,
        numbers: Vec<Value>,
        nodes: &[Node],
        pass: Pass,
    ) -> Outcome {
        let mut list = Value::from(numbers);
        let matches = self.visit(&mut list, nodes, Pass::Commit)?;
        let items = list.as_list().unwrap_or_default();
        let data = match array.data {
            Data::ByteArray(_) => Data::ByteArray(self.pack(items, "an integer that fits a byte")?),
            Data::IntArray(_) => Data::IntArray(self.pack(items, "an integer that fits an int")?),
            _ => Data::LongArray(self.pack(items, "an integer")?),
        };
        if pass == Pass::Commit {
            array.data = data;
        }
        Ok(matches)
    }

    fn pack<T: TryFrom<i64>>(
        &self,
        items: &[Value],
        expected: &'static str,
    ) -> Result<Vec<T>, StorageError> {
        let mut numbers = Vec::with_capacity(items.len());
        for item in items {
            match item.as_integer().map(T::try_from) {
                Some(Ok(number)) => numbers.push(number),
                _ => return Err(self.wrong_type(expected, item)),
            }
        }
        Ok(numbers)
    }

    /// Builds a missing value on the side, and attaches it if the rest of the path matches in it.
    fn create(&mut self, rest: &[Node], pass: Pass, attach: impl FnOnce(Value)) -> Outcome {
        let Some(mut value) = self.blank(rest) else { return Ok(0) };
        let matches = self.visit(&mut value, rest, Pass::Commit)?;
        if matches > 0 && pass == Pass::Commit {
            attach(value);
        }
        Ok(matches)
    }

    /// What a missing value starts as, given the nodes that follow it.
    fn blank(&self, rest: &[Node]) -> Option<Value> {
        let data = match (rest, self.edit) {
            // The game's `set` replaces what a last filter matches, and creates nothing.
            ([Node::Filter(_)], Edit::Set(_)) => return None,
            ([Node::Filter(filter), ..], _) => filter.data.clone(),
            ([Node::Items(_), ..], _) | ([], Edit::Insert(..)) => Data::List(Vec::new()),
            _ => Data::Compound(Compound::default()),
        };
        let span = self.edit.values().first().map_or_else(Span::default, |it| it.span.clone());
        Some(Value { data, span })
    }

    fn write(&mut self, target: &mut Value, pass: Pass) -> Outcome {
        self.count_write()?;
        let commits = pass == Pass::Commit;
        match (self.edit, &mut target.data) {
            (Edit::Set(value), _) if commits => target.clone_from(value),
            (Edit::Merge(value), Data::Compound(_)) if commits => merge(target, value),
            (Edit::Set(_), _) | (Edit::Merge(_), Data::Compound(_)) => {}
            (Edit::Merge(_), _) => return Err(self.wrong_type("a compound", target)),
            (Edit::Insert(index, values), Data::List(list)) => {
                let at = self.gap(*index, list.len())?;
                if commits {
                    list.splice(at..at, values.iter().cloned());
                }
            }
            (Edit::Insert(..), _) => return Err(self.wrong_type("a list", target)),
        }
        Ok(1)
    }

    /// A short path and a small value can multiply into more than any input could hold.
    fn count_write(&mut self) -> Result<(), StorageError> {
        let copies = self.writes;
        self.writes += 1;
        if copies.saturating_mul(self.size.values) > MAX_VALUES
            || copies.saturating_mul(self.size.bytes) > MAX_INPUT_BYTES
        {
            return Err(StorageError::TooLarge { address: self.address.clone() });
        }
        Ok(())
    }

    fn gap(&self, index: isize, length: usize) -> Result<usize, StorageError> {
        select::position(index, length + 1).ok_or_else(|| StorageError::IndexOutOfRange {
            address: self.address.clone(),
            index,
            length,
        })
    }

    fn wrong_type(&self, expected: &'static str, found: &Value) -> StorageError {
        let address = self.address.clone();
        StorageError::WrongType { address, expected, found: found.type_name() }
    }
}

fn merge(target: &mut Value, source: &Value) {
    let (Data::Compound(old), Data::Compound(new)) = (&mut target.data, &source.data) else {
        return target.clone_from(source);
    };
    for field in new {
        match old.get_mut(&field.key) {
            Some(value) => merge(value, &field.value),
            None => old.insert(field.clone()),
        }
    }
}

/// Removes what `nodes` match below `value`, and gives the number of matches.
pub(super) fn remove(value: &mut Value, nodes: &[Node]) -> usize {
    if let [Node::Filter(filter), rest @ ..] = nodes {
        return if is_match(filter, value) { remove(value, rest) } else { 0 };
    }
    match (nodes, &mut value.data) {
        ([Node::Key(key), rest @ ..], Data::Compound(compound)) => match compound.get_mut(key) {
            Some(child) if select::ends_at(child, rest) => compound.remove(key).map_or(0, |_| 1),
            Some(child) => remove(child, rest),
            None => 0,
        },
        ([Node::Items(items), rest @ ..], Data::List(list)) => remove_items(list, *items, rest),
        ([Node::Items(items)], Data::ByteArray(array)) => drain(array, *items),
        ([Node::Items(items)], Data::IntArray(array)) => drain(array, *items),
        ([Node::Items(items)], Data::LongArray(array)) => drain(array, *items),
        _ => 0,
    }
}

fn remove_items(list: &mut Vec<Value>, items: Items, rest: &[Node]) -> usize {
    let range = items.range(list.len());
    if rest.iter().any(Node::descends) {
        return list[range].iter_mut().map(|item| remove(item, rest)).sum();
    }
    list.extract_if(range, |item| select::ends_at(item, rest)).count()
}

fn drain<T>(array: &mut Vec<T>, items: Items) -> usize {
    array.drain(items.range(array.len())).len()
}
