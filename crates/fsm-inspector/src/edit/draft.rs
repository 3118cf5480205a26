//! A text and its template, which is parsed again after each change.

use std::ops::Range;

use fsm_template::Value;

use super::dangling::Member;
use super::scan;
use super::splice::{Container, Piece};
use crate::document::Document;
use crate::form::Shape;
use crate::path::{Step, follow};

const STALE: &str = "the text has changed, and that is no longer there";

pub(super) struct Draft<'a> {
    pub(super) document: &'a Document,
    text: String,
    pub(super) template: Value,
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

    pub(super) fn text(&self) -> &str {
        &self.text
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

    pub(super) fn at(&self, path: &[Step]) -> Result<&Value, String> {
        Ok(follow(&self.template, path).ok_or(STALE)?)
    }

    /// Replaces a value, or adds a key to a compound.
    pub(super) fn set(&mut self, path: &[Step], literal: &str) -> Result<(), String> {
        let text = match (follow(&self.template, path), path) {
            (Some(old), [_, ..]) => replaced(&self.text, [(old.span.range(), literal)]),
            (None, [owner @ .., Step::Key(key)]) => self.with_key(owner, key, literal)?,
            _ => return Err(STALE.into()),
        };
        self.adopt(text)?;
        // A value such as `1, final: true` parses, and is more than was asked for.
        let is_whole = self.at(path).is_ok_and(|it| &self.text[it.span.range()] == literal);
        if is_whole { Ok(()) } else { Err("that is not one value".into()) }
    }

    fn with_key(&self, path: &[Step], key: &str, literal: &str) -> Result<String, String> {
        let owner = Some(self.at(path)?).filter(|it| it.as_compound().is_some()).ok_or(STALE)?;
        let (container, shape) = (Container::new(&self.text, owner.span.range()), Shape::at(path));
        if let Some(null) = container.null_of(&self.quoted(key)) {
            return Ok(replaced(&self.text, [(null, literal)]));
        }
        let next = owner.fields().find(|it| rank(&it.key, &shape) > rank(key, &shape));
        let index = next.map_or(usize::MAX, |it| container.index_at(it.key_span.range().start));
        Ok(container.with(index, &format!("{}: {literal}", self.key(key)).into()))
    }

    /// Removes what is there, if anything is. A key that is repeated goes each time.
    pub(super) fn unset(&mut self, path: &[Step]) -> Result<(), String> {
        let [owner @ .., Step::Key(key)] = path else { return self.remove(path).map(drop) };
        while self.at(owner)?.get(key).is_some() {
            self.remove(path)?;
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, path: &[Step]) -> Result<Piece, String> {
        let (last, owner) = path.split_last().ok_or("that is the template itself")?;
        let (owner, value) = (self.at(owner)?, self.at(path)?);
        let key = owner.fields().find(|it| last.is(&it.key)).map(|it| &it.key_span);
        self.cut((owner.span.range(), key.unwrap_or(&value.span).range().start))
    }

    pub(super) fn cut(&mut self, (container, start): Member) -> Result<Piece, String> {
        let container = Container::new(&self.text, container);
        let (text, piece) = container.without(container.index_at(start));
        self.adopt(text).map(|()| piece)
    }

    /// Adds an item to a list, which is made if it is not there. An index past its end appends.
    pub(super) fn insert(
        &mut self,
        path: &[Step],
        index: usize,
        piece: &Piece,
    ) -> Result<(), String> {
        if self.at(path).is_err() {
            self.set(path, "[]")?;
        }
        let list =
            Some(self.at(path)?).filter(|it| it.as_list().is_some()).ok_or("that is not a list")?;
        self.adopt(Container::new(&self.text, list.span.range()).with(index, piece))
    }

    /// The ranges do not overlap.
    pub(super) fn replace(
        &mut self,
        mut changes: Vec<(Range<usize>, String)>,
    ) -> Result<(), String> {
        changes.sort_by_key(|(range, _)| range.start);
        self.adopt(replaced(&self.text, changes.iter().map(|(range, new)| (range.clone(), &**new))))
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
        let fields: Vec<_> =
            fields.iter().map(|(key, literal)| format!("{}: {literal}", self.key(key))).collect();
        if fields.is_empty() { "{}".into() } else { format!("{{ {} }}", fields.join(", ")) }
    }

    pub(super) fn key(&self, key: &str) -> String {
        let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if is_word && !self.document.is_json() { key.to_owned() } else { self.quoted(key) }
    }
}

/// Where a new key goes: a trigger reads best before its guard, and a long list at the end.
fn rank(key: &str, owner: &Shape) -> u8 {
    match key {
        _ if owner.is_map() => 3,
        "name" => 0,
        _ if owner.kinds().contains(&key) => 1,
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
