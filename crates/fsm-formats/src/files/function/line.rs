//! Joining continued lines, with the way back to the file.

use std::ops::Range;
use std::sync::Arc;

use fsm_template::{Diagnostic, Rule, Source, Span};

use crate::files::limits::Budget;
use crate::files::lines::{Lines, lines};
use crate::files::notes::Notes;

/// One command, joined from the lines that it was written on.
#[derive(Clone, Debug)]
pub struct Line {
    source: Arc<Source>,
    text: String,
    /// Where each part starts, in `text` and in the file. There is at least one.
    parts: Vec<(u32, u32)>,
    /// The length of a leading `$` or `/`.
    prefix: usize,
}

impl Line {
    /// The command, without a leading `/` or a macro line's `$`.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text[self.prefix..]
    }

    /// Whether the line starts with `$`, so that the game fills in each `$(name)`.
    #[must_use]
    pub fn is_macro(&self) -> bool {
        self.text.starts_with('$')
    }

    /// Where these bytes of [`text`](Self::text) are in the file.
    #[must_use]
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let clamp = |at: usize| at.min(self.text().len()) + self.prefix;
        let (start, end) = (clamp(bytes.start), clamp(bytes.end));
        let first = self.in_file(start);
        self.source.span(first..if end > start { self.in_file(end - 1) + 1 } else { first })
    }

    /// Where the whole command is in the file.
    #[must_use]
    pub fn whole_span(&self) -> Span {
        self.span(0..self.text().len())
    }

    fn in_file(&self, at: usize) -> usize {
        let part = self.parts.partition_point(|&(start, _)| start as usize <= at) - 1;
        let (in_text, in_file) = self.parts[part];
        in_file as usize + (at - in_text as usize)
    }

    fn push(&mut self, part: &str, in_file: usize) {
        let narrow = |offset| u32::try_from(offset).unwrap_or(u32::MAX);
        self.parts.push((narrow(self.text.len()), narrow(in_file)));
        self.text.push_str(part);
    }

    fn warn(&self, bytes: Range<usize>, message: &str, help: &str) -> Diagnostic {
        Diagnostic::new(Rule::GameDiffers, &self.span(bytes), message).with_help(help)
    }
}

/// The commands of a text whose lines end in `\n`.
pub(in crate::files) fn split_lines(
    source: &Arc<Source>,
    budget: &mut Budget,
    notes: &mut Notes,
) -> Result<Vec<Line>, Diagnostic> {
    let text = source.contents().unwrap_or_default();
    let mut rows = lines(text, 0..text.len());
    let mut lines = Vec::new();
    while let Some(mut line) = join(source, &mut rows, notes) {
        if line.text.starts_with('#') {
            check_comment(&line, notes);
            continue;
        }
        if line.text.starts_with('/') {
            notes.say(line.warn(
                0..1,
                "the game refuses a `/` before a command in a function",
                "remove it",
            ));
        }
        line.prefix = usize::from(line.text.starts_with(['/', '$']));
        budget.read_commands(1).map_err(|limit| limit.at(&line.whole_span()))?;
        lines.push(line);
    }
    Ok(lines)
}

fn join(source: &Arc<Source>, rows: &mut Lines<'_>, notes: &mut Notes) -> Option<Line> {
    let (mut start, mut row) = rows.find(|(_, row)| !row.is_empty())?;
    let parts = Vec::with_capacity(1);
    let mut line = Line { source: Arc::clone(source), text: String::new(), parts, prefix: 0 };
    while let Some(part) = row.strip_suffix('\\') {
        line.push(part, start);
        let Some(next) = rows.next() else {
            let (end, message) =
                (line.text.len(), "the game refuses a backslash that ends the file");
            notes.say(line.warn(end..end, message, "remove it"));
            return Some(line);
        };
        (start, row) = next;
    }
    line.push(row, start);
    Some(line)
}

/// A comment that ends in a backslash swallows the next line, which is rarely meant.
fn check_comment(comment: &Line, notes: &mut Notes) {
    let mut starts = comment.parts.iter().skip(1).map(|&(start, _)| start as usize);
    if let Some(start) = starts.find(|&start| comment.text[start..].starts_with("data ")) {
        let message = "this command is part of the comment above, which ends in a backslash";
        let warning = Diagnostic::new(
            Rule::SkippedCommand,
            &comment.span(start..comment.text.len()),
            message,
        );
        notes.say(warning.with_help("remove the backslash, or start this line with `#`"));
    }
}
