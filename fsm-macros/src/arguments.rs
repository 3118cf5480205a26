//! The type after a bound name, and Rust for the arguments that a text gives it.

use std::rc::Rc;
use std::sync::Arc;

use fsm_core::Argument;
use fsm_template::vocabulary::{Parameter, Parameters, Primitive, Words};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, PathArguments, Type};

/// The type of a function's arguments.
pub(crate) enum Arguments {
    /// `str`: all of the text, with no allocation.
    Str,
    /// `String`: all of the text.
    String,
    One(Member),
    Tuple(Vec<Member>),
    List(Member),
}

/// The type of one value among the arguments.
#[derive(Clone)]
pub(crate) enum Member {
    Primitive(Primitive),
    Own(Rc<OwnType>),
}

/// One of a vocabulary's `types`.
pub(crate) struct OwnType {
    pub(crate) name: Ident,
    pub(crate) source: Source,
}

/// Where the values of an [`OwnType`] come from.
pub(crate) enum Source {
    /// An expression for each word.
    Words(Arc<Words>, Vec<TokenStream>),
    /// A function of other arguments.
    Function(Vec<Member>, TokenStream),
}

impl Arguments {
    pub(crate) const EXPECTED: &str = "`fsm!` reads arguments at build time, so their type is \
        `str`, `String`, a number, `bool` or `char`, or a tuple or a `Vec` of those but `str`; \
        declare one of your own under `types` in `fsm_vocabulary!`";

    pub(crate) fn of(ty: &Type, own: &[Rc<OwnType>]) -> Option<Self> {
        let member = |ty| Member::of(ty, own);
        match ty {
            Type::Paren(inner) => Self::of(&inner.elem, own),
            Type::Group(inner) => Self::of(&inner.elem, own),
            Type::Tuple(tuple) => {
                tuple.elems.iter().map(member).collect::<Option<_>>().map(Self::Tuple)
            }
            Type::Path(path) => {
                let segment = path.path.segments.last()?;
                match (segment.ident.to_string().as_str(), &segment.arguments) {
                    ("str", _) => Some(Self::Str),
                    ("String", _) => Some(Self::String),
                    ("Vec", PathArguments::AngleBracketed(list)) => match list.args.first()? {
                        GenericArgument::Type(item) => member(item).map(Self::List),
                        _ => None,
                    },
                    _ => member(ty).map(Self::One),
                }
            }
            _ => None,
        }
    }

    pub(crate) fn parameters(&self) -> Parameters {
        match self {
            Self::Str | Self::String => Parameters::Text,
            Self::One(member) => Parameters::Once(member.parameters()),
            Self::Tuple(all) => Parameters::Once(all.iter().flat_map(Member::parameters).collect()),
            Self::List(member) => Parameters::Repeated(member.parameters()),
        }
    }

    /// The type that owns the value.
    pub(crate) fn owned_type(&self) -> TokenStream {
        match self {
            Self::Str | Self::String => quote!(::std::string::String),
            Self::One(member) => member.to_token_stream(),
            Self::Tuple(members) => quote!((#(#members,)*)),
            Self::List(member) => quote!(::std::vec::Vec<#member>),
        }
    }

    /// An expression for a reference to the value of a text. The members have to be primitives.
    pub(crate) fn read(&self, text: &str) -> Result<TokenStream, String> {
        let arguments = self.parameters().read(text)?;
        let has_text = arguments.iter().any(|it| matches!(it, Argument::Text(_)));
        let values = arguments.into_iter().map(|argument| match argument {
            Argument::Text(text) => quote!(::std::string::String::from(#text)),
            _ => literal(argument).1,
        });
        let (value, allocates) = match self {
            Self::Str => return Ok(quote!(#text)),
            Self::String | Self::One(_) => (quote!(#(#values)*), has_text),
            Self::Tuple(_) => (quote!((#(#values,)*)), has_text),
            Self::List(_) => (quote!(::std::vec![#(#values),*]), true),
        };
        Ok(if allocates { made_once(&self.owned_type(), &value) } else { quote!(&#value) })
    }
}

impl Member {
    pub(crate) fn of(ty: &Type, own: &[Rc<OwnType>]) -> Option<Self> {
        let name = ty.to_token_stream().to_string();
        let declared = || own.iter().find(|it| it.name == name).cloned().map(Self::Own);
        Primitive::named(&name).map(Self::Primitive).or_else(declared)
    }

    /// The words that it takes.
    fn parameters(&self) -> Vec<Parameter> {
        match self {
            &Self::Primitive(primitive) => vec![Parameter::Primitive(primitive)],
            Self::Own(own) => match &own.source {
                Source::Words(words, _) => vec![Parameter::Words(Arc::clone(words))],
                Source::Function(members, _) => members.iter().flat_map(Self::parameters).collect(),
            },
        }
    }
}

impl ToTokens for Member {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Primitive(it) if it.name() == "String" => quote!(::std::string::String),
            Self::Primitive(it) => {
                let name = format_ident!("{}", it.name());
                quote!(::core::primitive::#name)
            }
            Self::Own(own) => own.name.to_token_stream(),
        });
    }
}

/// A constant slice of arguments, for a vocabulary.
pub(crate) fn constants(arguments: Vec<Argument<'_>>) -> TokenStream {
    let (variants, values): (Vec<_>, Vec<_>) = arguments.into_iter().map(literal).unzip();
    let variants = variants.into_iter().map(|it| format_ident!("{it}"));
    quote!(const { &[#(__fsm::Argument::#variants(#values)),*] })
}

/// The name of an argument's variant, and an expression for what that holds.
fn literal(argument: Argument<'_>) -> (&'static str, TokenStream) {
    macro_rules! by_variant {
        ($($exact:ident)*; $($float:ident($type:ident))*) => {
            match argument {
                $(Argument::$exact(value) => (stringify!($exact), value.into_token_stream()),)*
                // A float may be infinite, which no literal is.
                $(Argument::$float(value) => {
                    let bits = value.to_bits();
                    (stringify!($float), quote!(::core::primitive::$type::from_bits(#bits)))
                })*
            }
        };
    }
    by_variant!(Text Word Bool Char U8 U16 U32 U64 U128 Usize I8 I16 I32 I64 I128 Isize; F32(f32) F64(f64))
}

fn made_once(ty: &TokenStream, value: &TokenStream) -> TokenStream {
    quote!({
        static ARGUMENTS: ::std::sync::LazyLock<#ty> = ::std::sync::LazyLock::new(|| #value);
        &*ARGUMENTS
    })
}
