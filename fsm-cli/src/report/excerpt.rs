//! The part of a line that a diagnostic shows.

use std::ops::Range;

use crate::escape::{escape, first, last};

/// The most characters that are shown before a span, of it, and after it.
const REACH: usize = 100;

/// Wide enough that the renderer does not cut an excerpt again.
pub(super) const MAX_WIDTH: usize = 4 * REACH;

/// The first line of a span with its surroundings, cut short and escaped.
pub(super) struct Excerpt {
    pub(super) text: String,
    pub(super) marked: Range<usize>,
}

impl Excerpt {
    /// O(1), however long the line is.
    pub(super) fn new(source: &str, span: Range<usize>) -> Self {
        let (before, rest) = source.split_at(source.floor_char_boundary(span.start));
        let marked = line_head(&rest[..rest.floor_char_boundary(span.len())]);
        let (lead, trail) = (line_tail(before), line_head(&rest[marked.len()..]));
        let hidden_before = before[..before.len() - lead.len()].chars().next_back();
        let hidden_after = rest[marked.len() + trail.len()..].chars().next();

        let (lead, marked) = (ellipsis(hidden_before).to_owned() + &show(lead), show(marked));
        let text = format!("{lead}{marked}{}{}", show(trail), ellipsis(hidden_after));
        Self { text, marked: lead.len()..lead.len() + marked.len() }
    }
}

fn line_head(text: &str) -> &str {
    first(text, REACH).split('\n').next().unwrap_or_default()
}

fn line_tail(text: &str) -> &str {
    last(text, REACH).rsplit('\n').next().unwrap_or_default()
}

fn ellipsis(hidden: Option<char>) -> &'static str {
    if hidden.is_some_and(|c| c != '\n') { "..." } else { "" }
}

/// Tabs are left for the renderer to expand.
fn show(text: &str) -> String {
    text.split('\t').map(escape).collect::<Vec<_>>().join("\t")
}
