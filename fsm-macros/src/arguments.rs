//! A bound command's arguments, read at build time as the runtime's `Args` reads them at load.

use fsm_template::binding::{exactly, parse_word, words};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, Type};

/// The type of a function's arguments.
pub(crate) enum Arguments {
    /// `str`: all of the text, with no allocation.
    Str,
    /// `String`: all of the text.
    String,
    One(Word),
    Tuple(Vec<Word>),
    List(Word),
}

/// The type of one word.
pub(crate) struct Word {
    ty: TokenStream,
    /// Gives an expression for the word's value.
    read: fn(&str) -> Result<TokenStream, String>,
    allocates: bool,
}

impl Arguments {
    pub(crate) const EXPECTED: &str = "`fsm!` reads arguments at build time, so their type is \
        `str`, `String`, a number, `bool` or `char`, or a tuple or a `Vec` of those but `str`";

    pub(crate) fn of(ty: &Type) -> Option<Self> {
        match ty {
            Type::Paren(inner) => Self::of(&inner.elem),
            Type::Group(inner) => Self::of(&inner.elem),
            Type::Tuple(tuple) => {
                tuple.elems.iter().map(Word::of).collect::<Option<_>>().map(Self::Tuple)
            }
            Type::Path(path) => {
                let segment = path.path.segments.last()?;
                match (segment.ident.to_string().as_str(), &segment.arguments) {
                    ("str", _) => Some(Self::Str),
                    ("String", _) => Some(Self::String),
                    ("Vec", PathArguments::AngleBracketed(list)) => match list.args.first()? {
                        GenericArgument::Type(item) => Word::of(item).map(Self::List),
                        _ => None,
                    },
                    _ => Word::of(ty).map(Self::One),
                }
            }
            _ => None,
        }
    }

    /// An expression for a reference to the value of a text.
    pub(crate) fn read(&self, text: &str) -> Result<TokenStream, String> {
        Ok(match self {
            Self::Str => quote!(#text),
            Self::String => made_once(&quote!(::std::string::String), &string(text)),
            Self::One(word) => {
                let value = (word.read)(exactly(1, text)?[0])?;
                quote!(&#value)
            }
            Self::Tuple(members) => {
                let pairs = members.iter().zip(exactly(members.len(), text)?);
                let values =
                    pairs.map(|(it, word)| (it.read)(word)).collect::<Result<Vec<_>, _>>()?;
                let (types, value) = (members.iter().map(|it| &it.ty), quote!((#(#values,)*)));
                if members.iter().any(|member| member.allocates) {
                    made_once(&quote!((#(#types,)*)), &value)
                } else {
                    quote!(&#value)
                }
            }
            Self::List(Word { ty, read, .. }) => {
                let values = words(text)?.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
                made_once(&quote!(::std::vec::Vec<#ty>), &quote!(::std::vec![#(#values),*]))
            }
        })
    }
}

impl Word {
    fn of(ty: &Type) -> Option<Self> {
        macro_rules! primitive {
            ($ty:ident, $read:expr) => {
                Self { ty: quote!(::core::primitive::$ty), read: $read, allocates: false }
            };
        }
        macro_rules! by_name {
            ($name:expr; $($exact:ident)*; $($float:ident)*) => {
                match $name {
                    $(stringify!($exact) => primitive!($exact, |word| {
                        parse_word::<$exact>(word).map(ToTokens::into_token_stream)
                    }),)*
                    // A float may be infinite, which no literal is.
                    $(stringify!($float) => primitive!($float, |word| {
                        let bits = parse_word::<$float>(word)?.to_bits();
                        Ok(quote!(::core::primitive::$float::from_bits(#bits)))
                    }),)*
                    "String" => Self {
                        ty: quote!(::std::string::String),
                        read: |word| Ok(string(word)),
                        allocates: true,
                    },
                    _ => return None,
                }
            };
        }
        let name = ty.to_token_stream().to_string();
        Some(
            by_name!(&*name; bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize; f32 f64),
        )
    }
}

fn string(text: &str) -> TokenStream {
    quote!(::std::string::String::from(#text))
}

fn made_once(ty: &TokenStream, value: &TokenStream) -> TokenStream {
    quote!({
        static ARGUMENTS: ::std::sync::LazyLock<#ty> = ::std::sync::LazyLock::new(|| #value);
        &*ARGUMENTS
    })
}
