//! From a value tree to a [`Template`], reporting what is malformed on the way.
//!
//! The tree of states is read first, so that everything else can resolve names as it goes.

#[cfg_attr(not(feature = "behavior"), path = "no_behavior.rs")]
mod behavior;
mod children;
mod condition;
mod delay;
mod expression;
mod invariants;
mod keys;
mod names;
mod pasted;
mod reader;
mod rust;
mod signals;
mod state;
#[cfg_attr(not(feature = "behavior"), expect(dead_code))]
mod subtree_table;
mod target;
mod transition;
mod unknown_keys;
mod values;

use std::collections::{BTreeMap, HashMap, HashSet};

use fsm_core::SignalId;
use fsm_value::{Diagnostic, Diagnostics, MAX_NESTING, Rule, Span, Suggester, Value};

use self::reader::{Reader, Scopes};
use self::subtree_table::Subtrees;
use self::unknown_keys::UnknownKeys;
use crate::ast::{Name, Template};
use crate::parts;

pub use self::reader::Dialect;
pub use self::unknown_keys::Keys;

#[doc(hidden)]
#[expect(clippy::needless_pass_by_value, reason = "callers make it for this call")]
pub fn read(value: &Value, dialect: Dialect, diagnostics: &mut Diagnostics) -> Template {
    if is_deeper_than(value, MAX_NESTING) {
        let message = format!("the template is nested more than {MAX_NESTING} levels deep");
        diagnostics.push(Diagnostic::new(Rule::TooLarge, &value.span, message));
        let no_template = Value { span: value.span.clone(), ..0.into() };
        return read_written_out(&no_template, &dialect, &mut Diagnostics::default());
    }
    let written = parts::write_out(value);
    diagnostics.extend(written.problems.iter().cloned());
    // Whatever else is wrong may only follow from a part that is missing.
    if written.problems.prevents_start() {
        return Template {
            lacks_parts: true,
            ..read_written_out(&written.template, &dialect, &mut Diagnostics::default())
        };
    }
    try_unused(value, &written.used, &dialect, diagnostics);
    Template { parts: written.parts, ..read_written_out(&written.template, &dialect, diagnostics) }
}

/// Checks the parts and subtrees of a value that [only holds those](parts::is_library).
#[doc(hidden)]
#[must_use]
pub fn check_library(value: &Value, dialect: &Dialect) -> Diagnostics {
    let mut diagnostics = parts::write_out(value).problems;
    try_unused(value, &[], dialect, &mut diagnostics);
    diagnostics.sort();
    diagnostics
}

fn try_unused(
    value: &Value,
    used: &[(&str, String)],
    dialect: &Dialect,
    diagnostics: &mut Diagnostics,
) {
    let mut found = Diagnostics::default();
    for trial in parts::trials(value, used, &mut found) {
        read_written_out(&trial, &Dialect { signals: Vec::new(), ..*dialect }, &mut found);
    }
    diagnostics.extend(found.into_iter().filter(parts::is_certain));
}

fn read_written_out(value: &Value, dialect: &Dialect, diagnostics: &mut Diagnostics) -> Template {
    let mut reader = Reader {
        template: Template::default(),
        diagnostics,
        suggester: Suggester::default(),
        dialect,
        bodies: Vec::new(),
        states_by_name: HashMap::new(),
        has_unread_names: false,
        signals_by_name: HashMap::new(),
        scopes: Scopes::default(),
        hiding_fields: HashSet::new(),
        tags: BTreeMap::new(),
        unknown_keys: UnknownKeys::default(),
        subtrees: Subtrees::default(),
    };
    for (signal, payload) in &dialect.signals {
        let id = reader.signal(&signal.text, &signal.span);
        reader.template.signals[id.index()] = signal.clone();
        reader.template.payloads.push(payload.clone());
    }
    reader.template(value);
    reader.diagnostics.extend(reader.unknown_keys.into_warnings());
    reader.template.has_misspelt_structure &= !reader.template.allow.contains(&Rule::UnknownKey);
    reader.template
}

impl<'a> Reader<'a> {
    fn template(&mut self, value: &'a Value) {
        if let Some(fields) = self.compound(value, "a template") {
            self.declare_root(fields, &value.span);
            self.template.state_ids().for_each(|state| self.define(state));
            self.check_unused_subtrees();
            self.private_signals(fields);
            return;
        }
        self.declare_broken_root(&value.span);
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports why there is no result.
    fn fail<T>(&mut self, problem: Diagnostic) -> Option<T> {
        self.report(problem);
        None
    }

    fn signal(&mut self, name: &str, span: &Span) -> SignalId {
        *self.signals_by_name.entry(name.to_owned()).or_insert_with(|| {
            self.template.signals.push(Name { text: name.into(), span: span.clone(), ident: None });
            SignalId::new(self.template.signals.len() - 1)
        })
    }
}

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    value.children().any(|inner| levels == 0 || is_deeper_than(inner, levels - 1))
}
