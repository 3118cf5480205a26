//! Finding the parts of a template's value.

use fsm_template::Value;

/// A transition has one of these keys, or else it is tried on every tick.
pub(super) const TRIGGERS: [&str; 5] = ["on", "after", "every", "becomes", "condition"];

/// The template and its states, by id.
pub(crate) fn states_of(template: &Value) -> Vec<&Value> {
    let (mut states, mut open) = (Vec::new(), vec![template]);
    while let Some(state) = open.pop() {
        states.push(state);
        open.extend(list_of(state, "states").iter().rev().filter(|it| it.as_compound().is_some()));
    }
    states
}

pub(crate) fn transitions_of(state: &Value) -> &[Value] {
    list_of(state, "transitions")
}

/// A name, or each of a list.
pub(super) fn names(value: &Value) -> &[Value] {
    value.as_list().unwrap_or(std::slice::from_ref(value))
}

pub(crate) fn list_of<'a>(owner: &'a Value, key: &str) -> &'a [Value] {
    owner.get(key).and_then(Value::as_list).unwrap_or_default()
}
