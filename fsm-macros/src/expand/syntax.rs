//! Small pieces of Rust that many parts of the expansion print.

use std::fmt::Debug;

use fsm_core::{Number, Progress};
use proc_macro2::{Delimiter, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote, quote_spanned};

use crate::spans::generated_at;

/// `Scope::Name`. An expansion has some for each transition, and this is several times quicker to print than a
/// stream of its own, which would have to go through the compiler.
#[derive(Clone)]
pub(super) struct Member(pub(super) Ident, pub(super) Ident);

impl ToTokens for Member {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self(scope, name) = self;
        tokens.append(scope.clone());
        tokens.append(Punct::new(':', Spacing::Joint));
        tokens.append(Punct::new(':', Spacing::Alone));
        tokens.append(name.clone());
    }
}

pub(super) fn number(value: impl Into<u64>) -> Literal {
    Literal::u64_unsuffixed(value.into())
}

/// A hash, in hexadecimal.
pub(super) fn hash(hash: u128) -> Literal {
    format!("{hash:#x}").parse().unwrap_or_else(|_| Literal::u128_unsuffixed(hash))
}

/// Users' text in a doc comment, as a code span that nothing in it can break out of.
pub(super) fn code_span(text: &str) -> String {
    let text: String = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    if fence.len() > 1 || text.is_empty() {
        format!("{fence} {text} {fence}")
    } else {
        format!("`{text}`")
    }
}

pub(super) fn literal(number: Number) -> TokenStream {
    match number {
        Number::Bool(value) => quote!(#value),
        Number::Int(value) => Literal::i64_suffixed(value).into_token_stream(),
        Number::Float(value) if value.is_finite() => {
            Literal::f64_suffixed(value).into_token_stream()
        }
        Number::Float(value) if value.is_nan() => quote!(::core::primitive::f64::NAN),
        Number::Float(value) if value > 0.0 => quote!(::core::primitive::f64::INFINITY),
        Number::Float(_) => quote!(::core::primitive::f64::NEG_INFINITY),
    }
}

/// The name of a variant that has no fields.
pub(super) fn variant_name(variant: impl Debug) -> Ident {
    Ident::new(&format!("{variant:?}"), Span::call_site())
}

pub(super) fn progress(said: Progress) -> TokenStream {
    let name = variant_name(said);
    quote!(__fsm::Progress::#name)
}

pub(super) fn call(function: &TokenStream, argument: &impl ToTokens) -> TokenStream {
    quote!(#function(#argument))
}

/// A `match` that does nothing for other values, and is nothing if it has no arms.
pub(super) fn dispatch(
    subject: &TokenStream,
    arms: impl Iterator<Item = (impl ToTokens, TokenStream)>,
) -> TokenStream {
    let (patterns, bodies): (Vec<_>, Vec<_>) = arms.unzip();
    if patterns.is_empty() {
        TokenStream::new()
    } else {
        quote!(match #subject { #(#patterns => { #bodies })* _ => {} })
    }
}

/// The user's attributes, with a doc comment if they have none.
pub(super) fn documented(
    attributes: Option<&TokenStream>,
    docs: impl FnOnce() -> String,
) -> TokenStream {
    let is_doc = |token: TokenTree| match token {
        TokenTree::Group(group) => group.stream().to_string().starts_with("doc"),
        _ => false,
    };
    let docs = (!attributes.into_iter().cloned().flatten().any(is_doc)).then(docs).into_iter();
    quote!(#(#[doc = #docs])* #attributes)
}

/// Every use has the type's place, so the compiler reports a missing `Default` only once.
pub(super) fn default_of(ty: &impl syn::spanned::Spanned) -> TokenStream {
    quote_spanned!(generated_at(ty.span())=> __fsm::DefaultValue::default_value())
}

/// A closure's body as the end of a function's. Its own braces would draw a warning there.
pub(crate) fn as_tail(body: TokenStream) -> TokenStream {
    match &body.clone().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Group(block)] if block.delimiter() == Delimiter::Brace => block.stream(),
        [TokenTree::Punct(minus), TokenTree::Punct(arrow), ..]
            if (minus.as_char(), arrow.as_char()) == ('-', '>') =>
        {
            quote!((|| #body)())
        }
        [first, ..] if would_begin_a_statement(first) => quote!((#body)),
        _ => body,
    }
}

/// At the start of a statement, `match … {} && b` would end after its braces.
fn would_begin_a_statement(token: &TokenTree) -> bool {
    match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        TokenTree::Ident(word) => {
            ["const", "if", "loop", "match", "unsafe"].iter().any(|keyword| word == keyword)
        }
        _ => false,
    }
}
