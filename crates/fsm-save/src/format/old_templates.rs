//! The templates in a save of version 1 may have keys of the user's own, which the language has since given a meaning, or
//! takes for misspellings.

use fsm_template::{Data, Diagnostics, Dialect, Field, Rule, Severity, Value, check};

const OF_TEMPLATE: &[&str] = &[
    "params", "vars", "reads", "signals", "private", "defer", "parts", "import", "use", "with",
    "budget",
];
const OF_STATE: &[&str] = &["vars", "tags", "defer", "use", "with", "children"];
const OF_TRANSITION: &[&str] = &["if"];
const OF_OPTION: &[&str] = &["commit"];
const OF_SCORE: &[&str] = &["value"];

/// Makes each template in a value run as it did. A storage has them at any depth, among other things.
pub(crate) fn upgrade(value: &mut Value) {
    let is_template =
        value.get("initial").is_some() && value.get("states").and_then(Value::as_list).is_some();
    if is_template {
        remove_from_state(value, OF_TEMPLATE);
        allow_near_misses(value);
    }
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(upgrade),
        Data::Compound(fields) => {
            let others =
                fields.fields_mut().iter_mut().filter(|it| !is_template || it.key != "states");
            others.for_each(|field| upgrade(&mut field.value));
        }
        _ => {}
    }
}

/// One that has none stays as it is, and so equal to the game's own copy.
fn allow_near_misses(template: &mut Value) {
    let mut found = Diagnostics::default();
    check(template, Dialect::default(), &mut found);
    if found.iter().any(|it| it.rule == Rule::UnknownKey && it.severity() == Severity::Error)
        && let Data::Compound(fields) = &mut template.data
    {
        let mut allowed = fields.get("allow").and_then(Value::as_list).unwrap_or_default().to_vec();
        allowed.push(Rule::UnknownKey.id().into());
        fields.insert(Field::new("allow", Data::List(allowed)));
    }
}

fn remove_from_state(state: &mut Value, keys: &[&str]) {
    remove_keys(state, keys);
    let Data::Compound(fields) = &mut state.data else { return };
    for field in fields.fields_mut() {
        match (field.key.as_str(), &mut field.value.data) {
            ("states", Data::List(all)) => {
                for child in all {
                    remove_from_state(child, OF_STATE);
                }
            }
            ("transitions", Data::List(all)) => {
                for transition in all {
                    remove_keys(transition, OF_TRANSITION);
                    remove_from_scores(transition);
                }
            }
            ("behavior" | "subtrees", _) => remove_from_scores(&mut field.value),
            _ => {}
        }
    }
}

/// A score is known by the command in its `input`, and an option by its `do`. A planner's fact of that name would be no text.
fn remove_from_scores(value: &mut Value) {
    if value.get("input").and_then(Value::as_str).is_some() {
        remove_keys(value, OF_SCORE);
    }
    if value.get("subtree").is_some() {
        remove_keys(value, &["with"]);
    }
    if value.get("name").is_some() {
        remove_keys(value, &["params"]);
    }
    if value.get("do").is_some() {
        remove_keys(value, OF_OPTION);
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
