//! Putting a member into a list or a compound, and taking one out, in the layout that it has.
//!
//! A member that begins its line owns the comment lines right above it, and the comment that ends its
//! last line.

use std::ops::Range;

use super::scan;

const INDENT: &str = "  ";

/// The text of a member, without the indentation of its first line, and its comments.
#[derive(Default)]
pub(super) struct Piece {
    above: Vec<String>,
    text: String,
    behind: String,
}

impl From<String> for Piece {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Piece {
    fn needs_lines(&self) -> bool {
        !self.above.is_empty() || !self.behind.is_empty() || self.text.contains('\n')
    }

    /// As whole lines.
    fn lines(&self, indent: &str, comma: &str) -> String {
        let text = format!("{}{comma}{}", self.text, self.behind);
        let lines = self.above.iter().map(String::as_str).chain(scan::lines(&text));
        lines.flat_map(|line| [if line.is_empty() { "" } else { indent }, line, "\n"]).collect()
    }
}

pub(super) struct Container<'a> {
    text: &'a str,
    /// With its brackets.
    range: Range<usize>,
    members: Vec<Range<usize>>,
}

impl<'a> Container<'a> {
    pub(super) fn new(text: &'a str, range: Range<usize>) -> Self {
        Self { text, members: scan::members(text, &range), range }
    }

    /// The `null` that a key of JSON has.
    pub(super) fn null_of(&self, quoted_key: &str) -> Option<Range<usize>> {
        let is_it = |text: &str| text.starts_with(quoted_key) && text.ends_with("null");
        let member = self.members.iter().find(|&it| is_it(&self.text[it.clone()]))?;
        Some(member.end - "null".len()..member.end)
    }

    pub(super) fn index_at(&self, start: usize) -> usize {
        self.members.partition_point(|member| member.start < start)
    }

    /// The text with a new member before the one at `index`, or else at the end.
    pub(super) fn with(&self, index: usize, piece: &Piece) -> String {
        let changes = match (self.members.get(index), self.members.last()) {
            (Some(next), _) => vec![self.before(next, piece)],
            (None, Some(last)) => self.after(last, piece),
            (None, None) => vec![self.alone(piece)],
        };
        let mut text = self.text.to_owned();
        changes.iter().rev().for_each(|(at, new)| text.insert_str(*at, new));
        text
    }

    fn before(&self, next: &Range<usize>, piece: &Piece) -> (usize, String) {
        if self.begins_line(next.start) {
            return (self.block_start(next.start), piece.lines(self.indent(next.start), ","));
        }
        if !piece.needs_lines() {
            return (next.start, format!("{}, ", piece.text));
        }
        let indent = self.inner_indent();
        (next.start, format!("\n{}{indent}", piece.lines(&indent, ",")))
    }

    fn after(&self, last: &Range<usize>, piece: &Piece) -> Vec<(usize, String)> {
        let is_stacked = self.begins_line(last.start);
        if !is_stacked && !piece.needs_lines() {
            return vec![(last.end, format!(", {}", piece.text))];
        }
        let indent =
            if is_stacked { self.indent(last.start).to_owned() } else { self.inner_indent() };
        let comma = self.comma_after(last.end);
        match self.line_end(comma.map_or(last.end, |comma| comma + 1)) {
            Some(end) if comma.is_some() => vec![(end, piece.lines(&indent, ","))],
            Some(end) => vec![(last.end, ",".into()), (end, piece.lines(&indent, ""))],
            None if piece.behind.is_empty() => {
                vec![(last.end, format!(",\n{}", piece.lines(&indent, "").trim_end()))]
            }
            None => vec![(last.end, format!(",\n{}{indent}", piece.lines(&indent, "")))],
        }
    }

    fn alone(&self, piece: &Piece) -> (usize, String) {
        let inside = self.range.start + 1;
        let lines = piece.lines(&self.inner_indent(), "");
        match self.line_end(inside) {
            Some(end) => (end, lines),
            None if piece.needs_lines() => {
                (inside, format!("\n{lines}{}", self.indent(self.range.start)))
            }
            None => (inside, piece.text.clone()),
        }
    }

    /// The text without a member, and that member.
    pub(super) fn without(&self, index: usize) -> (String, Piece) {
        let Range { start, end } = self.members[index];
        let (comma, indent) = (self.comma_after(end), self.indent(start));
        let lines = scan::lines(&self.text[start..end]).into_iter();
        let lines = lines.map(|line| line.strip_prefix(indent).unwrap_or(line));
        let mut piece = Piece::from(lines.collect::<Vec<_>>().join("\n"));
        let earlier = index.checked_sub(1).and_then(|it| self.comma_after(self.members[it].end));
        let is_adjacent = comma.is_some_and(|comma| self.text[end..comma].trim().is_empty());
        let tail = comma.filter(|_| is_adjacent).map_or(end, |comma| comma + 1);
        let gone = match self.line_end(tail).filter(|_| self.begins_line(start)) {
            Some(line_end) => {
                let above = self.block_start(start)..self.line_start(start);
                piece.above = self.text[above.clone()]
                    .lines()
                    .map(|line| line.trim_start().to_owned())
                    .collect();
                self.text[tail..line_end].trim_end().clone_into(&mut piece.behind);
                above.start..line_end
            }
            None if is_adjacent && self.line_end(tail).is_none() => start..self.skip_blanks(tail),
            None => self.blank_start(start, earlier)..tail,
        };
        // A last member that had no comma leaves none before it.
        let stray = if comma.is_none() { earlier } else { comma.filter(|_| !is_adjacent) };
        let mut cuts: Vec<_> = stray.map(|at| at..at + 1).into_iter().chain([gone]).collect();
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
        let mut text = self.text.to_owned();
        for cut in cuts {
            text.replace_range(cut, "");
        }
        (text, piece)
    }

    /// Where the white space before `at` begins. It only spans lines back to a comma, since one of
    /// those may end a comment.
    fn blank_start(&self, at: usize, comma: Option<usize>) -> usize {
        let is_bare = |after: &usize| self.text[*after..at].trim().is_empty();
        let on_line = || self.text[..at].trim_end_matches([' ', '\t']).len();
        comma
            .map(|comma| comma + 1)
            .filter(is_bare)
            .unwrap_or_else(|| if self.begins_line(at) { at } else { on_line() })
    }

    fn comma_after(&self, at: usize) -> Option<usize> {
        Some(scan::skip_trivia(self.text, at)).filter(|&next| self.text[next..].starts_with(','))
    }

    fn skip_blanks(&self, at: usize) -> usize {
        self.text.len() - self.text[at..].trim_start_matches([' ', '\t']).len()
    }

    /// Where the next line begins, if no more than a comment or a backslash is left on this one.
    fn line_end(&self, at: usize) -> Option<usize> {
        let (rest, _) = self.text[at..].split_once('\n')?;
        (matches!(rest.trim(), "" | "\\") || is_comment(rest)).then_some(at + rest.len() + 1)
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn begins_line(&self, at: usize) -> bool {
        self.skip_blanks(self.line_start(at)) == at
    }

    fn indent(&self, at: usize) -> &'a str {
        &self.text[self.line_start(at)..self.skip_blanks(self.line_start(at))]
    }

    fn inner_indent(&self) -> String {
        let outer = self.indent(self.range.start);
        format!("{outer}{}", if outer.contains('\t') { "\t" } else { INDENT })
    }

    /// The start of the comment lines right above a member that begins its line.
    fn block_start(&self, at: usize) -> usize {
        let earlier = self.members[..self.index_at(at)].last();
        let (floor, mut start) =
            (earlier.map_or(self.range.start, |it| it.end), self.line_start(at));
        while self.line_start(start - 1) > floor
            && is_comment(&self.text[self.line_start(start - 1)..start])
        {
            start = self.line_start(start - 1);
        }
        start
    }
}

/// Whether a line, or the rest of one, is a comment and no more.
fn is_comment(text: &str) -> bool {
    let text = text.trim();
    let is_block =
        text.starts_with("/*") && text.find("*/").is_some_and(|end| end + 2 == text.len());
    is_block || (text.starts_with('#') || text.starts_with("//")) && !text.contains("*/")
}
