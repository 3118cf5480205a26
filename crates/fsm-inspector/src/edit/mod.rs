//! Changes to a template's text, which leave all else in it as it is.

mod dangling;
mod draft;
mod mentions;
mod scan;
mod splice;
mod states;
mod values;

use serde::Deserialize;

use self::draft::Draft;
use crate::document::Document;
use crate::path::{Path, join};

pub(crate) use self::states::net_renames;

/// Each is about what is at `path`.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Edit {
    AddState {
        path: Path,
        name: String,
    },
    Rename {
        path: Path,
        name: String,
    },
    Nest {
        path: Path,
        parent: Path,
    },
    DeleteState {
        path: Path,
    },
    AddTransition {
        path: Path,
        signal: String,
        to: String,
    },
    /// Gives it what was typed in its field. Nothing removes a key.
    Set {
        path: Path,
        value: String,
    },
    /// Adds an item to a list, or gives a key a first value.
    Add {
        path: Path,
    },
    Remove {
        path: Path,
    },
    /// Moves an item within its list.
    Move {
        path: Path,
        to: usize,
    },
    /// Makes it another of its kinds.
    Switch {
        path: Path,
        to: String,
    },
}

impl Edit {
    /// The new text.
    pub(crate) fn apply(self, document: &Document, text: String) -> Result<String, String> {
        let is_first = text.trim().is_empty() && matches!(self, Self::AddState { .. });
        let mut draft = Draft::new(document, if is_first { blank(document) } else { text })?;
        let is_continued = draft.is_continued();
        self.make(&mut draft)?;
        if is_continued {
            draft.continue_lines()?;
        }
        Ok(draft.into_text())
    }

    fn make(self, draft: &mut Draft<'_>) -> Result<(), String> {
        match self {
            Self::AddState { path, name } => draft.add_state(&path, &name),
            Self::Rename { path, name } => draft.rename(&path, &name),
            Self::Nest { path, parent } => draft.nest(&path, parent),
            Self::DeleteState { path } => draft.delete_state(&path),
            Self::AddTransition { path, signal, to } => {
                let new = draft.compound(&[("on", draft.name(&signal)), ("to", draft.name(&to))]);
                draft.insert(&join(&path, "transitions"), usize::MAX, &new.into())
            }
            Self::Set { path, value } => draft.fill(&path, &value),
            Self::Add { path } => draft.add(&path),
            Self::Remove { path } => draft.remove(&path).map(drop),
            Self::Move { path, to } => {
                let piece = draft.remove(&path)?;
                draft.insert(&path[..path.len() - 1], to, &piece)
            }
            Self::Switch { path, to } => draft.switch(&path, &to),
        }
    }
}

/// What an empty file is taken for.
fn blank(document: &Document) -> String {
    let key = if document.is_json() { "\"states\"" } else { "states" };
    format!("{{\n  {key}: [\n  ]\n}}\n")
}
