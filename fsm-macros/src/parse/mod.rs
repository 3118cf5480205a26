//! From tokens to the value tree that every other reader gives, with the Rust parsed kept aside.

mod attributes;
mod bindings;
mod cfg;
mod declarations;
mod dependencies;
mod entries;
mod formula;
mod header;
mod imports;
#[cfg(feature = "include")]
mod include;
mod keys;
mod mentions;
mod mistakes;
mod own_types;
mod rust;
mod scan;
mod template;
mod value;
mod vocabulary;

use fsm_template::vocabulary::Vocabulary;
use fsm_template::{Diagnostic, Diagnostics, Rule, Value};
use proc_macro2::{Group, Span, TokenStream, TokenTree};

pub(crate) use self::bindings::{Binding, Bindings};
pub(crate) use self::declarations::Declarations;
use self::dependencies::Dependencies;
pub(crate) use self::header::Header;
pub(crate) use self::keys::{KeysOf, STATE_KEYS, TEMPLATE_KEYS};
pub(crate) use self::mentions::Mention;
pub(crate) use self::rust::{Closure, Data, Expression, Fragments, Passing};
use crate::carrier::Carrier;
use crate::spans::Spans;

/// All that was written inside `fsm!`.
pub(crate) struct Input {
    pub(crate) header: Header,
    /// The template, as far as it could be parsed.
    pub(crate) template: Option<Value>,
    pub(crate) parsed: Parsed,
}

/// What is collected on the way through a template.
pub(crate) struct Parsed {
    pub(crate) declarations: Declarations,
    pub(crate) fragments: Fragments,
    pub(crate) bindings: Bindings,
    pub(crate) dependencies: Dependencies,
    pub(crate) spans: Spans,
    /// The string that holds the template or its path, if one does.
    pub(crate) text: Span,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) mentions: Vec<Mention>,
    /// Those that are being read.
    keys_of: KeysOf,
    /// The first condition of a `cfg` that is neither `true` nor `false`.
    undecided: Option<Group>,
}

/// Why there is nothing to declare.
#[derive(Debug)]
pub(crate) enum Unfinished {
    BrokenHeader(syn::Error),
    /// These tokens call `fsm!` again, with an import or a vocabulary, or with a `cfg` decided.
    CallsAgain(TokenStream),
}

pub(crate) fn parse(input: TokenStream) -> Result<Input, Unfinished> {
    let input: Vec<_> = input.into_iter().collect();
    let mut tokens = input.clone();
    let mut delivered = Carrier::take_delivered(&mut tokens).into_iter();
    let (header, body) = header::parse(tokens).map_err(Unfinished::BrokenHeader)?;
    let mut parsed = Parsed::new(header.name.span());
    let mut template = parsed.template(&body, header.name.span());
    let runtime = &header.attributes.runtime;
    if let Some(condition) = &parsed.undecided {
        let input = input.into_iter().collect();
        return Err(Unfinished::CallsAgain(cfg::both_ways(condition, runtime, &input)));
    }
    let ask = |path| Unfinished::CallsAgain(Carrier::call(&path, runtime, &input));
    parsed.use_vocabulary(&mut delivered, runtime).map_err(ask)?;
    if let Some(template) = &mut template {
        parsed.add_delivered(template, delivered).map_err(ask)?;
    }
    #[cfg(feature = "include")]
    let template = template.and_then(|it| parsed.with_imports(it));
    Ok(Input { header, template, parsed })
}

/// The compound inside `fsm_parts!`.
pub(crate) fn parse_library(body: &Group) -> (Option<Value>, Parsed) {
    let mut parsed = Parsed::new(body.span());
    let library = parsed.library(body.clone().into());
    parsed.refuse_undecided();
    (library, parsed)
}

/// All that was written inside `fsm_vocabulary!`.
pub(crate) fn parse_vocabulary(input: TokenStream) -> syn::Result<(Header, Vocabulary, Parsed)> {
    let (header, body) = header::parse(input.into_iter().collect())?;
    if let Some(parameter) = header.generics.params.first() {
        return Err(syn::Error::new_spanned(
            parameter,
            "write `'_` for a lifetime, and no other generics",
        ));
    }
    let mut parsed = Parsed::new(header.name.span());
    let vocabulary = parsed.declare_vocabulary(&body);
    parsed.refuse_undecided();
    Ok((header, vocabulary, parsed))
}

impl Parsed {
    fn new(text: Span) -> Self {
        let (declarations, fragments, bindings, dependencies, spans, diagnostics) =
            Default::default();
        Self {
            declarations,
            fragments,
            bindings,
            dependencies,
            spans,
            text,
            diagnostics,
            keys_of: KeysOf::Language,
            undecided: None,
            mentions: Vec::new(),
        }
    }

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
