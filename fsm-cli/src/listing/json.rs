//! Paths as one JSON object.

use fsm_prove::{Path, Paths, TransitionInfo};
use serde_json::{Value, json};

use crate::report::json::{add_trace, place};

pub(crate) fn object(found: &Paths) -> Value {
    json!({
        "transitions": found.transitions.iter().map(transition).collect::<Value>(),
        "paths": found.paths.iter().map(path).collect::<Value>(),
        "impossible": found.impossible,
        "undecided": found.undecided,
    })
}

fn transition(transition: &TransitionInfo) -> Value {
    let mut object = place(transition.span.location());
    object["from"] = json!(transition.from);
    object["to"] = json!(transition.to);
    object["label"] = json!(transition.label);
    object
}

fn path(path: &Path) -> Value {
    let mut object = json!({ "covers": path.covers });
    add_trace(&mut object, &path.trace);
    object
}
