//! Building values and errors for the formats that are no tree of their own.

use fsm_template::{Diagnostic, Field, Rule, Span, Value};

pub(super) fn placed(value: impl Into<Value>, span: &Span) -> Value {
    Value { span: span.clone(), ..value.into() }
}

/// Nothing, if there are no items.
pub(super) fn list(key: &str, items: Vec<Value>) -> Option<Field> {
    let span = items.first()?.span.clone();
    Some(Field::new(key, placed(items, &span)))
}

pub(super) fn one_or_list(key: &str, mut items: Vec<Value>) -> Option<Field> {
    if items.len() == 1 { items.pop().map(|only| Field::new(key, only)) } else { list(key, items) }
}

pub(super) fn error(span: &Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::new(Rule::Syntax, span, message).with_help(help)
}
