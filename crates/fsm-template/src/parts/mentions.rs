//! Noticing a parameter whose name is written as plain text, where `$(name)` was meant.

use std::collections::{HashMap, HashSet};

use fsm_expression::is_in_name;
use fsm_value::sort::Arrange;
use fsm_value::{Compound, Diagnostic, Rule, Span, Value};

use super::substitute::split;
use super::writer::{Scope, Writer};

/// How the texts of a part, a subtree or a template mention its parameters.
#[derive(Default)]
struct Mentions<'a> {
    /// As `$(name)`.
    arguments: HashSet<&'a str>,
    /// The first place of each word, other than as the name of something.
    words: HashMap<&'a str, &'a Span>,
    /// The first place of each text under `when`.
    predicates: HashMap<&'a str, &'a Span>,
}

impl<'a> Mentions<'a> {
    fn add(&mut self, key: &str, value: &'a Value, scope: &Scope) {
        let text = value.as_name().filter(|_| !["name", "use", "subtree"].contains(&key));
        let mut rest = text.unwrap_or_default();
        for word in rest.split(|it| !is_in_name(it)).filter(|&it| scope.arguments.contains_key(it))
        {
            self.words.entry(word).or_insert(&value.span);
        }
        if key == "when" {
            self.predicates.entry(rest).or_insert(&value.span);
        }
        rest = value.as_str().unwrap_or_default();
        while let Some((_, name, after)) = split(rest) {
            self.arguments.insert(name);
            rest = after;
        }
        value.items().for_each(|item| self.add(key, item, scope));
        value.as_compound().inspect(|fields| self.add_fields(fields, scope));
    }

    fn add_fields(&mut self, fields: &'a Compound, scope: &Scope) {
        for field in fields.iter().filter(|it| it.key != "params") {
            self.add(&field.key, &field.value, scope);
        }
    }
}

impl Writer<'_> {
    pub(super) fn warn_of_plain_names(&mut self, body: &Compound, scope: &Scope) {
        if scope.arguments.is_empty() {
            return;
        }
        let mut mentions = Mentions::default();
        mentions.add_fields(body, scope);
        let mut arguments: Vec<_> = scope.arguments.iter().collect();
        arguments.arrange_by_key(|&(name, _)| name);
        for (name, argument) in arguments {
            // An expression names a number or a bool plainly.
            let places = match argument.as_number() {
                _ if argument.span.is_unknown() || mentions.arguments.contains(&**name) => {
                    continue;
                }
                Some(_) => &mentions.predicates,
                None => &mentions.words,
            };
            self.problems.extend(places.get(&**name).map(|span| {
                let message = format!("this is the word `{name}`, and nothing uses the parameter");
                Diagnostic::new(
                    Rule::UnusedParameter,
                    &span.copied_for(scope.within.clone()),
                    message,
                )
                .with_help(format!("for its argument, write `$({name})`, in quotes"))
            }));
        }
    }
}
