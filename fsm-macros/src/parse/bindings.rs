//! The keys that bind a template's text to Rust: `commands`, `predicates`, `inputs`, `tasks` and `others`.

use fsm_template::binding::Names;
use fsm_template::{Diagnostic, Rule};
use proc_macro2::{Delimiter, TokenTree};
use syn::Type;
use syn::parse::Parse;

use super::scan::{expression_len, is_group, is_punct, starts_with_pair, unwrapped};
use super::value::{Entry, text_of, tokens_in};
use super::{Expression, Parsed};
use crate::arguments::Arguments;

#[derive(Default)]
pub(crate) struct Bindings {
    pub(crate) all: Vec<Binding>,
    /// Indexes into `all`.
    pub(crate) commands: Names<usize>,
    pub(crate) predicates: Names<usize>,
    pub(crate) inputs: Names<usize>,
    pub(crate) tasks: Names<usize>,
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
    /// What follows `=>`, and takes the result of a task.
    pub(crate) then: Option<Expression>,
}

impl Parsed {
    pub(super) fn take_bindings(&mut self, entries: &mut Vec<Entry<'_>>) {
        let is_ours = |it: &mut Entry<'_>| {
            matches!(&*it.key, "commands" | "predicates" | "inputs" | "tasks" | "others")
        };
        for Entry { key, value, .. } in entries.extract_if(.., is_ours) {
            self.bindings.is_strict |= !matches!(&*key, "inputs" | "tasks");
            match (key.as_str(), &unwrapped(value)[..]) {
                ("others", [TokenTree::Ident(word)]) if word == "Host" => {
                    self.bindings.has_host = true;
                }
                ("others", _) => _ = self.syntax::<()>(value, "`others` can only be `Host`"),
                (_, [TokenTree::Group(group)]) if group.delimiter() == Delimiter::Brace => {
                    self.binding_list(&tokens_in(group), &key);
                }
                _ => {
                    let message = format!("`{key}` takes `{{ \"name\": function, … }}`");
                    self.syntax::<()>(value, message);
                }
            }
        }
    }

    fn binding_list(&mut self, mut tokens: &[TokenTree], key: &str) {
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
            if let Some(binding) = self.binding(head, function, key == "tasks") {
                self.add_binding(binding, key);
            }
            tokens = self.after_comma(tokens, head.len() + 1 + function.len());
        }
    }

    fn binding(
        &mut self,
        head: &[TokenTree],
        written: &[TokenTree],
        is_task: bool,
    ) -> Option<Binding> {
        let arrow =
            (0..written.len()).find(|&at| is_task && starts_with_pair(&written[at..], '=', '>'));
        let (function, then) =
            (&written[..arrow.unwrap_or(written.len())], arrow.map(|at| &written[at + 2..]));
        if function.is_empty() || then.is_some_and(<[_]>::is_empty) {
            return self.syntax(written, "expected `start => then`, with a function for each");
        }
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
            then: then.map(|then| Expression::new(unwrapped(then))),
        })
    }

    fn add_binding(&mut self, binding: Binding, key: &str) {
        let Bindings { all, commands, predicates, inputs, tasks, .. } = &mut self.bindings;
        let names = match key {
            "commands" => commands,
            "predicates" => predicates,
            "inputs" => inputs,
            _ => tasks,
        };
        if let Some(earlier) = names.insert(&binding.name, all.len()) {
            let message = format!("`{}` is bound twice", binding.name);
            self.diagnostics.push(Diagnostic::new(Rule::Syntax, &all[earlier].span, message));
        }
        all.push(binding);
    }
}
