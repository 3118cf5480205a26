//! Writing a template in the ways that people do.

use fastrand::Rng;
use serde_json::Value as Json;

#[expect(clippy::struct_excessive_bools, reason = "each is drawn on its own")]
pub(crate) struct Layout {
    rng: Rng,
    pub(crate) is_json: bool,
    pub(crate) is_continued: bool,
    has_comments: bool,
    has_trailing_commas: bool,
    /// Repeated keys, `null` and `$schema`.
    has_unseen_keys: bool,
    /// How many containers in four have a member to a line.
    stacking: u8,
    indent: &'static str,
    notes: usize,
}

impl Layout {
    pub(crate) fn new(rng: &mut Rng) -> Self {
        let is_json = rng.bool();
        let is_continued = !is_json && rng.u8(..4) == 0;
        Self {
            is_json,
            is_continued,
            has_comments: !is_continued && rng.u8(..3) > 0,
            has_trailing_commas: rng.bool(),
            has_unseen_keys: rng.u8(..3) == 0,
            stacking: if is_continued { 4 } else { rng.u8(..=4) },
            indent: ["  ", "    ", "\t"][rng.usize(..3)],
            notes: 0,
            rng: rng.fork(),
        }
    }

    pub(crate) fn is_strict_json(&self) -> bool {
        self.is_json && !self.has_comments && !self.has_trailing_commas
    }

    pub(crate) fn print(&mut self, value: &Json) -> String {
        self.value(value, "") + "\n"
    }

    fn value(&mut self, value: &Json, outer: &str) -> String {
        let inner = format!("{outer}{}", self.indent);
        match value {
            Json::String(text) => self.text(text),
            Json::Array(items) => {
                let members = items.iter().map(|item| (self.value(item, &inner), true)).collect();
                format!("[{}]", self.members(members, outer))
            }
            Json::Object(fields) => {
                let mut members = Vec::new();
                for (key, value) in fields {
                    members
                        .push((format!("{}: {}", self.text(key), self.value(value, &inner)), true));
                }
                self.rng.shuffle(&mut members);
                if let Some((index, member)) = self.unseen(fields) {
                    members.insert(index, (member, false));
                }
                format!("{{{}}}", self.members(members, outer))
            }
            other => other.to_string(),
        }
    }

    fn unseen(&mut self, fields: &serde_json::Map<String, Json>) -> Option<(usize, String)> {
        let anywhere = self.rng.usize(..=fields.len());
        match self.rng.u8(..5) {
            _ if !self.has_unseen_keys => None,
            0 => self.rng.choice(fields.keys()).map(|key| (0, format!("{}: 0", self.text(key)))),
            1 if self.is_json => Some((anywhere, r#""on_exit": null"#.into())),
            2 if self.is_json => Some((anywhere, r#""$schema": "fsm.json""#.into())),
            _ => None,
        }
    }

    /// Each with whether it may have comments.
    fn members(&mut self, members: Vec<(String, bool)>, outer: &str) -> String {
        let (is_stacked, count) = (self.rng.u8(..4) < self.stacking, members.len());
        let newline = if self.is_continued { " \\\n" } else { "\n" };
        let next = format!("{newline}{outer}{}", self.indent);
        let mut parts = Vec::new();
        for (index, (member, is_noted)) in members.into_iter().enumerate() {
            let comma = if index + 1 < count || self.has_trailing_commas { "," } else { "" };
            let [above, behind] = [(); 2].map(|()| self.comment(is_stacked).filter(|_| is_noted));
            let gap = if is_stacked { next.as_str() } else { [" ", ""][self.rng.usize(..2)] };
            parts.extend(above.map(|above| format!("{gap}{above}")));
            parts.push(format!("{gap}{member}{comma}"));
            parts.extend(behind.map(|behind| format!(" {behind}")));
        }
        parts.extend(is_stacked.then(|| format!("{newline}{outer}")));
        parts.concat()
    }

    fn comment(&mut self, ends_line: bool) -> Option<String> {
        self.notes += 1;
        let note = format!("¶{}¶ it's \"é, ]", self.notes);
        match (self.rng.u8(..8), self.is_json) {
            _ if !self.has_comments => None,
            (0, true) => Some(format!("/*/ {note} */")),
            (0, false) if ends_line => Some(format!("# {note}")),
            (1, _) if ends_line => Some(format!("// {note}")),
            _ => None,
        }
    }

    fn text(&mut self, text: &str) -> String {
        let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match self.rng.u8(..4) {
            _ if self.is_json => Json::from(text).to_string(),
            0 if !self.is_continued => {
                format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
            }
            2.. if is_word => text.into(),
            _ => Json::from(text).to_string(),
        }
    }
}
