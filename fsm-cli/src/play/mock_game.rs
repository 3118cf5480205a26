//! A stand-in for the game: it records commands, and answers conditions as it is told to.

use std::collections::BTreeMap;

use fsm_runtime::{Bindings, Progress};
use fsm_template::ast::{HookBody, HookKind, Template};
use fsm_template::{Data, Field, Value};

use super::answers::Answers;
use super::journal::Journal;

pub(crate) struct MockGame {
    /// Every predicate and command condition of the template, and whether it passes.
    pub(super) conditions: BTreeMap<String, bool>,
    pub(super) answers: Answers,
    pub(super) journal: Journal,
}

impl MockGame {
    pub(super) fn new(template: &Template) -> Self {
        let conditions = template.hooks.iter().filter_map(|hook| match (hook.kind, &hook.body) {
            (HookKind::Predicate | HookKind::Command, HookBody::Text(text)) => {
                Some((text.clone(), false))
            }
            _ => None,
        });
        Self {
            conditions: conditions.collect(),
            answers: Answers::new(template),
            journal: Journal::new(),
        }
    }

    pub(super) fn bindings() -> Bindings<Self> {
        let mut bindings = Bindings::<Self>::new();
        bindings.mock_family().other_commands(|game, text| game.run(text));
        bindings.other_tasks(|game, text| game.run(text));
        bindings.other_inputs(|game, text| game.answers.inputs.get(text).map_or(0.0, |&it| it));
        bindings.other_predicates(|game, text| game.conditions.get(text) == Some(&true));
        bindings
    }

    fn run(&mut self, command: &str) -> Progress {
        self.journal.record(command);
        self.answers.actions.get(command).copied().unwrap_or(Progress::Success)
    }
}

/// Turns a valid template's command conditions into predicates. A host is not told whether a
/// command runs as an action or as a condition, and one text may be both.
pub(super) fn commands_to_predicates(value: &mut Value) {
    let command = value.get("command").filter(|it| it.as_str().is_some());
    if let Some(command) = command.filter(|_| value.fields().len() == 1) {
        *value = command.clone();
    }
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(commands_to_predicates),
        Data::Compound(fields) => {
            for Field { key, value, .. } in fields.fields_mut() {
                match key.as_str() {
                    "type" if value.as_str() == Some("command") => *value = "predicate".into(),
                    // These declare names of the user's, which may be `command` or `type` too.
                    "vars" | "signals" => {}
                    "params" | "with" | "parts" => convert_named(value),
                    _ => commands_to_predicates(value),
                }
            }
        }
        _ => {}
    }
}

/// Converts each value in a compound, or in a list of compounds, whatever its key.
fn convert_named(named: &mut Value) {
    match &mut named.data {
        Data::List(items) => items.iter_mut().for_each(convert_named),
        Data::Compound(fields) => {
            for field in fields.fields_mut() {
                commands_to_predicates(&mut field.value);
            }
        }
        _ => {}
    }
}
