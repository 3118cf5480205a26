//! Reading a value of the user's from the tree that [`encode`](super::encode) made of it.

use ciborium::Value as Tree;
use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};

use super::encode::{BINARY, SOME};

/// How a visitor of `'de` gets text and bytes that last for `'t`.
pub(super) trait Lending<'t, 'de>: Copy {
    fn text<V: Visitor<'de>>(self, text: &'t str, visitor: V) -> Result<V::Value, Error>;

    fn bytes<V: Visitor<'de>>(self, bytes: &'t [u8], visitor: V) -> Result<V::Value, Error>;
}

/// A type that keeps nothing may still borrow while it reads.
#[derive(Clone, Copy)]
pub(super) struct Borrowed;

impl<'t> Lending<'t, 't> for Borrowed {
    fn text<V: Visitor<'t>>(self, text: &'t str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_str(text)
    }

    fn bytes<V: Visitor<'t>>(self, bytes: &'t [u8], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_borrowed_bytes(bytes)
    }
}

/// For a type that could keep what it is lent.
#[derive(Clone, Copy)]
pub(super) struct Transient;

impl<'t> Lending<'t, 'static> for Transient {
    fn text<V: Visitor<'static>>(self, text: &'t str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(text).map_err(unlent)
    }

    fn bytes<V: Visitor<'static>>(self, bytes: &'t [u8], visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bytes(bytes).map_err(unlent)
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is for `map_err`")]
fn unlent(error: Error) -> Error {
    Error::custom(format!(
        "{error}; what is restored cannot borrow, so use an owned type or a `Cow`"
    ))
}

#[derive(Clone, Copy)]
pub(super) struct Decoder<'t, L> {
    tree: &'t Tree,
    lending: L,
    is_readable: bool,
}

impl<'t, L> Decoder<'t, L> {
    pub(super) fn new(tree: &'t Tree, lending: L) -> Self {
        match tree {
            Tree::Tag(BINARY, tree) => Self { tree, lending, is_readable: false },
            _ => Self { tree, lending, is_readable: true },
        }
    }

    fn inner(self, tree: &'t Tree) -> Self {
        Self { tree, ..self }
    }

    /// CBOR has tags of its own for the integers that need more than 64 bits.
    fn integer<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match (self.tree.deserialized::<u128>(), self.tree.deserialized::<i128>()) {
            (Ok(number), _) if let Ok(number) = u64::try_from(number) => visitor.visit_u64(number),
            (Ok(number), _) => visitor.visit_u128(number),
            (_, Ok(number)) if let Ok(number) = i64::try_from(number) => visitor.visit_i64(number),
            (_, Ok(number)) => visitor.visit_i128(number),
            _ => Err(Error::custom("its bytes are damaged")),
        }
    }
}

impl<'t, 'de, L: Lending<'t, 'de>> IntoDeserializer<'de, Error> for Decoder<'t, L> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A visitor that was written by hand may take only the type that it asks for.
macro_rules! integers {
    ($($method:ident => $visit:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            match self.tree.as_integer().map(TryInto::try_into) {
                Some(Ok(number)) => visitor.$visit(number),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'t, 'de, L: Lending<'t, 'de>> Deserializer<'de> for Decoder<'t, L> {
    type Error = Error;

    integers!(deserialize_i8 => visit_i8, deserialize_i16 => visit_i16, deserialize_i32 => visit_i32);
    integers!(deserialize_u8 => visit_u8, deserialize_u16 => visit_u16, deserialize_u32 => visit_u32);
    integers!(deserialize_i64 => visit_i64, deserialize_u64 => visit_u64);
    integers!(deserialize_i128 => visit_i128, deserialize_u128 => visit_u128);

    serde::forward_to_deserialize_any! {
        bool f64 str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
    }

    fn is_human_readable(&self) -> bool {
        self.is_readable
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.tree {
            Tree::Null => visitor.visit_unit(),
            Tree::Tag(SOME, tree) => visitor.visit_some(self.inner(tree)),
            &Tree::Bool(flag) => visitor.visit_bool(flag),
            &Tree::Float(number) => visitor.visit_f64(number),
            &Tree::Integer(number) if let Ok(number) = u64::try_from(number) => {
                visitor.visit_u64(number)
            }
            Tree::Text(text) => self.lending.text(text, visitor),
            Tree::Bytes(bytes) => self.lending.bytes(bytes, visitor),
            Tree::Array(items) => {
                SeqDeserializer::new(items.iter().map(|it| self.inner(it))).deserialize_any(visitor)
            }
            Tree::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| (self.inner(key), self.inner(value)));
                MapDeserializer::new(entries).deserialize_any(visitor)
            }
            _ => self.integer(visitor),
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "it was written from an `f32`")]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.tree.as_float() {
            Some(number) => visitor.visit_f32(number as f32),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.tree.as_text().map(str::parse) {
            Some(Ok(letter)) => visitor.visit_char(letter),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.tree {
            Tree::Null => visitor.visit_none(),
            Tree::Tag(SOME, tree) => visitor.visit_some(self.inner(tree)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let (variant, contents) = match self.tree.as_map().map(Vec::as_slice) {
            Some([(variant, contents)]) => (variant, contents),
            _ => (self.tree, &Tree::Null),
        };
        let entry = std::iter::once((self.inner(variant), self.inner(contents)));
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entry)))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }
}
