//! The values in a script: those of variables, and the fields of signals.

use std::collections::BTreeMap;

use fsm_runtime::{NamedSignal, Number};
use fsm_template::ast::{PayloadField, Template};
use fsm_template::{Suggester, Value, snbt};

/// The fields of each signal of a template.
pub(super) struct Signals(BTreeMap<String, Vec<PayloadField>>);

impl Signals {
    pub(super) fn new(template: &Template) -> Self {
        let payloads = template.payloads.iter().cloned().chain(std::iter::repeat(Vec::new()));
        Self(template.signals.iter().map(|name| name.text.clone()).zip(payloads).collect())
    }

    /// Reads `NAME` or `NAME {FIELD: 3}`. A signal's own name comes first, whatever it looks like.
    pub(super) fn parse(&self, text: &str) -> Result<NamedSignal, String> {
        let mut whole = [text, text.trim()].into_iter();
        if let Some(name) = whole.find(|&name| self.0.contains_key(name)) {
            return Ok(NamedSignal::new(name));
        }
        let mut cuts = text.rmatch_indices('{').map(|(brace, _)| text.split_at(brace));
        let known = |(name, fields): (&str, _)| Some((self.0.get_key_value(name.trim())?, fields));
        let Some(((name, declared), fields)) = cuts.find_map(known) else {
            return self.unknown(text);
        };
        let fields = parse(fields)?;
        let mut signal = NamedSignal::new(name);
        for field in fields.fields() {
            let names = declared.iter().map(|it| it.name.text.as_str());
            if !names.clone().any(|it| it == field.key) {
                let nearest = Suggester::default().nearest(&field.key, names);
                let help = nearest.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
                return Err(format!("`{name}` has no field `{}`{help}", field.key));
            }
            signal = signal.with_field(&field.key, number_of(&field.key, &field.value)?);
        }
        Ok(signal)
    }

    /// A name that the template lacks is merely not taken, but values must not be lost with it.
    fn unknown(&self, text: &str) -> Result<NamedSignal, String> {
        let Some((name, rest)) = text.trim().split_once(' ') else {
            return Ok(NamedSignal::new(text));
        };
        if let Some(field) = self.0.get(name).and_then(|fields| fields.first()) {
            return Err(format!("write `emit {name} {{{}: VALUE}}`", field.name.text));
        }
        match Suggester::default().nearest(name, self.0.keys().map(String::as_str)) {
            Some(nearest) if rest.starts_with('{') => {
                Err(format!("the template has no signal `{name}`; did you mean `{nearest}`?"))
            }
            _ => Ok(NamedSignal::new(text)),
        }
    }
}

/// Reads what is given for the variable `name`.
pub(super) fn parse_number(name: &str, text: &str) -> Result<Number, String> {
    if text.is_empty() {
        return Err(format!("write `set {name} = VALUE`"));
    }
    number_of(name, &parse(text)?)
}

fn parse(text: &str) -> Result<Value, String> {
    snbt::parse("", text).map_err(|it| format!("in `{}`: {}", text.trim(), it.message))
}

fn number_of(name: &str, value: &Value) -> Result<Number, String> {
    value.as_number().ok_or_else(|| format!("`{name}` takes a finite number, `true` or `false`"))
}
