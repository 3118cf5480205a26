//! Laying one storage over another.

use fsm_template::parts::{is_library, is_variant};
use fsm_template::{Data, Diagnostic, Field, Rule, Value};

use super::Storage;

impl Storage {
    /// A copy with all that a newer storage holds, which wins where both have a value.
    #[doc(hidden)]
    pub fn overlaid(&self, newer: &Self) -> Result<Self, Diagnostic> {
        let mut storage = self.clone();
        for (id, root) in newer.roots() {
            let stored = storage.set(&id.clone().into(), overlay(self.root(id), root));
            stored
                .map_err(|error| Diagnostic::new(Rule::TooLarge, &root.span, error.to_string()))?;
        }
        Ok(storage)
    }
}

/// Compounds merge, except that a template or a set of parts is replaced whole, so that it keeps no key it has lost.
fn overlay(older: Option<&Value>, newer: &Value) -> Value {
    let compounds = older.and_then(Value::as_compound).zip(newer.as_compound());
    let Some((older, fields)) = compounds
        .filter(|_| newer.get("states").is_none() && !is_variant(newer) && !is_library(newer))
    else {
        return newer.clone();
    };
    let merged = fields.iter().map(|field| Field {
        value: overlay(older.get(&field.key), &field.value),
        key: field.key.clone(),
        key_span: field.key_span.clone(),
    });
    Value {
        data: Data::Compound(older.iter().cloned().chain(merged).collect()),
        span: newer.span.clone(),
    }
}
