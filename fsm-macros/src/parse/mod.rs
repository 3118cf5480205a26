//! From tokens to the value tree that every other reader gives, with the Rust parts kept aside.

mod attributes;
mod bindings;
mod declarations;
mod dependencies;
mod formula;
mod header;
#[cfg(feature = "include")]
mod include;
mod rust;
mod scan;
mod text;
mod types;
mod value;

use fsm_template::{Diagnostic, Diagnostics, Rule, Value};
use proc_macro2::{Span, TokenStream, TokenTree};

pub(crate) use self::bindings::{Binding, Bindings};
pub(crate) use self::declarations::{Declarations, TEMPLATE_KEYS, declares_names};
use self::dependencies::Dependencies;
pub(crate) use self::header::Header;
pub(crate) use self::rust::{Data, Expression, Fragments};
use crate::spans::Spans;

/// All that was written inside `fsm!`.
pub(crate) struct Input {
    pub(crate) header: Header,
    /// The template, as far as it could be parsed.
    pub(crate) template: Option<Value>,
    pub(crate) parts: Parts,
}

/// What is collected on the way through a template.
pub(crate) struct Parts {
    pub(crate) declarations: Declarations,
    pub(crate) fragments: Fragments,
    pub(crate) bindings: Bindings,
    pub(crate) dependencies: Dependencies,
    pub(crate) spans: Spans,
    /// The string that holds the template or its path, if one does.
    pub(crate) text: Span,
    pub(crate) diagnostics: Diagnostics,
    /// Whether the keys that are being read are names of the user's, such as those of `vars`.
    is_in_names: bool,
}

/// Only a broken header is an error here, since without one nothing can be declared.
pub(crate) fn parse(tokens: TokenStream) -> syn::Result<Input> {
    let (header, body) = header::parse(tokens)?;
    let (declarations, fragments, bindings, dependencies, spans, diagnostics) = Default::default();
    let mut parts = Parts {
        declarations,
        fragments,
        bindings,
        dependencies,
        spans,
        text: header.name.span(),
        diagnostics,
        is_in_names: false,
    };
    let template = parts.template(&body, header.name.span());
    Ok(Input { header, template, parts })
}

impl Parts {
    #[cfg(not(feature = "include"))]
    fn include(&mut self, path: &[TokenTree], _uses: Option<&[TokenTree]>) -> Option<Value> {
        self.syntax(path, "this needs the `include` feature of `fsm-runtime`")
    }

    fn syntax<T>(&mut self, tokens: &[TokenTree], message: impl Into<String>) -> Option<T> {
        let span = self.spans.add_tokens(tokens);
        self.diagnostics.push(Diagnostic::new(Rule::Syntax, &span, message));
        None
    }

    /// Parses tokens with syn. `key` takes the blame where they end too soon.
    fn rust<T>(
        &mut self,
        key: &TokenTree,
        tokens: &[TokenTree],
        parser: impl syn::parse::Parser<Output = T>,
    ) -> Option<T> {
        let error = match parser.parse2(tokens.iter().cloned().collect()) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        let span = self.spans.add(place_of(&error, key.span()));
        self.diagnostics.push(Diagnostic::new(Rule::Syntax, &span, error.to_string()));
        None
    }
}

/// Where syn found a mistake. It would blame the whole macro for tokens that end too soon.
fn place_of(error: &syn::Error, end: Span) -> Span {
    if error.to_string().contains("end of input") { end } else { error.span() }
}
