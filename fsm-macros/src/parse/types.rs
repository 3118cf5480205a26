//! Finding where a Rust type ends.

use proc_macro2::TokenTree;

use super::scan::{expression_len, is_punct, type_len};

pub(super) fn takes_type(key: &str) -> bool {
    matches!(key, "data" | "entity" | "error")
}

/// The length of `Type` or `Type = value`.
pub(super) fn typed_len(tokens: &[TokenTree]) -> usize {
    let len = written_type_len(tokens);
    match &tokens[len..] {
        [equals, value @ ..] if is_punct(equals, '=') => len + 1 + expression_len(value),
        _ => len,
    }
}

pub(super) fn written_type_len(tokens: &[TokenTree]) -> usize {
    type_len(tokens, |token| is_punct(token, ',') || is_punct(token, '='))
}
