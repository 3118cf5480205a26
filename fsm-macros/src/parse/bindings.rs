//! The keys that bind a template's text to Rust: `commands`, `predicates` and `others`.

use fsm_template::binding::Names;
use fsm_template::{Diagnostic, Rule};
use proc_macro2::{Delimiter, TokenTree};
use syn::Type;
use syn::parse::Parse;

use super::scan::{expression_len, is_group, is_punct, unwrapped};
use super::value::{Entry, text_of, tokens_in};
use super::{Expression, Parts};
use crate::arguments::Arguments;

#[derive(Default)]
pub(crate) struct Bindings {
    pub(crate) all: Vec<Binding>,
    /// Indexes into `all`.
    pub(crate) commands: Names<usize>,
    pub(crate) predicates: Names<usize>,
    /// Whether a file is included or a name is bound, so that other text is not simply the host's.
    pub(crate) is_strict: bool,
    /// Whether `others: Host` asks for it to be all the same.
    pub(crate) has_host: bool,
}

/// `"name": function`, or `"name"(Type): function`.
pub(crate) struct Binding {
    pub(crate) name: String,
    pub(crate) span: fsm_template::Span,
    pub(crate) arguments: Option<Arguments>,
    pub(crate) function: Expression,
}

impl Parts {
    pub(super) fn take_bindings(&mut self, entries: &mut Vec<Entry<'_>>) {
        let is_ours = |it: &mut Entry<'_>| matches!(&*it.key, "commands" | "predicates" | "others");
        for Entry { key, value, .. } in entries.extract_if(.., is_ours) {
            self.bindings.is_strict = true;
            match (key.as_str(), &unwrapped(value)[..]) {
                ("others", [TokenTree::Ident(word)]) if word == "Host" => {
                    self.bindings.has_host = true;
                }
                ("others", _) => _ = self.syntax::<()>(value, "`others` can only be `Host`"),
                (_, [TokenTree::Group(group)]) if group.delimiter() == Delimiter::Brace => {
                    self.binding_list(&tokens_in(group), key == "commands");
                }
                _ => {
                    let message = format!("`{key}` takes `{{ \"name\": function, … }}`");
                    self.syntax::<()>(value, message);
                }
            }
        }
    }

    fn binding_list(&mut self, mut tokens: &[TokenTree], are_commands: bool) {
        while !tokens.is_empty() {
            let has_type = tokens.get(1).is_some_and(|it| is_group(it, Delimiter::Parenthesis));
            let (head, rest) = tokens.split_at(1 + usize::from(has_type));
            let function = match rest {
                [colon, rest @ ..] if is_punct(colon, ':') => &rest[..expression_len(rest)],
                _ => &[],
            };
            if function.is_empty() {
                self.syntax::<()>(
                    head,
                    "expected `\"name\": function` or `\"name\"(Type): function`",
                );
                return;
            }
            if let Some(binding) = self.binding(head, function) {
                self.add_binding(binding, are_commands);
            }
            tokens = self.after_comma(tokens, head.len() + 1 + function.len());
        }
    }

    fn binding(&mut self, head: &[TokenTree], function: &[TokenTree]) -> Option<Binding> {
        let name =
            text_of(&head[0]).or_else(|| self.syntax(&head[..1], "expected a name in quotes"))?;
        let arguments = match &head[1..] {
            [] => None,
            written => {
                let ty = self.rust(&head[0], written, Type::parse)?;
                Some(Arguments::of(&ty).or_else(|| self.syntax(written, Arguments::EXPECTED))?)
            }
        };
        let expression = Expression::new(unwrapped(function));
        if expression.payloads() > usize::from(arguments.is_some()) {
            let message = "after the context, a closure takes at most one parameter, whose type \
                           follows the name: `\"move\"(i32, i32): |cx, (x, y)| …`";
            return self.syntax(function, message);
        }
        Some(Binding {
            name,
            span: self.spans.add(head[0].span()),
            arguments,
            function: expression,
        })
    }

    fn add_binding(&mut self, binding: Binding, is_command: bool) {
        let Bindings { all, commands, predicates, .. } = &mut self.bindings;
        let names = if is_command { commands } else { predicates };
        if let Some(earlier) = names.insert(&binding.name, all.len()) {
            let message = format!("`{}` is bound twice", binding.name);
            self.diagnostics.push(Diagnostic::new(Rule::Syntax, &all[earlier].span, message));
        }
        all.push(binding);
    }
}
