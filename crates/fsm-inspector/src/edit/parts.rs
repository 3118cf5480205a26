//! Finding the parts of a template's value.

use fsm_template::Value;

/// A transition has one of these keys, or else it is tried on every tick.
pub(super) const TRIGGERS: [&str; 5] = ["on", "after", "every", "becomes", "condition"];

/// The template and its states, by id.
pub(crate) fn states_of(template: &Value) -> Vec<&Value> {
    let (mut states, mut open) = (Vec::new(), vec![template]);
    while let Some(state) = open.pop() {
        states.push(state);
        open.extend(state.list("states").iter().rev().filter(|it| it.as_compound().is_some()));
    }
    states
}

pub(crate) fn transitions_of(state: &Value) -> &[Value] {
    state.list("transitions")
}
