//! What stands before the template: attributes, visibility, name, generics and context.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Generics, Ident, Meta, Path, Token, Visibility};

use crate::generics::ContextType;

pub(crate) struct Header {
    pub(crate) attributes: Attributes,
    pub(crate) visibility: Visibility,
    pub(crate) name: Ident,
    pub(crate) generics: Generics,
    pub(crate) context: ContextType,
}

/// The attributes, sorted by the generated items that they go on.
pub(crate) struct Attributes {
    /// The path to `fsm-runtime`.
    pub(crate) runtime: TokenStream,
    /// The path of a macro that maps the entities in a piece of `data`. `fsm-bevy` gives it.
    pub(crate) map_entities: Option<Path>,
    /// `cfg` and lint levels.
    pub(crate) everything: Vec<Meta>,
    pub(crate) machine: Vec<Meta>,
    pub(crate) state: Vec<Meta>,
    pub(crate) signal: Vec<Meta>,
}

/// The header, and the token that holds the template.
pub(super) fn parse(mut tokens: Vec<TokenTree>) -> syn::Result<(Header, TokenTree)> {
    tokens.pop_if(|last| super::scan::is_punct(last, ';') || super::scan::is_punct(last, ','));
    let last = tokens.last().map_or_else(proc_macro2::Span::call_site, TokenTree::span);
    let body = tokens.pop_if(|last| match last {
        TokenTree::Group(group) => matches!(group.delimiter(), Delimiter::Brace | Delimiter::None),
        _ => matches!(last, TokenTree::Literal(_)),
    });
    let body = body.ok_or_else(|| syn::Error::new(last, "expected a template after this"))?;
    let end = tokens.last().unwrap_or(&body).span();
    let header = header.parse2(tokens.into_iter().collect());
    Ok((header.map_err(|error| syn::Error::new(super::place_of(&error, end), &error))?, body))
}

fn header(input: ParseStream<'_>) -> syn::Result<Header> {
    let attributes = Attributes::sort(input.call(Attribute::parse_outer)?)?;
    let (visibility, name, mut generics) =
        (input.parse()?, input.parse()?, input.parse::<Generics>()?);
    input.parse::<Token![for]>()?;
    let context = ContextType::new(&input.parse()?);
    generics.where_clause = input.parse()?;
    Ok(Header { attributes, visibility, name, generics, context })
}

impl Attributes {
    fn sort(attributes: Vec<Attribute>) -> syn::Result<Self> {
        let (everything, machine, state, signal) = Default::default();
        let mut sorted = Self {
            runtime: quote!(::fsm_runtime),
            map_entities: None,
            everything,
            machine,
            state,
            signal,
        };
        for attribute in attributes {
            match attribute.path().get_ident().map(Ident::to_string).as_deref() {
                Some("fsm") => sorted.configure(&attribute)?,
                Some("cfg" | "allow" | "warn" | "deny" | "forbid") => {
                    sorted.everything.push(attribute.meta);
                }
                Some("doc" | "must_use" | "deprecated" | "expect") => {
                    sorted.machine.push(attribute.meta);
                }
                _ => {
                    sorted.state.push(attribute.meta.clone());
                    sorted.signal.push(attribute.meta);
                }
            }
        }
        Ok(sorted)
    }

    fn configure(&mut self, attribute: &Attribute) -> syn::Result<()> {
        attribute.parse_nested_meta(|option| {
            let list = match option.path.get_ident().map(Ident::to_string).as_deref() {
                Some("crate") => {
                    let path: Path = option.value()?.call(Path::parse_mod_style)?;
                    self.runtime = quote!(#path);
                    return Ok(());
                }
                Some("map_entities") => {
                    self.map_entities = Some(option.value()?.call(Path::parse_mod_style)?);
                    return Ok(());
                }
                Some("machine") => &mut self.machine,
                Some("state") => &mut self.state,
                Some("signal") => &mut self.signal,
                _ => {
                    return Err(option
                        .error("expected `crate = …`, `machine(…)`, `state(…)` or `signal(…)`"));
                }
            };
            let inner;
            syn::parenthesized!(inner in option.input);
            list.extend(Punctuated::<Meta, Token![,]>::parse_terminated(&inner)?);
            Ok(())
        })
    }
}
