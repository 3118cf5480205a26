//! The lines of a text, with their places.

use std::ops::Range;

/// The lines in a range of a text, each without its padding and with where that begins.
pub(super) fn lines(text: &str, range: Range<usize>) -> Lines<'_> {
    Lines { start: range.start, rest: &text[range] }
}

#[derive(Clone)]
pub(super) struct Lines<'a> {
    /// Where `rest` is in the text.
    start: usize,
    rest: &'a str,
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        let start = self.start + line.len() - line.trim_start().len();
        *self = Self { start: self.start + line.len() + 1, rest };
        Some((start, line.trim()))
    }
}
