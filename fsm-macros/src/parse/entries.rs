//! Splitting a compound into its keys and their values.

use proc_macro2::{Delimiter, TokenTree};

use super::Parsed;
use super::attributes::key_attributes_len;
use super::keys::{KeysOf, takes_formula, takes_type};
use super::scan::{
    is_closure, is_punct, signals_len, text_of, tokens_in, typed_len, unwrapped, value_len,
};

/// One `key: value` of a compound.
pub(super) struct Entry<'a> {
    pub(super) key: String,
    pub(super) key_token: &'a TokenTree,
    pub(super) value: &'a [TokenTree],
}

impl Parsed {
    /// The tokens inside braces. If there are none, it reports what was `expected`.
    pub(super) fn braced(&mut self, tokens: &[TokenTree], expected: &str) -> Vec<TokenTree> {
        match &unwrapped(tokens)[..] {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => tokens_in(group),
            _ => self.syntax(tokens, expected).unwrap_or_default(),
        }
    }

    /// Splits a compound. After a mistake it goes on at the next comma.
    pub(super) fn entries<'a>(&mut self, mut tokens: &'a [TokenTree]) -> Vec<Entry<'a>> {
        let mut entries = Vec::new();
        loop {
            let attributes;
            (attributes, tokens) = tokens.split_at(key_attributes_len(tokens));
            if tokens.is_empty() {
                return entries;
            }
            let entry = self.entry(tokens);
            let skipped =
                || tokens.iter().position(|token| is_punct(token, ',')).unwrap_or(tokens.len());
            let len = entry.as_ref().map_or_else(skipped, |entry| 2 + entry.value.len());
            tokens = self.after_comma(tokens, len);
            entries.extend(entry.filter(|_| self.is_configured(attributes)));
        }
    }

    fn entry<'a>(&mut self, tokens: &'a [TokenTree]) -> Option<Entry<'a>> {
        let (key, rest) = match (text_of(&tokens[0]), tokens) {
            (Some(key), [_, colon, rest @ ..]) if is_punct(colon, ':') => (key, rest),
            (Some(key), _) => {
                return self
                    .syntax(&tokens[..1], format!("expected `:` and a value after `{key}`"));
            }
            (None, _) => return self.syntax(&tokens[..1], "expected a key, such as `name`"),
        };
        let len = match () {
            () if self.keys_of != KeysOf::Language => value_len(rest),
            () if key == "data" && is_closure(rest) => value_len(rest),
            () if key == "signals" => signals_len(rest),
            () if takes_type(&key) => typed_len(rest),
            () if takes_formula(&key) => {
                rest.iter().position(|it| is_punct(it, ',')).unwrap_or(rest.len())
            }
            () => value_len(rest),
        };
        if len == 0 {
            return self.syntax(&tokens[..2], format!("`{key}` has no value"));
        }
        Some(Entry { key, key_token: &tokens[0], value: &rest[..len] })
    }

    /// What follows the first `len` tokens and their comma.
    pub(super) fn after_comma<'a>(
        &mut self,
        tokens: &'a [TokenTree],
        len: usize,
    ) -> &'a [TokenTree] {
        match &tokens[len..] {
            [comma, rest @ ..] if is_punct(comma, ',') => rest,
            [] => &[],
            rest => {
                self.syntax::<()>(&rest[..1], "expected `,` before this");
                &rest[usize::from(len == 0 || is_punct(&rest[0], ';'))..]
            }
        }
    }
}
