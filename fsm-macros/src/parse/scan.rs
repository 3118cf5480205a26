//! Finding where a value ends, without parsing the Rust in it.
//!
//! Code that is half typed does not parse, and still has to reach the compiler and the editor.
//! Outside brackets, a comma is only part of an expression in a closure's parameters or a type's
//! arguments, so those are all that this keeps track of.

use proc_macro2::{Delimiter, Group, Spacing, TokenTree};
use syn::Lit;
use syn::ext::IdentExt;

pub(super) fn is_punct(token: &TokenTree, expected: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == expected)
}

pub(super) fn is_word(token: &TokenTree, expected: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == expected)
}

pub(super) fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

/// Whether the tokens begin with an operator of two characters.
pub(super) fn starts_with_pair(tokens: &[TokenTree], first: char, second: char) -> bool {
    matches!(tokens, [TokenTree::Punct(one), two, ..]
        if one.as_char() == first && one.spacing() == Spacing::Joint && is_punct(two, second))
}

pub(super) fn is_closure(tokens: &[TokenTree]) -> bool {
    tokens.first().is_some_and(|first| is_punct(first, '|') || is_word(first, "move"))
}

/// Whether the tokens begin with `key:`.
pub(super) fn starts_with_key(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Ident(_) | TokenTree::Literal(_), colon, ..]
        if is_punct(colon, ':') && !starts_with_pair(&tokens[1..], ':', ':'))
}

/// The tokens inside an invisible group from `macro_rules!`, if that is all there is.
pub(super) fn unwrapped(tokens: &[TokenTree]) -> Vec<TokenTree> {
    match tokens {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            unwrapped(&tokens_in(group))
        }
        _ => tokens.to_vec(),
    }
}

pub(super) fn tokens_in(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}

/// The text of a bare word or a string.
pub(super) fn text_of(token: &TokenTree) -> Option<String> {
    match &unwrapped(std::slice::from_ref(token))[..] {
        [TokenTree::Ident(word)] => Some(word.unraw().to_string()),
        [TokenTree::Literal(literal)] => match Lit::new(literal.clone()) {
            Lit::Str(text) => Some(text.value()),
            _ => None,
        },
        _ => None,
    }
}

/// The length of the type or pattern that the tokens begin with, up to what `ends` accepts.
pub(super) fn type_len(tokens: &[TokenTree], ends: impl Fn(&TokenTree) -> bool) -> usize {
    let mut at = 0;
    while at < tokens.len() && !ends(&tokens[at]) {
        at += if is_punct(&tokens[at], '<') { angles_len(&tokens[at..]) } else { 1 };
    }
    at
}

/// The length of `<…>`, or 1 if it is never closed.
fn angles_len(tokens: &[TokenTree]) -> usize {
    let (mut at, mut depth) = (0, 0);
    while at < tokens.len() {
        let is_arrow = starts_with_pair(&tokens[at..], '-', '>');
        depth += i32::from(is_punct(&tokens[at], '<')) - i32::from(is_punct(&tokens[at], '>'));
        at += 1 + usize::from(is_arrow);
        if depth == 0 {
            return at;
        }
    }
    1
}

/// The length of `|…|`.
pub(super) fn parameters_len(tokens: &[TokenTree]) -> usize {
    (type_len(&tokens[1..], |token| is_punct(token, '|')) + 2).min(tokens.len())
}

/// The length of the expression that the tokens begin with: up to a comma, or the next `key:`.
pub(super) fn expression_len(tokens: &[TokenTree]) -> usize {
    let (mut at, mut wants_operand) = (0, true);
    while let Some(token) = tokens.get(at).filter(|token| !is_punct(token, ',')) {
        let rest = &tokens[at..];
        if !wants_operand && starts_with_key(rest) {
            break;
        }
        (at, wants_operand) = match token {
            _ if wants_operand && is_punct(token, '|') => (at + parameters_len(rest), true),
            _ if wants_operand && is_punct(token, '<') => (at + angles_len(rest), false),
            _ if starts_with_pair(rest, '-', '>') => {
                (at + 2 + type_len(&rest[2..], |token| is_group(token, Delimiter::Brace)), true)
            }
            _ if starts_with_pair(rest, '|', '|') || starts_with_pair(rest, '<', '<') => {
                (at + 2, true)
            }
            TokenTree::Punct(punct) => (at + 1, punct.as_char() != '?'),
            _ => (at + 1, ["move", "return", "in"].iter().any(|word| is_word(token, word))),
        };
    }
    at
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

/// The length of a compound, a list, or a type and then perhaps a list.
pub(super) fn signals_len(tokens: &[TokenTree]) -> usize {
    let is_list =
        |it: &TokenTree| is_group(it, Delimiter::Brace) || is_group(it, Delimiter::Bracket);
    let len = type_len(tokens, |it| is_punct(it, ',') || is_list(it));
    len + usize::from(tokens.get(len).is_some_and(is_list))
}

pub(super) fn value_len(tokens: &[TokenTree]) -> usize {
    match tokens {
        [first, ..] if is_group(first, Delimiter::Brace) || is_group(first, Delimiter::Bracket) => {
            1
        }
        [TokenTree::Literal(_), next, ..]
            if !matches!(next, TokenTree::Punct(_)) && !is_word(next, "as") =>
        {
            1
        }
        _ => expression_len(tokens),
    }
}

#[cfg(test)]
mod tests {
    use proc_macro2::TokenStream;

    #[test]
    fn an_expression_ends_at_the_comma_that_is_not_its_own() {
        for expression in [
            "|cx, damage| *damage >= cx.armour",
            "|cx: &Cx<'_, M, W>, map: &Map<K, V>| a < b",
            "|cx| cx.get::<A, Vec<B>>() || cx.flags | 1 << 2 > 0",
            "|| -> Result<(), E> { Ok(()) }",
            "<A as B<C, D>>::run",
            "|cx| cx.items.iter().any(|a, b| a)",
            "|cx| cx.",
        ] {
            let tokens =
                |text: &str| text.parse::<TokenStream>().unwrap().into_iter().collect::<Vec<_>>();
            let followed = tokens(&format!("{expression}, to: a > b"));
            assert_eq!(super::expression_len(&followed), tokens(expression).len(), "{expression}");
        }
    }
}
