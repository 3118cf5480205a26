//! The templates in a save of version 1 may have keys of the user's own, which the language has since given a meaning.

use fsm_template::{Data, Value};

const OF_TEMPLATE: &[&str] = &["params", "vars", "reads", "signals", "private", "defer"];
const OF_STATE: &[&str] = &["vars", "tags", "defer"];
const OF_TRANSITION: &[&str] = &["if"];
const OF_SCORE: &[&str] = &["value"];

/// Removes those, so that the template runs as it did.
pub(crate) fn remove(template: &mut Value) {
    remove_from_state(template, OF_TEMPLATE);
}

fn remove_from_state(state: &mut Value, keys: &[&str]) {
    remove_keys(state, keys);
    let Data::Compound(fields) = &mut state.data else { return };
    for field in fields.fields_mut() {
        match (field.key.as_str(), &mut field.value.data) {
            ("states", Data::List(all)) => {
                all.iter_mut().for_each(|child| remove_from_state(child, OF_STATE));
            }
            ("transitions", Data::List(all)) => {
                all.iter_mut().for_each(|transition| remove_keys(transition, OF_TRANSITION));
            }
            ("behavior" | "subtrees", _) => remove_from_scores(&mut field.value),
            _ => {}
        }
    }
}

/// A score is known by the command in its `input`. A planner's fact of that name would be no text.
fn remove_from_scores(value: &mut Value) {
    if value.get("input").and_then(Value::as_str).is_some() {
        remove_keys(value, OF_SCORE);
    }
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(remove_from_scores),
        Data::Compound(fields) => {
            fields.fields_mut().iter_mut().for_each(|field| remove_from_scores(&mut field.value));
        }
        _ => {}
    }
}

fn remove_keys(value: &mut Value, keys: &[&str]) {
    if let Data::Compound(fields) = &mut value.data {
        fields.fields_mut().retain(|field| !keys.contains(&field.key.as_str()));
    }
}
