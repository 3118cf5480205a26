//! Mistakes in a hook's Rust that the compiler would describe without naming the fix.

use fsm_template::{Diagnostic, Rule};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::scan::{is_group, is_punct, is_word, tokens_in};
use super::{Expression, Parsed};

impl Parsed {
    /// It has `raise` where a hook has `emit` without a machine, so that this is the only error.
    pub(super) fn expression(&mut self, tokens: Vec<TokenTree>) -> Expression {
        let written = Expression::new(tokens);
        let corrected = written.context_name().and_then(|cx| self.with_raise(&written.tokens, &cx));
        corrected.map_or(written, Expression::new)
    }

    fn with_raise(&mut self, tokens: &[TokenTree], cx: &Ident) -> Option<Vec<TokenTree>> {
        let mut corrected = None;
        for (place, token) in tokens.iter().enumerate() {
            let call = place.checked_sub(4).and_then(|start| method_call(&tokens[start..], cx));
            let replacement = match (call, token) {
                (Some((method, arguments)), _)
                    if method == "emit" && has_one_argument(arguments) =>
                {
                    let message =
                        "`emit` is for another machine, and takes that and then the signal";
                    let problem =
                        Diagnostic::new(Rule::InvalidField, &self.spans.add(token.span()), message);
                    self.diagnostics.push(
                        problem.with_help(format!("for this machine, write `{cx}.fsm.raise(…)`")),
                    );
                    Ident::new("raise", token.span()).into()
                }
                (_, TokenTree::Group(group))
                    if let Some(inside) = self.with_raise(&tokens_in(group), cx) =>
                {
                    let mut changed = Group::new(group.delimiter(), inside.into_iter().collect());
                    changed.set_span(group.span());
                    changed.into()
                }
                _ => continue,
            };
            corrected.get_or_insert_with(|| tokens.to_vec())[place] = replacement;
        }
        corrected
    }
}

fn has_one_argument(arguments: &Group) -> bool {
    tokens_in(arguments)
        .split_last()
        .is_some_and(|(_, before)| !before.iter().any(|it| is_punct(it, ',')))
}

impl Expression {
    /// The name of a closure's first parameter.
    fn context_name(&self) -> Option<Ident> {
        let mut first = self.closure.as_ref()?.parameters.first()?.clone().into_iter();
        let TokenTree::Ident(name) = first.next()? else { return None };
        Some(name)
    }

    /// The first method of `cx.fsm` that this closure calls and that takes or gives an entity.
    pub(crate) fn call_with_entity(&self) -> Option<Ident> {
        call_with_entity(&self.tokens, &self.context_name()?)
    }

    /// Whether this is an `async` closure, or one whose body is an `async` block.
    pub(crate) fn is_async(&self) -> bool {
        let start = self.closure.as_ref().map_or(&self.tokens, |it| &it.body);
        start.first().is_some_and(|it| is_word(it, "async"))
    }

    /// The name of the first parameter, if this closure gives an `async` block that uses it.
    pub(crate) fn borrowed_context(&self) -> Option<Ident> {
        let (cx, mut body) = (self.context_name()?, self.closure.as_ref()?.body.clone());
        if let [TokenTree::Group(block)] = &body[..] {
            body = tokens_in(block);
        }
        let (block, before) =
            body.split_last().filter(|(last, _)| is_group(last, Delimiter::Brace))?;
        before.iter().rev().take(2).find(|it| is_word(it, "async"))?;
        let mut follows = Vec::new();
        uses(body.iter().cloned().collect(), &cx, &mut follows);
        // Wherever no dot follows the name, it may be being bound anew.
        let is_only_read = follows.iter().all(|&is_dot| is_dot);
        follows.clear();
        uses(block.clone().into(), &cx, &mut follows);
        (is_only_read && !follows.is_empty()).then_some(cx)
    }
}

fn call_with_entity(tokens: &[TokenTree], cx: &Ident) -> Option<Ident> {
    const METHODS: [&str; 6] =
        ["entity", "init_as", "init_child_as", "remove_entity", "resume_entity", "suspend_entity"];
    const WITH_TARGET: [&str; 4] = ["cancel", "cancel_if_running", "emit", "emit_if_running"];
    (0..tokens.len()).find_map(|place| {
        if let TokenTree::Group(group) = &tokens[place] {
            return call_with_entity(&tokens_in(group), cx);
        }
        let (method, arguments) = method_call(&tokens[place..], cx)?;
        let is_pair = |first: TokenTree| matches!(&first, TokenTree::Group(it) if is_group(&first, Delimiter::Parenthesis) && !has_one_argument(it));
        let has_entity = WITH_TARGET.iter().any(|it| method == it) && arguments.stream().into_iter().next().is_some_and(is_pair);
        (has_entity || METHODS.iter().any(|it| method == it)).then(|| method.clone())
    })
}

/// The method and its arguments, if the tokens begin with `cx.fsm.method(…)`.
fn method_call<'a>(tokens: &'a [TokenTree], cx: &Ident) -> Option<(&'a Ident, &'a Group)> {
    match tokens {
        [
            TokenTree::Ident(name),
            _,
            fsm,
            _,
            TokenTree::Ident(method),
            TokenTree::Group(arguments),
            ..,
        ] if name == cx && is_word(fsm, "fsm") => Some((method, arguments)),
        _ => None,
    }
}

/// For each use of a name, notes whether a dot follows it.
fn uses(tokens: TokenStream, name: &Ident, follows: &mut Vec<bool>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (place, token) in tokens.iter().enumerate() {
        let is_dot = |place: Option<usize>| {
            place.and_then(|it| tokens.get(it)).is_some_and(|it| is_punct(it, '.'))
        };
        match token {
            TokenTree::Ident(word) if word == name && !is_dot(place.checked_sub(1)) => {
                follows.push(is_dot(Some(place + 1)));
            }
            TokenTree::Group(group) => uses(group.stream(), name, follows),
            _ => {}
        }
    }
}
