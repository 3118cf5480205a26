//! Diagnostics, with the states that they are about.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fsm_template::{Diagnostic, Span, Value};
use serde::Serialize;

use super::places::line_and_column;
use crate::path::full_name;

#[derive(Serialize)]
pub(super) struct Problem {
    severity: String,
    rule: &'static str,
    message: String,
    help: Option<String>,
    /// Those that it is pinned to.
    states: Vec<u32>,
    /// Its line and column.
    place: Option<(usize, usize)>,
    script: Option<Vec<String>>,
}

pub(super) fn problem(found: &Diagnostic, owners: Option<&Owners>) -> Problem {
    Problem {
        severity: found.severity().to_string(),
        rule: found.rule.id(),
        message: found.message.clone(),
        help: found.help.clone(),
        states: owners.map(|owners| owners.of(&found.span)).unwrap_or_default(),
        place: line_and_column(&found.span),
        script: found.trace.as_ref().and_then(|trace| trace.script()),
    }
}

/// For each key and value, the state that it is written in. A `never` belongs to those that it names.
#[derive(Default)]
pub(super) struct Owners {
    written: BTreeMap<Spot, u32>,
    named: HashMap<Spot, Vec<u32>>,
}

/// A file and an offset.
type Spot = (Option<String>, usize);

impl Owners {
    pub(super) fn new(states: &[&Value]) -> Self {
        let mut owners = Self::default();
        (0..).zip(states).for_each(|(id, state)| owners.add(state, id));
        let ids = (0..).zip(states).filter_map(|(id, it)| Some((full_name(it)?, id)));
        let ids: HashMap<_, _> = ids.collect();
        for never in states[0].list("never") {
            let named = asked_about(never).into_iter().filter_map(|name| ids.get(name).copied());
            owners.named.insert(Self::key(&never.span), named.collect());
        }
        owners
    }

    fn add(&mut self, value: &Value, state: u32) {
        self.written.insert(Self::key(&value.span), state);
        for item in value.items() {
            self.add(item, state);
        }
        for field in value.fields() {
            self.written.insert(Self::key(&field.key_span), state);
            if field.key != "states" {
                self.add(&field.value, state);
            }
        }
    }

    fn of(&self, span: &Span) -> Vec<u32> {
        let Some(spot) = span.source().map(|_| Self::key(span)) else { return Vec::new() };
        let named = self.named.get(&spot).filter(|named| !named.is_empty());
        // A mistake in an expression starts inside its value.
        let written = self.written.range(..=&spot).next_back().filter(|(it, _)| it.0 == spot.0);
        named.cloned().unwrap_or_else(|| Vec::from_iter(written.map(|(_, &state)| state)))
    }

    fn key(span: &Span) -> Spot {
        (span.source().map(|source| source.name().to_owned()), span.range().start)
    }
}

/// The states of each `in`.
fn asked_about(condition: &Value) -> BTreeSet<&str> {
    let (mut names, mut open) = (BTreeSet::new(), vec![condition]);
    while let Some(value) = open.pop() {
        names.extend(value.get("in").and_then(Value::as_str));
        open.extend(value.children());
    }
    names
}
