//! The keys whose values are Rust types: `signals`, `data`, `entity` and `error`.

use fsm_template::ast::Name;
use fsm_template::{Code, Diagnostic, Rule, Value};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::{Fields, Type};

use super::attributes::{attributes_len, without_cfg};
use super::entries::Entry;
use super::keys::takes_type;
use super::scan::{is_closure, is_group, text_of, tokens_in, unwrapped, written_type_len};
use super::{Data, Parsed};
use crate::generics::with_payload_lifetime;

/// Whether it is the compound that the language has, and not the list of Rust's variants.
fn is_compound(value: &[TokenTree]) -> bool {
    matches!(&unwrapped(value)[..], [only] if is_group(only, Delimiter::Brace))
}

#[derive(Default)]
pub(crate) struct Declarations {
    pub(crate) signals: Vec<SignalDeclaration>,
    /// The user's enum, if `signals` names one.
    pub(crate) signal_enum: Option<syn::TypePath>,
    pub(crate) data: Option<Data>,
    pub(crate) entity: Option<Type>,
    pub(crate) error: Option<Type>,
}

pub(crate) struct SignalDeclaration {
    pub(crate) attributes: TokenStream,
    pub(crate) name: Name,
    pub(crate) fields: Fields,
}

impl Parsed {
    pub(super) fn take_declarations(&mut self, entries: &mut Vec<Entry<'_>>) {
        let mut seen = Vec::new();
        for Entry { key, key_token, value } in entries.extract_if(.., |entry| {
            takes_type(&entry.key) || entry.key == "signals" && !is_compound(entry.value)
        }) {
            match key.as_str() {
                _ if seen.contains(&key) => {
                    _ = self.syntax::<()>(
                        std::slice::from_ref(key_token),
                        format!("`{key}` is declared twice"),
                    );
                }
                "signals" => self.signals(key_token, value),
                "data" => self.declarations.data = self.data(key_token, value),
                "entity" => self.declarations.entity = self.rust(key_token, value, Type::parse),
                _ => self.declarations.error = self.rust(key_token, value, Type::parse),
            }
            seen.push(key);
        }
    }

    pub(super) fn state_data(&mut self, key: &TokenTree, tokens: &[TokenTree]) -> Option<Value> {
        let data = self.data(key, tokens)?;
        let code = Code { id: self.fragments.data.len(), word: None, is_function: false };
        let value = Value { data: fsm_template::Data::Code(code), span: data.span.clone() };
        self.fragments.data.push(data);
        Some(value)
    }

    fn data(&mut self, key: &TokenTree, tokens: &[TokenTree]) -> Option<Data> {
        if is_closure(tokens) {
            return self.syntax(tokens, "this needs its type first: `data: Type = |cx| …`");
        }
        let (ty, value) = tokens.split_at(written_type_len(tokens));
        let value = match value {
            [] => None,
            [_] => return self.syntax(value, "expected a value or a closure after `=`"),
            [_, value @ ..] => Some(self.expression(unwrapped(value))),
        };
        Some(Data { ty: self.rust(key, ty, Type::parse)?, value, span: self.spans.add(key.span()) })
    }

    fn signals(&mut self, key: &TokenTree, value: &[TokenTree]) {
        const FORMS: &str = "`signals` takes `{ hit: { damage: int } }`, a list such as `[Hit { damage: u32 }]`, or the path of an enum";
        let mut written = unwrapped(value);
        let list = match written.pop_if(|last| is_group(last, Delimiter::Bracket)) {
            Some(TokenTree::Group(group)) => tokens_in(&group),
            _ => Vec::new(),
        };
        if !written.is_empty() {
            let path = |input: ParseStream<'_>| {
                input.parse().map_err(|it| syn::Error::new(it.span(), FORMS))
            };
            self.declarations.signal_enum =
                self.rust(key, &with_payload_lifetime(&unwrapped(&written)), path);
        }
        let mut tokens = &list[..];
        while !tokens.is_empty() {
            let start = attributes_len(tokens).min(tokens.len() - 1);
            let has_fields = tokens.get(start + 1).is_some_and(|next| {
                is_group(next, Delimiter::Brace) || is_group(next, Delimiter::Parenthesis)
            });
            let end = start + 1 + usize::from(has_fields);
            if self.is_configured(&tokens[..start]) {
                self.signal(&tokens[..start], &tokens[start], &tokens[start + 1..end]);
            }
            tokens = self.after_comma(tokens, end);
        }
    }

    fn signal(
        &mut self,
        attributes: &[TokenTree],
        name: &TokenTree,
        payload: &[TokenTree],
    ) -> Option<()> {
        let text = text_of(name)
            .or_else(|| self.syntax(std::slice::from_ref(name), "expected a signal's name"))?;
        let payload = &with_payload_lifetime(payload);
        let (fields, span) = (self.rust(name, payload, fields)?, self.spans.add(name.span()));
        if self.declarations.signals.iter().any(|earlier| earlier.name.text == text) {
            let problem =
                Diagnostic::new(Rule::DuplicateIdent, &span, format!("`{text}` is declared twice"));
            self.diagnostics.push(problem.with_help("remove one of them"));
            return None;
        }
        let (attributes, name) = (without_cfg(attributes), Name { text, span, ident: None });
        self.declarations.signals.push(SignalDeclaration { attributes, name, fields });
        Some(())
    }
}

fn fields(input: ParseStream<'_>) -> syn::Result<Fields> {
    Ok(match () {
        () if input.is_empty() => Fields::Unit,
        () if input.peek(syn::token::Brace) => Fields::Named(input.parse()?),
        () => Fields::Unnamed(input.parse()?),
    })
}
