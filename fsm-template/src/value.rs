//! The value tree that every reader produces: NBT's types, with a span on each value.

use std::sync::Arc;

use crate::span::{PathStep, Source, Span};

/// The deepest nesting of lists and compounds that any reader accepts, as in Minecraft.
pub const MAX_NESTING: usize = 512;

/// The most values that a reader takes from one input. In binary NBT a compound counts twice.
pub const MAX_VALUES: usize = 2_000_000;

/// The most bytes that a reader takes from one input, before and after decompression.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The key by which editors find a file's schema. It is no part of the value.
#[cfg(any(feature = "json", feature = "serde"))]
pub(crate) const SCHEMA_KEY: &str = "$schema";

/// A value and the place where it was written. Equality ignores places.
#[derive(Clone, Debug)]
pub struct Value {
    /// What was written.
    pub data: Data,
    /// Where it was written.
    pub span: Span,
}

/// The contents of a [`Value`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// An 8-bit integer. `true` and `false` are the bytes 1 and 0.
    Byte(i8),
    /// A 16-bit integer.
    Short(i16),
    /// A 32-bit integer.
    Int(i32),
    /// A 64-bit integer.
    Long(i64),
    /// A 32-bit float.
    Float(f32),
    /// A 64-bit float.
    Double(f64),
    /// Text.
    String(String),
    /// `[B; …]`
    ByteArray(Vec<i8>),
    /// `[I; …]`
    IntArray(Vec<i32>),
    /// `[L; …]`
    LongArray(Vec<i64>),
    /// A list, whose items may differ in type.
    List(Vec<Value>),
    /// Values by key.
    Compound(Compound),
    /// Rust that was written inside `fsm!`.
    #[doc(hidden)]
    Code(Code),
}

/// Rust inside `fsm!`, which the macro keeps and the language only refers to.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    /// The macro's number for the tokens.
    pub id: usize,
    /// Set for a bare word, which is a name where the language expects one.
    pub word: Option<String>,
    /// Whether it is a closure or names a function, rather than being a constant.
    pub is_function: bool,
}

impl Value {
    /// An int if the number fits one, and otherwise a long, for formats with one integer type.
    #[cfg(any(feature = "json", feature = "csv", feature = "serde"))]
    pub(crate) fn of_integer(number: i64) -> Self {
        i32::try_from(number).map_or_else(|_| number.into(), Self::from)
    }

    /// The text of a string.
    #[must_use]
    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value of an integer of any width.
    #[must_use]
    pub fn as_integer(&self) -> Option<i64> {
        match self.data {
            Data::Byte(number) => Some(number.into()),
            Data::Short(number) => Some(number.into()),
            Data::Int(number) => Some(number.into()),
            Data::Long(number) => Some(number),
            _ => None,
        }
    }

    /// The value of a float of either width.
    #[must_use]
    pub fn as_float(&self) -> Option<f64> {
        match self.data {
            Data::Float(number) => Some(number.into()),
            Data::Double(number) => Some(number),
            _ => None,
        }
    }

    /// The items of a list.
    #[must_use]
    pub fn as_list(&self) -> Option<&[Value]> {
        match &self.data {
            Data::List(items) => Some(items),
            _ => None,
        }
    }

    /// The fields of a compound.
    #[must_use]
    pub fn as_compound(&self) -> Option<&Compound> {
        match &self.data {
            Data::Compound(compound) => Some(compound),
            _ => None,
        }
    }

    /// The value under a key, if this is a compound that has it.
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_compound()?.get(key)
    }

    /// The type as a message names it, such as "a list".
    #[must_use]
    pub fn type_name(&self) -> &'static str {
        match &self.data {
            Data::Byte(_) | Data::Short(_) | Data::Int(_) | Data::Long(_) => "an integer",
            Data::Float(_) | Data::Double(_) => "a decimal number",
            Data::String(_) => "a string",
            Data::ByteArray(_) | Data::IntArray(_) | Data::LongArray(_) => "an array of numbers",
            Data::List(_) => "a list",
            Data::Compound(_) => "a compound",
            Data::Code(Code { word: Some(_), .. }) => "a bare word",
            Data::Code(_) => "Rust code",
        }
    }

    /// Places every value that has no source yet by its NBT path, in a source called `name`.
    #[must_use]
    pub fn located_by_path(mut self, name: impl Into<String>) -> Self {
        let mut steps = Vec::new();
        self.list_steps(PathStep::Root, &mut steps);
        self.attach(&Source::tree(name.into(), steps), &mut 0);
        self
    }

    fn list_steps(&self, step: PathStep, steps: &mut Vec<PathStep>) {
        let parent = steps.len();
        steps.push(step);
        for (index, item) in self.as_list().into_iter().flatten().enumerate() {
            item.list_steps(PathStep::Index { parent, index }, steps);
        }
        for Field { key, value, .. } in self.as_compound().into_iter().flatten() {
            value.list_steps(PathStep::Key { parent, key: key.as_str().into() }, steps);
        }
    }

    fn attach(&mut self, source: &Arc<Source>, step: &mut usize) {
        if self.span.source().is_none() {
            self.span = source.span(*step..*step);
        }
        *step += 1;
        match &mut self.data {
            Data::List(items) => items.iter_mut().for_each(|item| item.attach(source, step)),
            Data::Compound(compound) => {
                for field in &mut compound.fields {
                    field.value.attach(source, step);
                    if field.key_span.source().is_none() {
                        field.key_span = field.value.span.clone();
                    }
                }
            }
            _ => {}
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, span: Span::default() }
    }
}

macro_rules! value_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Data::$variant(value.into()).into()
            }
        }
    )*};
}

value_from!(
    bool => Byte, i8 => Byte, i16 => Short, i32 => Int, i64 => Long, f32 => Float, f64 => Double,
    &str => String, String => String, Vec<Value> => List, Compound => Compound
);

/// Values by key, in the order written. Equality ignores that order.
#[derive(Clone, Debug, Default)]
pub struct Compound {
    fields: Vec<Field>,
}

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
    pub fn from_fields(fields: Vec<Field>) -> (Self, Vec<Field>) {
        let mut by_key: Vec<usize> = (0..fields.len()).collect();
        by_key.sort_by_key(|&index| &fields[index].key);
        let mut is_replaced = vec![false; fields.len()];
        for pair in by_key.windows(2) {
            is_replaced[pair[0]] = fields[pair[0]].key == fields[pair[1]].key;
        }
        let (mut fields, mut is_replaced) = (fields, is_replaced.into_iter());
        let replaced = fields.extract_if(.., |_| is_replaced.next() == Some(true)).collect();
        fields.shrink_to_fit();
        (Self { fields }, replaced)
    }

    /// The field with this key. O(n).
    #[must_use]
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == key)
    }

    /// The value under this key. O(n).
    #[must_use]
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key).map(|field| &field.value)
    }

    /// The value under this key, for editing. O(n).
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.fields.iter_mut().find(|field| field.key == key).map(|field| &mut field.value)
    }

    /// Adds a field, or replaces the one with its key. O(n).
    pub fn insert(&mut self, field: Field) {
        match self.fields.iter_mut().find(|old| old.key == field.key) {
            Some(old) => *old = field,
            None => self.fields.push(field),
        }
    }

    /// Takes out the field with this key. O(n).
    pub fn remove(&mut self, key: &str) -> Option<Field> {
        let index = self.fields.iter().position(|field| field.key == key)?;
        Some(self.fields.remove(index))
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
    pub(crate) fn lookup_steps(&self) -> usize {
        1 + self.len() / 16
    }

    /// The caller keeps the keys distinct.
    pub(crate) fn fields_mut(&mut self) -> &mut Vec<Field> {
        &mut self.fields
    }

    fn sorted(&self) -> Vec<(&str, &Value)> {
        let mut pairs: Vec<_> = self.iter().map(|field| (&*field.key, &field.value)).collect();
        pairs.sort_unstable_by_key(|&(key, _)| key);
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
        Self::from_fields(fields.into_iter().collect()).0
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
