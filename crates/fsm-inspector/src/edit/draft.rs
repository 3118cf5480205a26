//! A text and its template, which is parsed again after each change.

use std::ops::Range;

use fsm_template::Value;

use super::dangling::Member;
use super::parts::{TRIGGERS, states_of, transitions_of};
use super::scan;
use super::splice::{Container, Piece};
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
        match document.parse_as_written(&text) {
            (Some(template), _) => Ok(Self { document, text, template }),
            (None, problems) => Err(problems.to_string()),
        }
    }

    pub(super) fn into_text(self) -> String {
        self.text
    }

    /// Whether a backslash continues each of its lines, as in a function file.
    pub(super) fn is_continued(&self) -> bool {
        let lines = scan::lines(&self.text[self.template.span.range()]);
        lines.len() > 1 && lines.iter().rev().skip(1).all(|line| line.trim_end().ends_with('\\'))
    }

    pub(super) fn continue_lines(&mut self) -> Result<(), String> {
        let range = self.template.span.range();
        let lines = scan::lines(&self.text[range.clone()]);
        let ending = |line: &str| if line.trim_end().ends_with('\\') { "\n" } else { " \\\n" };
        let mut parts: Vec<_> = lines.into_iter().flat_map(|line| [line, ending(line)]).collect();
        parts.pop();
        self.adopt(replaced(&self.text, [(range, parts.concat().as_str())]))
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

    pub(super) fn set(&mut self, place: Place, key: &str, literal: &str) -> Result<(), String> {
        let owner = self.at(place)?;
        let container = Container::new(&self.text, owner.span.range());
        let old = owner.get(key).map(|it| it.span.range());
        let text = if let Some(old) = old.or_else(|| container.null_of(&self.quoted(key))) {
            replaced(&self.text, [(old, literal)])
        } else {
            let next = owner.fields().find(|it| rank(&it.key) > rank(key));
            let index = next.map_or(usize::MAX, |it| container.index_at(it.key_span.range().start));
            container.with(index, &self.field(key, literal).into())
        };
        self.adopt(text)?;
        // A value such as `1, final: true` parses, and is more than was asked for.
        let new = self.at(place).ok().and_then(|owner| owner.get(key));
        let is_whole = new.is_some_and(|it| &self.text[it.span.range()] == literal);
        if is_whole { Ok(()) } else { Err("that is not one value".into()) }
    }

    /// A key that is repeated goes each time.
    pub(super) fn unset(&mut self, place: Place, key: &str) -> Result<(), String> {
        loop {
            let owner = self.at(place)?;
            let Some(field) = owner.as_compound().and_then(|it| it.field(key)) else {
                return Ok(());
            };
            self.cut((owner.span.range(), field.key_span.range().start))?;
        }
    }

    pub(super) fn cut(&mut self, (container, start): Member) -> Result<Piece, String> {
        let container = Container::new(&self.text, container);
        let (text, piece) = container.without(container.index_at(start));
        self.adopt(text).map(|()| piece)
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
            self.set(owner, key, "[]")?;
        }
        self.adopt(self.list(owner, key)?.with(index, piece))
    }

    pub(super) fn remove(
        &mut self,
        owner: Place,
        key: &str,
        index: usize,
    ) -> Result<Piece, String> {
        self.at(owner)?.list(key).get(index).ok_or(STALE)?;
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
        list.as_list().ok_or_else(|| format!("`{key}` is not a list"))?;
        Ok(Container::new(&self.text, list.span.range()))
    }

    fn adopt(&mut self, text: String) -> Result<(), String> {
        *self =
            Self::new(self.document, text).map_err(|why| format!("that would not parse: {why}"))?;
        Ok(())
    }

    /// In quotes, unless the file does without them for its first state.
    pub(super) fn name(&self, name: &str) -> String {
        let first = self.template.list("states").first().and_then(|state| state.get("name"));
        let quotes = self.document.is_json()
            || first.is_some_and(|it| self.text[it.span.range()].starts_with(['"', '\'']));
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

/// Where a new key goes: a trigger reads best before its guard, and a long list at the end.
fn rank(key: &str) -> u8 {
    match key {
        "name" => 0,
        _ if TRIGGERS.contains(&key) => 1,
        "if" | "when" => 2,
        "states" | "transitions" => 4,
        _ => 3,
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
