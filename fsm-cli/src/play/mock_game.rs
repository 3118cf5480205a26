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
pub(super) fn commands_to_predicates(value: Value) -> Value {
    if let Some(command) =
        value.get("command").filter(|_| value.as_compound().is_some_and(|it| it.len() == 1))
    {
        return command.clone();
    }
    let field = |field: Field| match (field.key.as_str(), field.value.as_str()) {
        ("type", Some("command")) => Field { value: "predicate".into(), ..field },
        _ => Field { value: commands_to_predicates(field.value), ..field },
    };
    let data = match value.data {
        Data::List(items) => Data::List(items.into_iter().map(commands_to_predicates).collect()),
        Data::Compound(fields) => Data::Compound(fields.into_iter().map(field).collect()),
        data => data,
    };
    Value { data, ..value }
}
