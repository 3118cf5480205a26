//! `#[cfg]` inside a template.
//!
//! A macro cannot evaluate one, and has to know what is left in order to check it. So it expands to two calls of itself, in
//! which that condition is `true` and `false`, and the compiler keeps one.

use fsm_template::{Diagnostic, Rule};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

use super::Parsed;
use super::scan::is_word;

/// The condition of `[cfg(…)]`.
fn condition(attribute: &TokenTree) -> Option<Group> {
    let TokenTree::Group(inside) = attribute else { return None };
    match &inside.stream().into_iter().collect::<Vec<_>>()[..] {
        [name, TokenTree::Group(condition)] if is_word(name, "cfg") => Some(condition.clone()),
        _ => None,
    }
}

pub(super) fn is_cfg(attribute: &[TokenTree]) -> bool {
    attribute.last().and_then(condition).is_some()
}

impl Parsed {
    /// Whether what has these attributes stays.
    pub(super) fn is_configured(&mut self, attributes: &[TokenTree]) -> bool {
        let conditions: Vec<_> = attributes.iter().filter_map(condition).collect();
        let is = |condition: &Group, word: &str| condition.stream().to_string() == word;
        self.undecided = self
            .undecided
            .take()
            .or_else(|| conditions.iter().find(|it| !is(it, "true") && !is(it, "false")).cloned());
        !conditions.iter().any(|it| is(it, "false"))
    }

    /// For tokens that are read in another crate, which has features of its own.
    pub(super) fn refuse_undecided(&mut self) {
        let Some(condition) = self.undecided.take() else { return };
        let span = self.spans.add(condition.span());
        let problem = Diagnostic::new(
            Rule::InvalidField,
            &span,
            "`cfg` cannot stand in what other crates may use",
        );
        self.diagnostics.push(problem.with_help("put it on the whole macro call"));
    }
}

/// The two calls, for an `fsm!` that was given `input`.
pub(super) fn both_ways(
    condition: &Group,
    runtime: &TokenStream,
    input: &TokenStream,
) -> TokenStream {
    let text = condition.to_string();
    let [with, without] =
        [true, false].map(|holds| decided(input.clone(), &text, holds).unwrap_or_default());
    quote! {
        #[cfg #condition] #runtime::fsm! { #with }
        #[cfg(not #condition)] #runtime::fsm! { #without }
    }
}

/// Nothing, if the tokens do not have that condition. A group that is built anew no longer knows where its braces are.
fn decided(tokens: TokenStream, text: &str, holds: bool) -> Option<TokenStream> {
    let mut has_changed = false;
    let decide = |token: TokenTree| {
        let TokenTree::Group(group) = &token else { return token };
        let inside = match condition(&token) {
            Some(it) if it.to_string() == text => Some(quote!(cfg(#holds))),
            _ => decided(group.stream(), text, holds),
        };
        let Some(inside) = inside else { return token };
        has_changed = true;
        let mut changed = Group::new(group.delimiter(), inside);
        changed.set_span(group.span());
        changed.into()
    };
    let tokens = tokens.into_iter().map(decide).collect();
    has_changed.then_some(tokens)
}
