//! A text and its template, which is parsed again after each change.

use std::ops::Range;

use fsm_template::Value;

use super::splice::{Container, Piece};
use super::{list_of, states_of, transitions_of};
use crate::document::Document;

const STALE: &str = "the text has changed, and that is no longer there";

pub(super) struct Draft<'a> {
    document: &'a Document,
    text: String,
    pub(super) template: Value,
}

/// A state, or one of its transitions.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) state: usize,
    pub(super) item: Option<usize>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(document: &'a Document, text: String) -> Result<Self, String> {
        if text.contains('\r') || text.starts_with('\u{feff}') {
            return Err("a draft has no byte order mark, and ends its lines with `\\n`".into());
        }
        match document.parse(&text) {
            (Some(template), _) => Ok(Self { document, text, template }),
            (None, problems) => Err(problems.to_string()),
        }
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    pub(super) fn at(&self, Place { state, item }: Place) -> Result<&Value, String> {
        let state = *states_of(&self.template).get(state).ok_or(STALE)?;
        let found = item.map_or(Some(state), |item| transitions_of(state).get(item));
        Ok(found.filter(|it| it.as_compound().is_some()).ok_or(STALE)?)
    }

    pub(super) fn name_of(&self, state: usize) -> Result<String, String> {
        let name = self.at(Place { state, item: None })?.get("name").and_then(Value::as_str);
        Ok(name.ok_or("that has no name")?.to_owned())
    }

    /// Gives a key a value, or removes it.
    pub(super) fn set(
        &mut self,
        place: Place,
        key: &str,
        literal: Option<&str>,
    ) -> Result<(), String> {
        let owner = self.at(place)?;
        let fields: Vec<_> = owner.as_compound().into_iter().flatten().collect();
        let members = fields.iter().map(|it| it.key_span.range().start..it.value.span.range().end);
        let container = Container::new(&self.text, owner.span.range(), members.collect());
        let start = owner.span.range().start;
        let text = match (fields.iter().find(|field| field.key == key), literal) {
            (Some(field), Some(literal)) => {
                replaced(&self.text, [(field.value.span.range(), literal)])
            }
            (Some(field), None) => {
                container.without(container.index_at(field.key_span.range().start)).0
            }
            (None, Some(literal)) => {
                // Long lists read best at the end.
                let is_list = |key: &str| matches!(key, "states" | "transitions");
                let before = fields.iter().find(|it| is_list(&it.key) && !is_list(key));
                let index =
                    before.map_or(usize::MAX, |it| container.index_at(it.key_span.range().start));
                container.with(index, &self.field(key, literal).into())
            }
            (None, None) => return Ok(()),
        };
        let count =
            fields.len() + usize::from(owner.get(key).is_none()) - usize::from(literal.is_none());
        self.adopt(text)?;
        // A value such as `1, final: true` parses, and is more than was asked for.
        let is_whole = |it: &Value| {
            it.span.range().start == start && it.as_compound().is_some_and(|it| it.len() == count)
        };
        if self.at(place).is_ok_and(is_whole) {
            Ok(())
        } else {
            Err("that is not one value".into())
        }
    }

    /// Adds an item to a list, which is made if it is not there. An index past its end appends.
    pub(super) fn insert(
        &mut self,
        owner: Place,
        key: &str,
        index: usize,
        piece: &Piece,
    ) -> Result<(), String> {
        if self.at(owner)?.get(key).is_none() {
            self.set(owner, key, Some("[]"))?;
        }
        self.adopt(self.list(owner, key)?.with(index, piece))
    }

    pub(super) fn remove(
        &mut self,
        owner: Place,
        key: &str,
        index: usize,
    ) -> Result<Piece, String> {
        list_of(self.at(owner)?, key).get(index).ok_or(STALE)?;
        let (text, piece) = self.list(owner, key)?.without(index);
        self.adopt(text).map(|()| piece)
    }

    /// The ranges do not overlap.
    pub(super) fn replace(&mut self, mut changes: Vec<(Range<usize>, &str)>) -> Result<(), String> {
        changes.sort_by_key(|(range, _)| range.start);
        self.adopt(replaced(&self.text, changes))
    }

    fn list(&self, owner: Place, key: &str) -> Result<Container<'_>, String> {
        let list = self.at(owner)?.get(key).ok_or(STALE)?;
        let items = list.as_list().ok_or_else(|| format!("`{key}` is not a list"))?;
        Ok(Container::new(
            &self.text,
            list.span.range(),
            items.iter().map(|it| it.span.range()).collect(),
        ))
    }

    fn adopt(&mut self, text: String) -> Result<(), String> {
        *self =
            Self::new(self.document, text).map_err(|why| format!("that would not parse: {why}"))?;
        Ok(())
    }

    /// In quotes, unless the file does without them for its first state.
    pub(super) fn name(&self, name: &str) -> String {
        let first = list_of(&self.template, "states").first().and_then(|state| state.get("name"));
        let quotes = first.is_none_or(|it| self.text[it.span.range()].starts_with(['"', '\'']));
        let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !["true", "false"].iter().any(|word| name.eq_ignore_ascii_case(word));
        if is_word && !quotes { name.to_owned() } else { self.quoted(name) }
    }

    pub(super) fn quoted(&self, text: &str) -> String {
        if self.document.is_json() {
            serde_json::Value::from(text).to_string()
        } else {
            Value::from(text).to_string()
        }
    }

    pub(super) fn compound(&self, fields: &[(&str, String)]) -> String {
        let fields: Vec<_> = fields.iter().map(|(key, literal)| self.field(key, literal)).collect();
        format!("{{ {} }}", fields.join(", "))
    }

    fn field(&self, key: &str, literal: &str) -> String {
        let is_bare =
            !self.document.is_json() && key.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        if is_bare {
            format!("{key}: {literal}")
        } else {
            format!("{}: {literal}", self.quoted(key))
        }
    }
}

/// The ranges are in order.
fn replaced<'a>(text: &str, changes: impl IntoIterator<Item = (Range<usize>, &'a str)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in changes {
        result.extend([&text[done..range.start], new]);
        done = range.end;
    }
    result + &text[done..]
}
