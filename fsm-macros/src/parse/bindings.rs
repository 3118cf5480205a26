//! The keys that bind a template's text to Rust: `vocabulary`, `commands`, `predicates`, `inputs`, `tasks` and `others`.

use std::rc::Rc;

use fsm_template::binding::Kind;
use fsm_template::{Diagnostic, Rule};
use proc_macro2::{Delimiter, TokenTree};
use syn::parse::{Parse, Parser};
use syn::{Path, Type};

use super::attributes::{doc_text, without_docs};
use super::entries::Entry;
use super::scan::{expression_len, is_group, is_punct, starts_with_pair, text_of, unwrapped};
use super::vocabulary::UsedVocabulary;
use super::{Expression, Parsed};
use crate::arguments::{Arguments, OwnType};

#[derive(Default)]
pub(crate) struct Bindings {
    pub(crate) all: Vec<Binding>,
    /// The `types` of a vocabulary that is being declared.
    pub(crate) types: Vec<Rc<OwnType>>,
    /// The value of the key `vocabulary`, until that has been delivered.
    pub(super) vocabulary_path: Option<Path>,
    pub(crate) vocabulary: Option<UsedVocabulary>,
    /// Whether a file is included or a name is bound, so that other text is not simply the host's.
    pub(crate) is_strict: bool,
    /// Whether `others: Host` asks for it to be all the same.
    pub(crate) has_host: bool,
}

/// `"name": function`, or `"name"(Type): function`.
pub(crate) struct Binding {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) span: fsm_template::Span,
    pub(crate) arguments: Option<Arguments>,
    pub(crate) function: Expression,
    /// What follows `=>`, and takes the result of a task.
    pub(crate) then: Option<Expression>,
}

/// `name: value` or `name(Type): value`, in a list of those.
pub(super) struct Row<'a> {
    doc: String,
    /// What stands before the colon.
    pub(super) head: &'a [TokenTree],
    pub(super) value: &'a [TokenTree],
}

impl Parsed {
    pub(super) fn take_bindings(&mut self, entries: &mut Vec<Entry<'_>>) {
        let kind_of = |key: &str| Kind::ALL.into_iter().find(|kind| kind.key() == key);
        let is_ours = |it: &mut Entry<'_>| {
            kind_of(&it.key).is_some() || matches!(&*it.key, "vocabulary" | "others")
        };
        for Entry { key, value, .. } in entries.extract_if(.., is_ours) {
            self.bindings.is_strict |= !matches!(&*key, "inputs" | "tasks");
            match (kind_of(&key), key.as_str(), &unwrapped(value)[..]) {
                (Some(kind), ..) => self.binding_list(value, kind),
                (_, "others", [TokenTree::Ident(word)]) if word == "Host" => {
                    self.bindings.has_host = true;
                }
                (_, "others", _) => _ = self.syntax::<()>(value, "`others` can only be `Host`"),
                _ if self.bindings.vocabulary_path.is_some() => {
                    self.syntax::<()>(value, "a machine has only one vocabulary");
                }
                (.., path) => {
                    let parsed = Path::parse_mod_style.parse2(path.iter().cloned().collect()).ok();
                    let expected = "`vocabulary` takes the path of a type from `fsm_vocabulary!`";
                    self.bindings.vocabulary_path = parsed.or_else(|| self.syntax(value, expected));
                }
            }
        }
    }

    /// Splits a list. It ends at a row that is not as `expected`.
    pub(super) fn rows<'a>(&mut self, mut tokens: &'a [TokenTree], expected: &str) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        while let row @ [_, ..] = without_docs(tokens) {
            let has_type = row.get(1).is_some_and(|it| is_group(it, Delimiter::Parenthesis));
            let (head, rest) = row.split_at(1 + usize::from(has_type));
            let value = match rest {
                [colon, rest @ ..] if is_punct(colon, ':') => &rest[..expression_len(rest)],
                _ => &[],
            };
            if value.is_empty() {
                self.syntax::<()>(head, expected);
                break;
            }
            rows.push(Row { doc: doc_text(tokens), head, value });
            tokens = self.after_comma(row, head.len() + 1 + value.len());
        }
        rows
    }

    fn binding_list(&mut self, value: &[TokenTree], kind: Kind) {
        let tokens =
            self.braced(value, &format!("`{}` takes `{{ \"name\": function, … }}`", kind.key()));
        for row in self.rows(&tokens, "expected `\"name\": function` or `\"name\"(Type): function`")
        {
            if let Some(binding) = self.binding(row, kind) {
                self.add_binding(binding);
            }
        }
    }

    fn binding(
        &mut self,
        Row { doc, head, value: written }: Row<'_>,
        kind: Kind,
    ) -> Option<Binding> {
        let is_task = kind == Kind::Task;
        let arrow =
            (0..written.len()).find(|&at| is_task && starts_with_pair(&written[at..], '=', '>'));
        let (function, then) =
            (&written[..arrow.unwrap_or(written.len())], arrow.map(|at| &written[at + 2..]));
        if function.is_empty() || then.is_some_and(<[_]>::is_empty) {
            return self.syntax(written, "expected `start => then`, with a function for each");
        }
        let name =
            text_of(&head[0]).map(|name| name.trim().to_owned()).filter(|name| !name.is_empty());
        let name = name.or_else(|| self.syntax(&head[..1], "expected a name in quotes"))?;
        let arguments = match &head[1..] {
            [] => None,
            written => {
                let ty = self.rust(&head[0], written, Type::parse)?;
                let arguments = Arguments::of(&ty, &self.bindings.types);
                Some(arguments.or_else(|| self.syntax(written, Arguments::EXPECTED))?)
            }
        };
        let expression = Expression::new(unwrapped(function));
        if expression.payloads() > usize::from(arguments.is_some()) {
            let message = "after the context, a closure takes at most one parameter, whose type \
                           follows the name: `\"move\"(i32, i32): |cx, (x, y)| …`";
            return self.syntax(function, message);
        }
        Some(Binding {
            kind,
            name,
            doc,
            span: self.spans.add(head[0].span()),
            arguments,
            function: expression,
            then: then.map(|then| Expression::new(unwrapped(then))),
        })
    }

    fn add_binding(&mut self, binding: Binding) {
        let all = &mut self.bindings.all;
        if let Some(earlier) =
            all.iter().rfind(|it| it.kind == binding.kind && it.name == binding.name)
        {
            let message = format!("`{}` is bound twice", binding.name);
            self.diagnostics.push(Diagnostic::new(Rule::Syntax, &earlier.span, message));
        }
        all.push(binding);
    }
}
