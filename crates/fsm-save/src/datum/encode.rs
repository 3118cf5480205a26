//! Turning a value of the user's into a tree that has all that its `Deserialize` may ask for.
//!
//! The tree is what JSON would have, except where that loses something: keys can be any value, and a
//! `Some` of nothing has a tag.

use ciborium::Value as Tree;
use serde::de::value::Error;
use serde::ser::{self, Error as _, Serialize};

/// The tag of a `Some` whose contents would otherwise read as `None`.
pub(super) const SOME: u64 = 0x6673_6d00;
/// The tag of a whole value that was told that its format is not for people.
pub(super) const BINARY: u64 = 0x6673_6d01;

/// The deepest nesting that is written, and that CBOR's decoder takes.
const MAX_NESTING: usize = 256;

pub(super) fn too_deep() -> Error {
    Error::custom(format_args!("it is nested more than {MAX_NESTING} deep"))
}

#[derive(Clone, Copy)]
pub(super) struct Encoder {
    /// Otherwise it acts as postcard does, with places for the names of fields and variants.
    is_readable: bool,
    depth: usize,
}

impl Encoder {
    pub(super) const READABLE: Self = Self { is_readable: true, depth: 0 };
    pub(super) const BINARY: Self = Self { is_readable: false, depth: 0 };

    fn inner<T: Serialize + ?Sized>(self, value: &T) -> Result<Tree, Error> {
        if self.depth + 1 >= MAX_NESTING {
            return Err(too_deep());
        }
        value.serialize(Self { depth: self.depth + 1, ..self })
    }

    fn variant(self, index: u32, name: &str) -> Tree {
        if self.is_readable { name.into() } else { index.into() }
    }

    fn begin(self, variant: Option<Tree>) -> Parts {
        let encoder = Self { depth: self.depth + usize::from(variant.is_some()), ..self };
        Parts { encoder, variant, keys: Vec::new(), values: Vec::new() }
    }
}

/// Whether a collection, or an iterator over one, has its items in the order of their hashes. Serde
/// hands over a set as it does a list, so only its type can tell.
fn has_hash_order<C>() -> bool {
    let mut types = std::any::type_name::<C>().split('<');
    let outermost = types.find(|path| !path.contains("::iter::")).unwrap_or_default();
    ["::hash::", "hashbrown::"].iter().any(|module| outermost.contains(module))
}

pub(crate) fn to_cbor(tree: &Tree) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(tree, &mut bytes).expect("a tree is CBOR, and a `Vec` takes any bytes");
    bytes
}

macro_rules! leaves {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Tree, Error> {
            Ok(value.into())
        }
    )*};
}

impl ser::Serializer for Encoder {
    type Ok = Tree;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    leaves!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128);
    leaves!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128);
    leaves!(serialize_bool: bool, serialize_f32: f32, serialize_f64: f64);
    leaves!(serialize_char: char, serialize_str: &str, serialize_bytes: &[u8]);

    fn is_human_readable(&self) -> bool {
        self.is_readable
    }

    fn serialize_none(self) -> Result<Tree, Error> {
        Ok(Tree::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Tree, Error> {
        Ok(match value.serialize(self)? {
            empty @ (Tree::Null | Tree::Tag(SOME, _)) => Tree::Tag(SOME, Box::new(empty)),
            tree => tree,
        })
    }

    fn serialize_unit(self) -> Result<Tree, Error> {
        Ok(Tree::Null)
    }

    fn serialize_unit_struct(self, _: &str) -> Result<Tree, Error> {
        Ok(Tree::Null)
    }

    fn serialize_unit_variant(self, _: &str, index: u32, name: &str) -> Result<Tree, Error> {
        Ok(self.variant(index, name))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<Tree, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        name: &str,
        value: &T,
    ) -> Result<Tree, Error> {
        Ok(Tree::Map(vec![(self.variant(index, name), self.inner(value)?)]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts, Error> {
        Ok(self.begin(None))
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts, Error> {
        Ok(self.begin(None))
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        Ok(self.begin(None))
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        index: u32,
        name: &str,
        _: usize,
    ) -> Result<Parts, Error> {
        Ok(self.begin(Some(self.variant(index, name))))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts, Error> {
        Ok(self.begin(None))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Parts, Error> {
        Ok(self.begin(None))
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        name: &str,
        _: usize,
    ) -> Result<Parts, Error> {
        Ok(self.begin(Some(self.variant(index, name))))
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Tree, Error> {
        let mut items =
            items.into_iter().map(|it| self.inner(&it)).collect::<Result<Vec<_>, _>>()?;
        if has_hash_order::<I>() {
            items.sort_by_cached_key(to_cbor);
        }
        Ok(Tree::Array(items))
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<Tree, Error> {
        let entries =
            entries.into_iter().map(|(key, value)| Ok((self.inner(&key)?, self.inner(&value)?)));
        let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
        if has_hash_order::<I>() {
            entries.sort_by_cached_key(|(key, _)| to_cbor(key));
        }
        Ok(Tree::Map(entries))
    }
}

/// A list, a map or a struct that is being written.
pub(super) struct Parts {
    encoder: Encoder,
    variant: Option<Tree>,
    keys: Vec<Tree>,
    values: Vec<Tree>,
}

impl Parts {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.encoder.inner(value).map(|tree| self.values.push(tree))
    }

    fn finish(self, has_keys: bool) -> Tree {
        let tree = if has_keys {
            Tree::Map(self.keys.into_iter().zip(self.values).collect())
        } else {
            Tree::Array(self.values)
        };
        match self.variant {
            Some(variant) => Tree::Map(vec![(variant, tree)]),
            None => tree,
        }
    }
}

macro_rules! lists {
    ($($name:ident::$method:ident),*) => {$(
        impl ser::$name for Parts {
            type Ok = Tree;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
                self.push(value)
            }

            fn end(self) -> Result<Tree, Error> {
                Ok(self.finish(false))
            }
        }
    )*};
}

lists!(
    SerializeSeq::serialize_element,
    SerializeTuple::serialize_element,
    SerializeTupleStruct::serialize_field,
    SerializeTupleVariant::serialize_field
);

macro_rules! structs {
    ($($name:ident),*) => {$(
        impl ser::$name for Parts {
            type Ok = Tree;
            type Error = Error;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<(), Error> {
                self.keys.push(key.into());
                self.push(value)
            }

            fn end(self) -> Result<Tree, Error> {
                let has_keys = self.encoder.is_readable;
                Ok(self.finish(has_keys))
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Parts {
    type Ok = Tree;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.encoder.inner(key).map(|tree| self.keys.push(tree))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.push(value)
    }

    fn end(self) -> Result<Tree, Error> {
        Ok(self.finish(true))
    }
}
