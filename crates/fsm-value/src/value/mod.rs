//! The value tree that every reader produces: NBT's types, with a span on each value.

mod arguments;
mod compound;
#[cfg(feature = "serde")]
mod serde;
mod setting;

use std::slice;
use std::sync::Arc;

use fsm_core::{Number, Type};

use crate::span::{PathStep, Source, Span};

pub use self::compound::{Compound, Field};
pub use self::setting::Setting;

/// The deepest nesting of lists and compounds that any reader accepts, as in Minecraft.
pub const MAX_NESTING: usize = 512;

/// The most values that a reader takes from one input. In binary NBT a compound counts twice.
pub const MAX_VALUES: usize = 2_000_000;

/// The most bytes that a reader takes from one input, before and after decompression.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The key by which editors find a file's schema. It is no part of the value.
#[doc(hidden)]
pub const SCHEMA_KEY: &str = "$schema";

/// The key under which `fsm!` hands over the attributes written on a state.
#[doc(hidden)]
pub const ATTRIBUTES_KEY: &str = "#attributes";

/// A value and the place where it was written. Equality ignores places.
///
/// A template is one of these, whichever format it was read from.
///
/// ```
/// # use fsm_value::snbt;
/// let lamp = snbt::parse("lamp.snbt", "{ initial: off, states: [{ name: off, final: true }] }")?;
/// assert_eq!(lamp.get("initial").and_then(|it| it.as_str()), Some("off"));
/// assert_eq!(lamp.list("states").len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    #[doc(hidden)]
    pub fn of_integer(number: i64) -> Self {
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

    /// The text of a string, or of a bare word in `fsm!`.
    #[must_use]
    #[doc(hidden)]
    pub fn as_name(&self) -> Option<&str> {
        match &self.data {
            Data::String(name) | Data::Code(Code { word: Some(name), .. }) => Some(name),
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

    /// A finite number as expressions see it. The bytes `0b` and `1b` are bools, since NBT has no others.
    #[must_use]
    pub fn as_number(&self) -> Option<Number> {
        match self.data {
            Data::Byte(bit @ (0 | 1)) => Some(Number::Bool(bit == 1)),
            // A designer's `0.1f` is meant as the 0.1 that it reads as.
            Data::Float(single) => single.to_string().parse().ok().map(Number::Float),
            _ => self.as_integer().map(Number::Int).or_else(|| self.as_float().map(Number::Float)),
        }
        .filter(|number| number.as_float().is_none_or(f64::is_finite))
    }

    /// A number of a type that is settled. Then `1b` is as good an int as `1`, and an int as good as a float.
    #[must_use]
    #[doc(hidden)]
    pub fn as_number_of(&self, ty: Type) -> Option<Number> {
        match (self.as_integer(), ty) {
            (Some(bit @ (0 | 1)), Type::Bool) => Some(Number::Bool(bit == 1)),
            (whole, _) => whole.map(Number::Int).or_else(|| self.as_number())?.to_type(ty),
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

    /// The items of the list under a key, or none if there is no such list.
    #[must_use]
    #[doc(hidden)]
    pub fn list(&self, key: &str) -> &[Value] {
        self.get(key).and_then(Self::as_list).unwrap_or_default()
    }

    /// The items of a list. Anything else stands for a list of just itself.
    #[must_use]
    #[doc(hidden)]
    pub fn one_or_many(&self) -> &[Value] {
        self.as_list().unwrap_or(slice::from_ref(self))
    }

    /// Its items, which only a list has.
    #[doc(hidden)]
    pub fn items(&self) -> slice::Iter<'_, Value> {
        self.as_list().unwrap_or_default().iter()
    }

    /// Its fields, which only a compound has.
    #[doc(hidden)]
    pub fn fields(&self) -> slice::Iter<'_, Field> {
        self.as_compound().map(Compound::iter).unwrap_or_default()
    }

    /// The values right inside it.
    #[doc(hidden)]
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.items().chain(self.fields().map(|field| &field.value))
    }

    /// The type as a message names it, such as "a list".
    #[must_use]
    #[doc(hidden)]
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
    #[doc(hidden)]
    pub fn located_by_path(mut self, name: impl Into<String>) -> Self {
        let mut steps = Vec::new();
        self.list_steps(PathStep::Root, &mut steps);
        self.attach(&Source::tree(name.into(), steps), &mut 0);
        self
    }

    fn list_steps(&self, step: PathStep, steps: &mut Vec<PathStep>) {
        let parent = steps.len();
        steps.push(step);
        for (index, item) in self.items().enumerate() {
            item.list_steps(PathStep::Index { parent, index }, steps);
        }
        for Field { key, value, .. } in self.fields() {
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

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Bool(value) => value.into(),
            Number::Int(value) => Self::of_integer(value),
            Number::Float(value) => value.into(),
        }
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
