//! The transitions of a template, with places that a person can look up.

use fsm_prove::TransitionInfo;
use fsm_template::{Data, Diagnostics, Field, Value};

/// A template that was built in Rust has no lines, so it is placed by paths.
pub(super) fn of_value(template: &Value) -> Result<Vec<TransitionInfo>, Diagnostics> {
    TransitionInfo::all(&template.clone().located_by_path("the template"))
}

/// A sketch's own places are in a text that nobody sees, but its Rust is quoted from them.
pub(super) fn of_sketch(name: &str, sketch: Value) -> Result<Vec<TransitionInfo>, Diagnostics> {
    let mut transitions = TransitionInfo::all(&sketch)?;
    let by_path = TransitionInfo::all(&unplaced(sketch).located_by_path(name))?;
    transitions.iter_mut().zip(by_path).for_each(|(it, placed)| it.span = placed.span);
    Ok(transitions)
}

fn unplaced(value: Value) -> Value {
    let field = |field: Field| Field::new(field.key, unplaced(field.value));
    Value::from(match value.data {
        Data::List(items) => Data::List(items.into_iter().map(unplaced).collect()),
        Data::Compound(fields) => Data::Compound(fields.into_iter().map(field).collect()),
        data => data,
    })
}
