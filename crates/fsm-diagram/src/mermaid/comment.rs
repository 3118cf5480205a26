//! The `%% fsm` comments, which hold what no box or arrow can say.

use std::fmt;
use std::fmt::Formatter;

use fsm_template::keys::{HOOKS, NUMERIC_KEYS, STATE_KEYS, TEMPLATE_KEYS};
use fsm_template::{Compound, Data, Field, SCHEMA_KEY, Value};

use super::escape::escape_comment;

/// The keys of a template or a state that boxes and arrows say, hooks aside.
const DRAWN: &[&str] =
    &["name", "initial", "states", "transitions", "final", "endless", "parallel", "history"];

/// The keys that say nothing about how a machine runs, once its parts are written out.
const LEFT_OUT: &[&str] = &["parts", "import", "use", "with", "ident", SCHEMA_KEY];

/// Whether a key of a template or a state goes in its comment, as all do that have no other place.
pub(super) fn is_undrawn(key: &str) -> bool {
    let is_drawn = DRAWN.contains(&key) || HOOKS.iter().any(|(hook, _)| *hook == key);
    (TEMPLATE_KEYS.contains(&key) || STATE_KEYS.contains(&key))
        && !is_drawn
        && !LEFT_OUT.contains(&key)
}

pub(super) fn keys(
    value: Option<&Value>,
    is_wanted: fn(&str) -> bool,
) -> impl Iterator<Item = Field> {
    value.into_iter().flat_map(Value::fields).filter(move |it| is_wanted(&it.key)).cloned()
}

pub(super) fn comment(
    f: &mut Formatter<'_>,
    id: &str,
    keys: impl Iterator<Item = Field>,
) -> fmt::Result {
    let mut keys = Value::from(keys.collect::<Compound>());
    if keys.fields().len() == 0 {
        return Ok(());
    }
    free_of_parts(&mut keys, "");
    let space = if id.is_empty() { "" } else { " " };
    writeln!(f, "  %% fsm{space}{id}: {}", escape_comment(&keys.to_string()))
}

/// A value that is written out still names the parameters of its part, and has a subtree's node in place of its name. No
/// file can have either.
fn free_of_parts(value: &mut Value, key: &str) {
    match &mut value.data {
        Data::Compound(fields)
            if let Some(node) = fields.get("subtree").filter(|it| it.as_compound().is_some()) =>
        {
            *fields = node
                .fields()
                .chain(fields.iter().filter(|it| it.key != "subtree"))
                .cloned()
                .collect();
            free_of_parts(value, key);
        }
        Data::Compound(fields) => {
            for field in fields.fields_mut() {
                free_of_parts(&mut field.value, if key == "vars" { "start" } else { &field.key });
            }
        }
        Data::List(items) => items.iter_mut().for_each(|it| free_of_parts(it, key)),
        Data::String(text) if NUMERIC_KEYS.contains(&key) => {
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
            let spell = |word: &str| {
                let (name, rest) = word.split_at(word.trim_end_matches(|c| !is_in_name(c)).len());
                value
                    .span
                    .parameter(name)
                    .map_or_else(|| word.to_owned(), |it| format!("{it}{rest}"))
            };
            value.data =
                match value.span.parameter(text).filter(|_| !["if", "value"].contains(&key)) {
                    Some(number) => Value::from(number).data,
                    None => {
                        Data::String(text.split_inclusive(|c| !is_in_name(c)).map(spell).collect())
                    }
                };
        }
        _ => {}
    }
}
