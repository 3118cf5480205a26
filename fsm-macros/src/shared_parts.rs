//! `fsm_parts!`, whose parts any `fsm!` can import.

use fsm_template::check_library;
use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Visibility};

use crate::analyse::dialect;
use crate::carrier::{Carrier, Contents};
use crate::parse::parse_library;
use crate::report::Reporter;

pub(crate) fn define(input: &TokenStream) -> TokenStream {
    let (attributes, visibility, name, body) = match header.parse2(input.clone()) {
        Ok(header) => header,
        Err(error) => {
            let message = format!("[syntax] {error}; write `pub name {{ parts: {{ … }} }}`");
            return syn::Error::new(error.span(), message).into_compile_error();
        }
    };
    let (library, mut parsed) = parse_library(&body);
    // What it imports is only known to an `fsm!`, which checks the parts that it uses.
    if let Some(library) =
        library.filter(|it| it.get("import").is_none() && !parsed.diagnostics.has_errors())
    {
        parsed.diagnostics.extend(check_library(&library, &dialect(Vec::new())));
    }
    let reporter = Reporter { spans: &parsed.spans, text: name.span() };
    let problems = parsed.diagnostics.iter().map(|it| reporter.item(it));
    let body = Group::new(Delimiter::Brace, from_own_crate(body.stream()));
    let carrier = Carrier::new(Contents::Parts, input, body);
    let (id, definition) = (&carrier.id, carrier.definition(&visibility));
    quote! {
        #(#problems)*
        #definition
        #(#attributes)*
        #visibility use #id as #name;
    }
}

fn header(input: ParseStream<'_>) -> syn::Result<(Vec<Attribute>, Visibility, Ident, Group)> {
    let header = (input.call(Attribute::parse_outer)?, input.parse()?, input.parse()?);
    if !input.peek(syn::token::Brace) {
        return Err(input.error("expected `{`"));
    }
    Ok((header.0, header.1, header.2, input.parse()?))
}

/// Makes each `crate` mean this one, wherever the tokens end up.
fn from_own_crate(tokens: TokenStream) -> TokenStream {
    let mut changed = TokenStream::new();
    for mut token in tokens {
        match &mut token {
            TokenTree::Ident(word) if word == "crate" => {
                changed.extend([TokenTree::from(Punct::new('$', Spacing::Alone))]);
            }
            TokenTree::Group(group) => {
                let span = group.span();
                *group = Group::new(group.delimiter(), from_own_crate(group.stream()));
                group.set_span(span);
            }
            _ => {}
        }
        changed.extend([token]);
    }
    changed
}
