//! The Rust inside a template, which is passed through almost untouched.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::{Expr, Type};

use super::scan::{is_punct, is_word, parameters_len, starts_with_pair, type_len, unwrapped};
use crate::spans::generated_at;

/// The pieces of Rust that values refer to by number.
#[derive(Default)]
pub(crate) struct Fragments {
    pub(crate) expressions: Vec<Expression>,
    pub(crate) data: Vec<Data>,
    pub(crate) attributes: Vec<TokenStream>,
}

pub(crate) struct Expression {
    pub(crate) tokens: Vec<TokenTree>,
    pub(crate) closure: Option<Closure>,
}

pub(crate) struct Closure {
    /// Each pattern, with its type if it has one.
    pub(crate) parameters: Vec<TokenStream>,
    /// The return type, if there is one, and the body.
    pub(crate) body: Vec<TokenTree>,
}

/// How a parameter takes a field of a payload.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Passing {
    Shared,
    Mutable,
    Value,
}

/// `data: Type`, or `data: Type = value`.
pub(crate) struct Data {
    pub(crate) ty: Type,
    pub(crate) value: Option<Expression>,
    pub(crate) span: fsm_template::Span,
}

impl Expression {
    pub(super) fn new(tokens: Vec<TokenTree>) -> Self {
        let tokens: Vec<_> = tokens.into_iter().map(parenthesised).collect();
        let skipped = usize::from(tokens.first().is_some_and(|first| is_word(first, "move")));
        let closure = tokens
            .get(skipped)
            .filter(|bar| is_punct(bar, '|'))
            .map(|_| Closure::new(&tokens[skipped..]));
        Self { tokens, closure }
    }

    pub(crate) fn span(&self) -> Span {
        self.tokens.first().map_or_else(Span::call_site, TokenTree::span)
    }

    /// The number of parameters after the first.
    pub(crate) fn payloads(&self) -> usize {
        self.closure.as_ref().map_or(0, |closure| closure.parameters.len().saturating_sub(1))
    }

    /// Whether this is a closure, or a path whose last name is in lower case as a function's is.
    pub(super) fn is_function(&self) -> bool {
        let is_path =
            |token: &TokenTree| matches!(token, TokenTree::Ident(_)) || is_punct(token, ':');
        let is_lower = |last: &TokenTree| !last.to_string().contains(char::is_uppercase);
        self.closure.is_some()
            || self.tokens.iter().all(is_path) && self.tokens.last().is_some_and(is_lower)
    }
}

/// The compiler forgets the grouping of a `macro_rules!` fragment that passes through a procedural
/// macro, which would make `$wait * 2` of `1 + 2` come to 5.
fn parenthesised(token: TokenTree) -> TokenTree {
    let has_operator = |group: &Group| {
        matches!(syn::parse2(group.stream()), Ok(Expr::Binary(_) | Expr::Cast(_) | Expr::Unary(_)))
    };
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None && has_operator(&group) => {
            let mut visible = Group::new(Delimiter::Parenthesis, group.stream());
            visible.set_span(generated_at(group.span()));
            visible.into()
        }
        token => token,
    }
}

impl Closure {
    /// For each parameter after the first, what its type says. One that has none is a reference.
    pub(crate) fn passings(&self) -> impl Iterator<Item = Passing> {
        self.parameters.iter().skip(1).map(|parameter| {
            let tokens: Vec<_> = parameter.clone().into_iter().collect();
            let is_colon = |&at: &usize| {
                let is_path = |at| starts_with_pair(&tokens[at..], ':', ':');
                is_punct(&tokens[at], ':') && !is_path(at) && !is_path(at.saturating_sub(1))
            };
            let ty = (0..tokens.len()).find(is_colon).map(|colon| unwrapped(&tokens[colon + 1..]));
            match ty.map(|it| syn::parse2(it.into_iter().collect())) {
                Some(Ok(Type::Reference(it))) if it.mutability.is_some() => Passing::Mutable,
                None | Some(Ok(Type::Reference(_) | Type::Infer(_)) | Err(_)) => Passing::Shared,
                Some(Ok(_)) => Passing::Value,
            }
        })
    }

    fn new(tokens: &[TokenTree]) -> Self {
        let (head, body) = tokens.split_at(parameters_len(tokens));
        let (mut rest, mut parameters) =
            (head.get(1..head.len() - 1).unwrap_or_default(), Vec::new());
        while !rest.is_empty() {
            let len = type_len(rest, |token| is_punct(token, ','));
            parameters.push(rest[..len].iter().cloned().collect());
            rest = rest.get(len + 1..).unwrap_or_default();
        }
        Self { parameters, body: body.to_vec() }
    }
}
