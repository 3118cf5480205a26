//! Diagnostics as compiler errors and warnings.

use std::fmt::Write;

use fsm_template::{Diagnostic, Location, Rule, Severity};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::spans::Spans;

/// Where diagnostics are shown.
pub(crate) struct Reporter<'a> {
    pub(crate) spans: &'a Spans,
    /// The string that holds the template, for places inside it.
    pub(crate) text: Span,
}

pub(crate) fn header_error(error: &syn::Error) -> TokenStream {
    let message = format!("[syntax] {error}; a machine is written `pub Name for Context {{ … }}`");
    let error = compile_error(&message, (error.span(), error.span()));
    quote!(#error;)
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error || diagnostic.rule == Rule::UnknownKey
}

impl Reporter<'_> {
    /// An item that makes the compiler show a diagnostic.
    pub(crate) fn item(&self, diagnostic: &Diagnostic) -> TokenStream {
        if is_error(diagnostic) {
            let error = compile_error(&message(diagnostic), self.place(diagnostic));
            return quote!(#error;);
        }
        // Using something deprecated is the only way for a macro to warn on stable Rust. The compiler names that thing
        // before the note, and only a macro without its path.
        let (note, at) = (message(diagnostic), self.place(diagnostic).0);
        let name = Ident::new("fsm_warning", at);
        let call = quote_spanned!(at=> #name!(););
        quote! {
            const _: () = {
                #[deprecated(note = #note)]
                macro_rules! #name { () => {}; }
                #call
            };
        }
    }

    fn place(&self, diagnostic: &Diagnostic) -> (Span, Span) {
        self.spans.get(&diagnostic.span).unwrap_or((self.text, self.text))
    }
}

/// The compiler underlines from the call's first token to its last.
fn compile_error(message: &str, (first, last): (Span, Span)) -> TokenStream {
    let mut call = quote_spanned!(first=> ::core::compile_error!);
    call.extend(quote_spanned!(last=> (#message)));
    call
}

fn message(diagnostic: &Diagnostic) -> String {
    let mut message = format!("[{}] {}{}", diagnostic.rule, diagnostic.message, diagnostic.uses());
    if let Some(help) = &diagnostic.help {
        let _ = write!(message, "; {help}");
    }
    if let Some(location) = diagnostic.location() {
        let _ = write!(
            message,
            "\n --> {location}{}",
            excerpt(diagnostic, &location).unwrap_or_default()
        );
    }
    message
}

/// The compiler cannot point into a string or another file, so the message quotes the line.
fn excerpt(diagnostic: &Diagnostic, location: &Location) -> Option<String> {
    const REACH: usize = 50;
    let Location::Text { line, column, .. } = location else { return None };
    let text = diagnostic.span.source()?.contents()?;
    let skipped = if *column > REACH * 3 / 2 { column - 1 - REACH } else { 0 };
    let shown = text.lines().nth(line - 1)?.chars().skip(skipped).take(2 * REACH);
    let shown: String = shown.map(|c| if c.is_control() { ' ' } else { c }).collect();
    let indent = column - 1 - skipped;
    let width = text.get(diagnostic.span.range())?.chars().count();
    let width = width.min(shown.chars().count().saturating_sub(indent)).max(1);
    Some(format!("\n  | {shown}\n  | {}{}", " ".repeat(indent), "^".repeat(width)))
}
