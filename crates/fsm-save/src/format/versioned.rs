//! Structs of the save format, which read every version of it.
//!
//! A format with keys needs no help with that, since later fields may be left out. One without, such as
//! postcard, has to be told which fields are there, so the version is handed down as they are read.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::datum::Datum;

/// A field of a record.
pub(crate) trait Field: Sized + for<'de> Deserialize<'de> {
    /// Reads it from a save of this version.
    fn read<'de, D: Deserializer<'de>>(input: D, _version: u32) -> Result<Self, D::Error> {
        Self::deserialize(input)
    }

    /// The version that it declares for its record.
    fn version(&self) -> Option<u32> {
        None
    }

    /// Makes what was read from version 1 mean the same in this one. Doing so twice does no harm.
    fn upgrade(&mut self) {}
}

impl Field for bool {}
impl Field for u32 {}
impl Field for u64 {}
impl Field for i64 {}
impl Field for String {}
impl Field for std::num::NonZeroU32 {}
impl Field for (String, u64) {}

/// Version 1 told every value that its format is not for people.
impl Field for Datum {
    fn upgrade(&mut self) {
        self.mark_binary();
    }
}

impl<T: Field> Field for Box<T> {
    fn read<'de, D: Deserializer<'de>>(input: D, version: u32) -> Result<Self, D::Error> {
        T::read(input, version).map(Self::new)
    }

    fn upgrade(&mut self) {
        T::upgrade(self);
    }
}

impl<T: Field> Field for Option<T> {
    fn read<'de, D: Deserializer<'de>>(input: D, version: u32) -> Result<Self, D::Error> {
        input.deserialize_option(Reader::<Self>::new(version))
    }

    fn upgrade(&mut self) {
        self.iter_mut().for_each(T::upgrade);
    }
}

impl<T: Field> Field for Vec<T> {
    fn read<'de, D: Deserializer<'de>>(input: D, version: u32) -> Result<Self, D::Error> {
        input.deserialize_seq(Reader::<Self>::new(version))
    }

    fn upgrade(&mut self) {
        self.iter_mut().for_each(T::upgrade);
    }
}

/// Reads a `T` from a save of one version.
pub(crate) struct Reader<T> {
    pub(crate) version: u32,
    field: PhantomData<T>,
}

impl<T> Reader<T> {
    pub(crate) fn new(version: u32) -> Self {
        Self { version, field: PhantomData }
    }
}

impl<'de, T: Field> DeserializeSeed<'de> for Reader<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        T::read(input, self.version)
    }
}

impl<'de, T: Field> Visitor<'de> for Reader<Vec<T>> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(Reader::new(self.version)).transpose())
            .collect()
    }
}

impl<'de, T: Field> Visitor<'de> for Reader<Option<T>> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("option")
    }

    fn visit_none<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Option<T>, D::Error> {
        T::read(input, self.version).map(Some)
    }
}

/// Declares such structs. A readable format leaves out the fields after the `;` while they are empty. A
/// binary one may have no way to, and so gets them all. `@ 2` marks a field that came with version 2.
macro_rules! records {
    ($(
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$about:meta])* $field:ident: $type:ty),*;
            $($(#[$about_optional:meta])* $optional:ident $(@ $since:literal)?: $optional_type:ty),* $(,)?
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        $visibility struct $name {
            $($(#[$about])* #[doc(hidden)] pub $field: $type,)*
            $($(#[$about_optional])* #[doc(hidden)] pub $optional: $optional_type,)*
        }

        const _: () = {
            use serde::de::{self, Deserialize, Deserializer};
            use serde::ser::{Serialize, SerializeStruct as _, Serializer};

            use $crate::format::versioned::{Field, Reader};

            #[derive(serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Keyed {
                $($field: $type,)*
                $(#[serde(default)] $optional: $optional_type,)*
            }

            impl Serialize for $name {
                fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                    let _is_terse = out.is_human_readable();
                    $(let $field = true;)*
                    $(let $optional = !_is_terse || self.$optional != <$optional_type>::default();)*
                    let count = [$($field,)* $($optional,)*].into_iter().map(usize::from).sum();
                    let mut fields = out.serialize_struct(stringify!($name), count)?;
                    $(fields.serialize_field(stringify!($field), &self.$field)?;)*
                    $(if $optional {
                        fields.serialize_field(stringify!($optional), &self.$optional)?;
                    })*
                    fields.end()
                }
            }

            impl<'de> Deserialize<'de> for $name {
                fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    Self::read(input, $crate::VERSION)
                }
            }

            impl Field for $name {
                fn read<'de, D: Deserializer<'de>>(input: D, version: u32) -> Result<Self, D::Error> {
                    const KEYS: &[&str] = &[$(stringify!($field),)* $(stringify!($optional),)*];
                    let mut record = input.deserialize_struct(stringify!($name), KEYS, Reader::<Self>::new(version))?;
                    if None$(.or(record.$field.version()))* == Some(1) {
                        record.upgrade();
                    }
                    Ok(record)
                }

                fn upgrade(&mut self) {
                    $(self.$field.upgrade();)*
                    $(self.$optional.upgrade();)*
                }
            }

            impl<'de> de::Visitor<'de> for Reader<$name> {
                type Value = $name;

                fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.write_str(concat!("struct ", stringify!($name)))
                }

                fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<$name, A::Error> {
                    let Keyed { $($field,)* $($optional,)* } =
                        Keyed::deserialize(de::value::MapAccessDeserializer::new(fields))?;
                    Ok($name { $($field,)* $($optional,)* })
                }

                fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<$name, A::Error> {
                    let _version = self.version;
                    $(
                        let $field: $type = fields
                            .next_element_seed(Reader::new(_version))?
                            .ok_or_else(|| de::Error::missing_field(stringify!($field)))?;
                        let _version = $field.version().unwrap_or(_version);
                    )*
                    $(
                        let is_there = true $(&& _version >= $since)?;
                        let $optional = if is_there { fields.next_element_seed(Reader::new(_version))? } else { None };
                    )*
                    Ok($name { $($field,)* $($optional: $optional.unwrap_or_default(),)* })
                }
            }
        };
    )*};
}

pub(crate) use records;
