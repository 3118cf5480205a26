//! Generic parameters and lifetimes, worked out from tokens.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{
    GenericArgument, GenericParam, Generics, Ident, Lifetime, PathArguments, Token, Type,
    TypeParamBound, WherePredicate,
};

fn name_of(param: &GenericParam) -> &Ident {
    match param {
        GenericParam::Lifetime(param) => &param.lifetime.ident,
        GenericParam::Type(param) => &param.ident,
        GenericParam::Const(param) => &param.ident,
    }
}

fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

fn mentions_any(item: &impl ToTokens, names: &[&Ident]) -> bool {
    names.iter().any(|name| mentions(item.to_token_stream(), name))
}

fn keep<T: ToTokens, C: FromIterator<T>>(
    items: impl IntoIterator<Item = T>,
    dropped: &[&Ident],
) -> C {
    items.into_iter().filter(|item| !mentions_any(item, dropped)).collect()
}

/// The parameters that `types` mention, with the bounds that concern only those.
pub(crate) fn used_by(generics: &Generics, types: &TokenStream) -> Generics {
    let names = generics.params.iter().map(name_of);
    let dropped: Vec<_> = names.filter(|name| !mentions(types.clone(), name)).collect();
    let mut used = generics.clone();
    used.params = generics
        .params
        .iter()
        .filter(|param| !dropped.contains(&name_of(param)))
        .cloned()
        .collect();
    for param in &mut used.params {
        match param {
            GenericParam::Lifetime(param) => param.bounds = keep(param.bounds.clone(), &dropped),
            GenericParam::Type(param) => param.bounds = loosened(param.bounds.clone(), &dropped),
            GenericParam::Const(_) => {}
        }
    }
    if let Some(clause) = &mut used.where_clause {
        for predicate in &mut clause.predicates {
            if let WherePredicate::Type(predicate) = predicate {
                predicate.bounds = loosened(predicate.bounds.clone(), &dropped);
            }
        }
        clause.predicates = keep(clause.predicates.clone(), &dropped);
    }
    used
}

type Bounds = Punctuated<TypeParamBound, Token![+]>;

/// The bounds without `dropped`. `Iterator<Item = T>` stays as `Iterator`, which `I::Item` needs.
fn loosened(mut bounds: Bounds, dropped: &[&Ident]) -> Bounds {
    let is_kept = |argument: &GenericArgument| {
        !matches!(argument, GenericArgument::AssocType(_) | GenericArgument::Constraint(_))
            || !mentions_any(argument, dropped)
    };
    for bound in &mut bounds {
        if let TypeParamBound::Trait(bound) = bound
            && let Some(last) = bound.path.segments.last_mut()
            && let PathArguments::AngleBracketed(list) = &mut last.arguments
        {
            list.args = list.args.clone().into_iter().filter(is_kept).collect();
        }
    }
    keep(bounds, dropped)
}

/// The generics with more lifetimes in front.
pub(crate) fn with_lifetimes<'a>(
    generics: &Generics,
    lifetimes: impl IntoIterator<Item = &'a Lifetime>,
) -> Generics {
    let added = lifetimes
        .into_iter()
        .map(|lifetime| GenericParam::Lifetime(syn::LifetimeParam::new(lifetime.clone())));
    Generics { params: added.chain(generics.params.iter().cloned()).collect(), ..generics.clone() }
}

/// A type that uses every parameter, and adds nothing to a struct's size or auto traits.
pub(crate) fn marker(generics: &Generics) -> TokenStream {
    let lifetimes = generics.lifetimes().map(|param| &param.lifetime);
    let types = generics.type_params().map(|param| &param.ident);
    quote!(::core::marker::PhantomData<fn() -> (#(&#lifetimes (),)* #(*const #types,)*)>)
}

/// The type that follows `for`, which may be borrowed anew for each call.
pub(crate) struct ContextType {
    /// As written, for the parameters of methods.
    pub(crate) elided: TokenStream,
    /// With a name for each lifetime that was left out.
    pub(crate) named: TokenStream,
    pub(crate) lifetimes: Vec<Lifetime>,
    /// Whether its spelling does not rule out that it is `Sized`.
    pub(crate) may_be_sized: bool,
}

impl ContextType {
    pub(crate) fn new(written: &Type) -> Self {
        let is_lifetime = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Lifetime(_));
        let elided = match written {
            Type::Group(inner) => return Self::new(&inner.elem),
            Type::Paren(inner) => return Self::new(&inner.elem),
            Type::TraitObject(object) if object.bounds.iter().any(is_lifetime) => quote!((#object)),
            Type::TraitObject(object) => quote!((#object + '_)),
            _ => written.to_token_stream(),
        };
        let mut lifetimes = Vec::new();
        let named = name_lifetimes(elided.clone(), &mut || {
            lifetimes
                .push(Lifetime::new(&format!("'__context{}", lifetimes.len()), Span::call_site()));
            lifetimes[lifetimes.len() - 1].clone()
        });
        let may_be_sized = !matches!(written, Type::TraitObject(_) | Type::Slice(_))
            && elided.to_string() != "str";
        Self { elided, named, lifetimes, may_be_sized }
    }
}

/// The lifetime of a payload that is borrowed for one call.
pub(crate) fn payload_lifetime() -> Lifetime {
    Lifetime::new("'__payload", Span::call_site())
}

/// The tokens with that for each lifetime that was left out.
pub(crate) fn with_payload_lifetime(tokens: &[TokenTree]) -> Vec<TokenTree> {
    name_lifetimes(tokens.iter().cloned().collect(), &mut payload_lifetime).into_iter().collect()
}

pub(crate) fn has_payload_lifetime(tokens: &TokenStream) -> bool {
    mentions(tokens.clone(), &payload_lifetime().ident)
}

/// The tokens with `'static` or `'_` in its place.
pub(crate) fn replace_payload_lifetime(tokens: TokenStream, name: &str) -> TokenStream {
    let mut follows_quote = false;
    let replace = |token: TokenTree| {
        let is_lifetime = std::mem::replace(&mut follows_quote, token.to_string() == "'");
        match token {
            TokenTree::Ident(word) if is_lifetime && word == payload_lifetime().ident => {
                Ident::new(name, word.span()).into()
            }
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), replace_payload_lifetime(group.stream(), name)).into()
            }
            token => token,
        }
    };
    tokens.into_iter().map(replace).collect()
}

/// Whether a type is written with a lifetime, or is a reference.
pub(crate) fn has_lifetime(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Punct(punct) => matches!(punct.as_char(), '\'' | '&'),
        TokenTree::Group(group) => has_lifetime(group.stream()),
        _ => false,
    })
}

fn name_lifetimes(tokens: TokenStream, new: &mut dyn FnMut() -> Lifetime) -> TokenStream {
    let is = |token: Option<&TokenTree>, text: &str| {
        token.is_some_and(|token| token.to_string() == text)
    };
    let (mut tokens, mut named) = (tokens.into_iter().peekable(), TokenStream::new());
    while let Some(token) = tokens.next() {
        let needs_name = match &token {
            TokenTree::Punct(punct) if punct.as_char() == '\'' && is(tokens.peek(), "_") => {
                tokens.next().is_some()
            }
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), name_lifetimes(group.stream(), new));
                inner.set_span(group.span());
                named.extend([inner]);
                false
            }
            _ => {
                let is_reference = is(Some(&token), "&") && !is(tokens.peek(), "'");
                let is_callable =
                    ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|name| is(Some(&token), name));
                named.extend([token]);
                // What is left out of a function's parameters belongs to that function.
                named.extend(tokens.next_if(|next| {
                    is_callable && matches!(next, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
                }));
                is_reference
            }
        };
        if needs_name {
            new().to_tokens(&mut named);
        }
    }
    named
}
