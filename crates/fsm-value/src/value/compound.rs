//! Values by key.

use std::collections::HashMap;

use super::Value;
use crate::sort::Arrange;
use crate::span::Span;

/// Values by key, in the order written. Equality ignores that order.
#[derive(Clone, Debug, Default)]
pub struct Compound {
    pub(super) fields: Vec<Field>,
    /// Made when a large compound is first edited, so that filling one takes linear time.
    index: Option<Box<Index>>,
}

/// The position of each key.
#[derive(Clone, Debug)]
struct Index(HashMap<String, usize>);

/// The fewest fields for which a compound is worth indexing.
const MIN_INDEXED: usize = 64;

/// One entry of a [`Compound`].
#[derive(Clone, Debug)]
pub struct Field {
    /// The key.
    pub key: String,
    /// Where the key was written.
    pub key_span: Span,
    /// The value.
    pub value: Value,
}

impl Field {
    /// A field whose key has no place of its own.
    pub fn new(key: impl Into<String>, value: impl Into<Value>) -> Self {
        let value = value.into();
        Self { key: key.into(), key_span: value.span.clone(), value }
    }
}

impl Compound {
    /// A compound of these fields, and the earlier fields that a repeated key replaced.
    /// O(n log n).
    #[must_use]
    #[doc(hidden)]
    pub fn from_fields(fields: Vec<Field>) -> (Self, Vec<Field>) {
        let mut by_key: Vec<usize> = (0..fields.len()).collect();
        by_key.arrange_by_key(|&index| &fields[index].key);
        let mut is_replaced = vec![false; fields.len()];
        for pair in by_key.windows(2) {
            is_replaced[pair[0]] = fields[pair[0]].key == fields[pair[1]].key;
        }
        let (mut fields, mut is_replaced) = (fields, is_replaced.into_iter());
        let replaced = fields.extract_if(.., |_| is_replaced.next() == Some(true)).collect();
        fields.shrink_to_fit();
        (Self { fields, index: None }, replaced)
    }

    /// The field with this key. O(n).
    #[must_use]
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.get(self.position(key)?)
    }

    /// The value under this key. O(n).
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key).map(|field| &field.value)
    }

    /// The value under this key, for editing. O(n).
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        if self.index.is_none() && self.len() >= MIN_INDEXED {
            let positions = self.iter().map(|field| field.key.clone()).zip(0..);
            self.index = Some(Box::new(Index(positions.collect())));
        }
        self.position(key).map(|at| &mut self.fields[at].value)
    }

    /// Adds a field, or replaces the one with its key. O(n).
    pub fn insert(&mut self, field: Field) {
        if let Some(at) = self.position(&field.key) {
            self.fields[at] = field;
            return;
        }
        if let Some(index) = &mut self.index {
            index.0.insert(field.key.clone(), self.fields.len());
        }
        self.fields.push(field);
    }

    /// Takes out the field with this key. O(n).
    pub fn remove(&mut self, key: &str) -> Option<Field> {
        let at = self.position(key)?;
        if let Some(index) = &mut self.index {
            index.0.remove(key);
            for later in &self.fields[at + 1..] {
                if let Some(position) = index.0.get_mut(&later.key) {
                    *position -= 1;
                }
            }
        }
        Some(self.fields.remove(at))
    }

    /// The fields, in the order written.
    pub fn iter(&self) -> std::slice::Iter<'_, Field> {
        self.fields.iter()
    }

    /// The number of fields.
    #[must_use]
    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// Whether there are no fields.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// About how long it takes to find a key, in visits to a value.
    #[doc(hidden)]
    #[must_use]
    pub fn lookup_steps(&self) -> usize {
        if self.index.is_some() { 2 } else { 1 + self.len() / 16 }
    }

    fn position(&self, key: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.0.get(key).copied(),
            None => self.fields.iter().position(|field| field.key == key),
        }
    }

    /// The caller keeps the keys distinct.
    #[doc(hidden)]
    pub fn fields_mut(&mut self) -> &mut Vec<Field> {
        self.index = None;
        &mut self.fields
    }

    fn sorted(&self) -> Vec<(&str, &Value)> {
        let mut pairs: Vec<_> = self.iter().map(|field| (&*field.key, &field.value)).collect();
        pairs.arrange_by_key(|&(key, _)| key);
        pairs
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.sorted() == other.sorted()
    }
}

impl FromIterator<Field> for Compound {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        let mut all = Vec::new();
        for field in fields {
            all.push(field);
        }
        Self::from_fields(all).0
    }
}

impl IntoIterator for Compound {
    type Item = Field;
    type IntoIter = std::vec::IntoIter<Field>;

    fn into_iter(self) -> Self::IntoIter {
        self.fields.into_iter()
    }
}

impl<'a> IntoIterator for &'a Compound {
    type Item = &'a Field;
    type IntoIter = std::slice::Iter<'a, Field>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
