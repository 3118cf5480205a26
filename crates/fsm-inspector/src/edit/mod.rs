//! Changes to a template's text, which leave all else in it as it is.

mod dangling;
mod draft;
mod parts;
mod scan;
mod splice;
mod states;

use std::collections::BTreeMap;

use fsm_template::{Data, Value};
use serde::Deserialize;

use self::draft::{Draft, Place};
use self::parts::TRIGGERS;
use crate::document::Document;

pub(crate) use self::parts::{states_of, transitions_of};
pub(crate) use self::states::net_renames;

/// The keys of a state or a transition, with their values as a form shows them.
pub(crate) type Fields = BTreeMap<String, String>;

/// States go by their ids, where 0 is the template, and transitions by their places in their lists.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Edit {
    AddState {
        parent: usize,
        name: String,
    },
    Rename {
        state: usize,
        name: String,
    },
    Nest {
        state: usize,
        parent: usize,
    },
    DeleteState {
        state: usize,
    },
    AddTransition {
        state: usize,
        to: usize,
        signal: String,
    },
    MoveTransition {
        state: usize,
        item: usize,
        to: usize,
    },
    DeleteTransition {
        state: usize,
        item: usize,
    },
    /// Gives a key of a state, or of one of its transitions, the value of a form. An empty one removes it.
    Set {
        state: usize,
        item: Option<usize>,
        key: String,
        value: String,
    },
    /// The same, in place of the trigger that a transition has.
    SetTrigger {
        state: usize,
        item: usize,
        key: String,
        value: String,
    },
}

impl Edit {
    /// The new text.
    pub(crate) fn apply(self, document: &Document, text: String) -> Result<String, String> {
        let is_first = text.trim().is_empty() && matches!(self, Self::AddState { .. });
        let mut draft = Draft::new(document, if is_first { blank(document) } else { text })?;
        // The page numbers the states as they are written out.
        if states_of(&draft.template).iter().any(|state| state.get("use").is_some()) {
            return Err("a template that uses parts can only be edited as text".into());
        }
        let is_continued = draft.is_continued();
        self.make(&mut draft)?;
        if is_continued {
            draft.continue_lines()?;
        }
        Ok(draft.into_text())
    }

    fn make(self, draft: &mut Draft<'_>) -> Result<(), String> {
        let transitions = |state| Place { state, item: None };
        match self {
            Self::AddState { parent, name } => draft.add_state(parent, &name)?,
            Self::Rename { state, name } => draft.rename(state, &name)?,
            Self::Nest { state, parent } => draft.nest(state, parent)?,
            Self::DeleteState { state } => draft.delete_state(state)?,
            Self::AddTransition { state, to, signal } => {
                let fields = [("on", draft.name(&signal)), ("to", draft.name(&draft.name_of(to)?))];
                draft.insert(
                    transitions(state),
                    "transitions",
                    usize::MAX,
                    &draft.compound(&fields).into(),
                )?;
            }
            Self::MoveTransition { state, item, to } => {
                let piece = draft.remove(transitions(state), "transitions", item)?;
                draft.insert(transitions(state), "transitions", to, &piece)?;
            }
            Self::DeleteTransition { state, item } => {
                _ = draft.remove(transitions(state), "transitions", item)?;
            }
            Self::Set { state, item, key, value } => {
                fill(draft, Place { state, item }, &key, &value)?;
            }
            Self::SetTrigger { state, item, key, value } => {
                let place = Place { state, item: Some(item) };
                fill(draft, place, &key, &value)?;
                for other in TRIGGERS.into_iter().filter(|&other| other != key) {
                    draft.unset(place, other)?;
                }
            }
        }
        Ok(())
    }
}

/// What an empty file is taken for.
fn blank(document: &Document) -> String {
    let key = if document.is_json() { "\"states\"" } else { "states" };
    format!("{{\n  {key}: [\n  ]\n}}\n")
}

fn fill(draft: &mut Draft<'_>, place: Place, key: &str, value: &str) -> Result<(), String> {
    if value.trim().is_empty() {
        return draft.unset(place, key);
    }
    draft.set(place, key, &literal(draft, key, value))
}

/// What a form's value is written as. It is text, unless its key takes none or it has brackets or quotes.
fn literal(draft: &Draft<'_>, key: &str, value: &str) -> String {
    let is_flag = matches!(key, "final" | "parallel" | "endless" | "internal" | "pop");
    let is_number = matches!(key, "priority" | "among" | "tick_rate")
        || matches!(key, "after" | "every") && is_number(value);
    match key {
        _ if is_flag || is_number || is_literal(value) => value.trim().to_owned(),
        "initial" | "to" | "on" | "push" | "reset" | "name" | "history" | "condition" => {
            draft.name(value)
        }
        _ => draft.quoted(value),
    }
}

/// Any other delay is an expression.
fn is_number(value: &str) -> bool {
    fsm_template::snbt::parse("", value).is_ok_and(|it| it.as_number().is_some())
}

fn is_literal(value: &str) -> bool {
    value.trim_start().starts_with(['{', '[', '"'])
}

/// The reverse of [`literal`].
pub(crate) fn fields_of(compound: &Value) -> Fields {
    let shown = |value: &Value| match &value.data {
        Data::String(text)
            if !is_literal(text) && !text.trim().is_empty() && !text.contains(char::is_control) =>
        {
            text.clone()
        }
        _ => {
            let written = value.span.source().and_then(|it| it.contents()?.get(value.span.range()));
            written.filter(|it| !it.contains('\n')).map_or_else(|| one_line(value), str::to_owned)
        }
    };
    let fields = compound.fields();
    let own = fields.filter(|field| {
        !matches!(field.key.as_str(), "states" | "transitions" | "subtrees" | "behavior")
    });
    own.map(|field| (field.key.clone(), shown(&field.value))).collect()
}

/// In the format of its file.
fn one_line(value: &Value) -> String {
    let is_json = value.span.source().is_some_and(|source| crate::document::is_json(source.name()));
    let json = is_json.then(|| fsm_formats::export::to_json(value).ok()).flatten();
    json.map_or_else(
        || value.to_string(),
        |json| json.lines().map(str::trim).collect::<Vec<_>>().join(" "),
    )
}
