//! The template as one string, which a compiled machine carries for export and diagrams.

use std::collections::HashSet;

use fsm_core::StateId;
use fsm_template::ast::{HookKind, Name, PayloadField, Template};
use fsm_template::{ATTRIBUTES_KEY, Code, Compound, Data, Field, SCHEMA_KEY, Value};
use proc_macro2::TokenStream;

use crate::parse::{Expression, Fragments, KeysOf};

#[derive(Default)]
pub(crate) struct Embedded {
    /// SNBT, in which Rust is a string of its source.
    pub(crate) text: String,
    /// Describes the first piece of Rust, if there is any.
    pub(crate) rust: Option<String>,
}

/// Also gives the template the source of each expression.
pub(crate) fn embed(value: Value, template: &mut Template, fragments: &Fragments) -> Embedded {
    template.code = fragments.expressions.iter().map(source).collect();
    let hooks = template.hooks.iter().filter_map(|hook| hook.body.code());
    let embedder = Embedder { hooks: hooks.collect(), sources: &template.code };
    let rust = embedder.first_hook(template).or_else(|| first_data(template));
    Embedded {
        text: with_payloads(embedder.without_code(value, KeysOf::Language), template).to_string(),
        rust,
    }
}

/// Declares the fields of the signals that only Rust has declared, which expressions may read.
fn with_payloads(mut value: Value, template: &Template) -> Value {
    let declared =
        template.signals.iter().zip(&template.payloads).filter(|(_, fields)| !fields.is_empty());
    let signal = |(name, fields): (&Name, &Vec<PayloadField>)| {
        let fields = fields.iter().map(|it| Field::new(&it.name.text, it.ty.name()));
        Field::new(&name.text, Data::Compound(fields.collect()))
    };
    let signals: Compound = declared.map(signal).collect();
    let is_needed =
        !signals.is_empty() && (!template.formulas.is_empty() || !template.deferrals.is_empty());
    if let (Data::Compound(fields), true) = (&mut value.data, is_needed) {
        fields.insert(Field::new("signals", Data::Compound(signals)));
    }
    value
}

struct Embedder<'a> {
    /// The expressions that are Rust. Other bare words are names.
    hooks: HashSet<usize>,
    /// By expression.
    sources: &'a [String],
}

impl Embedder<'_> {
    fn without_code(&self, value: Value, keys: KeysOf) -> Value {
        match value.data {
            Data::Code(Code { id, word: Some(name), .. }) if !self.hooks.contains(&id) => {
                name.into()
            }
            Data::Code(Code { id, .. }) => self.source(id).into(),
            Data::Long(number) => Value::of_integer(number),
            Data::List(items) => {
                Data::List(items.into_iter().map(|item| self.without_code(item, keys)).collect())
                    .into()
            }
            Data::Compound(fields) => {
                let is_kept = |it: &Field| {
                    keys != KeysOf::Language
                        || !["data", "future", "then", SCHEMA_KEY, ATTRIBUTES_KEY]
                            .contains(&&*it.key)
                };
                let field = |Field { key, value, .. }| {
                    let value = self.without_code(value, keys.under(&key));
                    Field::new(key, value)
                };
                Data::Compound(fields.into_iter().filter(is_kept).map(field).collect()).into()
            }
            data => data.into(),
        }
    }

    fn source(&self, id: usize) -> &str {
        self.sources.get(id).map_or("", String::as_str)
    }

    fn first_hook(&self, template: &Template) -> Option<String> {
        template.hooks.iter().find_map(|hook| {
            let id = hook.body.code()?;
            let role = hook_noun(hook.kind);
            Some(format!("the {role} `{}` of {}", self.source(id), owner(template, hook.state)))
        })
    }
}

fn source(expression: &Expression) -> String {
    let printed = expression.tokens.iter().cloned().collect::<TokenStream>().to_string();
    let lines: Vec<_> = printed.lines().map(str::trim).collect();
    tighten_closure(lines.join(" ").replace(" :: ", "::"))
}

/// Tokens print as `| cx | ! cx.near`, which messages and diagrams show.
fn tighten_closure(source: String) -> String {
    let Some((parameters, body)) = source.strip_prefix("| ").and_then(|it| it.split_once(" | "))
    else {
        return source;
    };
    let operand = body.trim_start_matches(['!', '*', ' ']);
    let operators = body[..body.len() - operand.len()].replace(' ', "");
    format!("|{parameters}| {operators}{operand}")
}

fn first_data(template: &Template) -> Option<String> {
    let state = template.state_ids().find(|&state| template.state(state).data.is_some())?;
    Some(format!("the `data` of {}", owner(template, state)))
}

fn owner(template: &Template, state: StateId) -> String {
    if state == StateId::ROOT {
        "the template".into()
    } else {
        format!("`{}`", template.name(state))
    }
}

/// What a kind of hook is called, in messages and in the names of methods.
pub(crate) fn hook_noun(kind: HookKind) -> &'static str {
    match kind {
        HookKind::Action | HookKind::Leaf => "action",
        HookKind::Predicate | HookKind::Command => "condition",
        HookKind::Constant | HookKind::Delay => "delay",
        HookKind::Input => "input",
        HookKind::Task => "task",
    }
}
