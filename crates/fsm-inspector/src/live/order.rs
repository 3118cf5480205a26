//! What the page tells a game to do.

use std::collections::BTreeMap;

use fsm_core::Number;
use fsm_machine::NamedSignal;
use serde::Deserialize;

use super::{Change, Key};

/// Numbers come as they were typed.
#[derive(Deserialize)]
#[serde(tag = "order", rename_all = "snake_case")]
pub(crate) enum Order {
    Pause,
    Resume,
    Step,
    Break { template: String, state: String, is_set: bool },
    Emit { machine: Key, signal: String, fields: BTreeMap<String, String> },
    Set { machine: Key, name: String, value: String },
    Cancel { machine: Key },
}

pub(super) fn emit(signal: &str, fields: &BTreeMap<String, String>) -> Result<Change, String> {
    let with_field = |signal: NamedSignal, (name, value): (&String, &String)| {
        Ok::<_, String>(signal.with_field(name, number(name, value)?))
    };
    fields.iter().try_fold(NamedSignal::new(signal), with_field).map(Change::Emit)
}

pub(super) fn number(name: &str, text: &str) -> Result<Number, String> {
    let text = text.trim();
    let float = || text.parse().ok().filter(|it: &f64| it.is_finite()).map(Number::Float);
    let number = text.parse().map(Number::Bool).or_else(|_| text.parse().map(Number::Int));
    number
        .ok()
        .or_else(float)
        .ok_or_else(|| format!("`{name}` cannot be `{text}`, which is no number"))
}
