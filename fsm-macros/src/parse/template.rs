//! A template in a string, as SNBT.

use fsm_template::{Value, snbt};
use proc_macro2::{Span, TokenTree};

use super::Parsed;
use super::scan::unwrapped;

impl Parsed {
    pub(super) fn template_text(&mut self, token: &TokenTree) -> Option<Value> {
        let tokens = unwrapped(std::slice::from_ref(token));
        let Ok(literal) = syn::parse2::<syn::LitStr>(tokens.iter().cloned().collect()) else {
            return self.syntax(&tokens, "expected a template, in braces or in a raw string");
        };
        self.text = literal.span();
        let (name, padding) = origin(&literal.token().to_string(), literal.span());
        let parsed = snbt::parse_and_lint(name, padding + &literal.value(), &mut self.diagnostics);
        parsed.map_err(|problem| self.diagnostics.push(problem)).ok()
    }
}

/// The name for places in a string, and the white space that moves them to where they are in the
/// Rust file. Escapes would shift them, so that is only for a raw string.
fn origin(written: &str, span: Span) -> (String, String) {
    let opening =
        written.find('"').filter(|_| written.starts_with('r') && proc_macro::is_available());
    opening.map_or_else(
        || ("the template".to_owned(), String::new()),
        |quote| {
            let span = span.unwrap();
            (
                span.file(),
                "\n".repeat(span.line().saturating_sub(1)) + &" ".repeat(span.column() + quote),
            )
        },
    )
}
