//! The language numbers places, and this remembers which tokens the numbers stand for.

use proc_macro2::{Span, TokenTree};

/// The first and the last token of each place.
#[derive(Default)]
pub(crate) struct Spans(Vec<(Span, Span)>);

impl Spans {
    pub(crate) fn add(&mut self, span: Span) -> fsm_template::Span {
        self.add_range(span, span)
    }

    pub(crate) fn add_tokens(&mut self, tokens: &[TokenTree]) -> fsm_template::Span {
        let span = |token: Option<&TokenTree>| token.map_or_else(Span::call_site, TokenTree::span);
        self.add_range(span(tokens.first()), span(tokens.last()))
    }

    fn add_range(&mut self, first: Span, last: Span) -> fsm_template::Span {
        self.0.push((first, last));
        fsm_template::Span::detached(self.0.len()..self.0.len())
    }

    /// A place for a text that was written as tokens, with a number for each of its bytes.
    pub(crate) fn add_text(&mut self, bytes: impl IntoIterator<Item = Span>) -> fsm_template::Span {
        let first = self.0.len() + 1;
        self.0.extend(bytes.into_iter().map(|span| (span, span)));
        fsm_template::Span::detached(first..self.0.len() + 1)
    }

    /// The tokens of a place, unless it lies in a string or a file.
    pub(crate) fn get(&self, span: &fsm_template::Span) -> Option<(Span, Span)> {
        let index = span.range().start.checked_sub(1).filter(|_| span.source().is_none())?;
        let last = index + span.range().len().saturating_sub(1);
        Some((self.0.get(index)?.0, self.0.get(last)?.1))
    }
}

/// A span that errors and editors show at `span`, while lints still see generated code.
pub(crate) fn generated_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}
