//! The cells of Markdown's tables, with their places.

use std::ops::Range;
use std::sync::Arc;

use fsm_template::{Diagnostic, Rule, Source};

use super::columns::{Cell, Cells, MAX_COLUMNS, is_header, is_rule, too_many_cells};
use crate::files::lines::lines;

/// Where a line stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Elsewhere,
    InOurs,
    /// After one of our tables and an empty line.
    AfterGap,
    /// After one of our tables and some prose.
    AfterProse,
}

/// The rows of those tables in a section that have our header, that included.
pub(super) fn rows(
    source: &Arc<Source>,
    section: &Range<usize>,
) -> impl Iterator<Item = Result<Cells, Diagnostic>> {
    let lines = lines(source.contents().unwrap_or_default(), section.clone());
    let following = lines.clone().skip(1).map(|(_, line)| line).chain([""]);
    let mut place = Place::Elsewhere;
    lines.zip(following).filter_map(move |((at, line), next)| {
        let span = || source.span(at..at + line.len());
        let is_header = || is_header(split(line).map(|(_, it)| plain(it)));
        place = match place {
            _ if line.contains('|') && is_rule_line(next) && is_header() => Place::InOurs,
            Place::Elsewhere => Place::Elsewhere,
            Place::InOurs if line.contains('|') => Place::InOurs,
            _ if is_rule_line(next) => Place::Elsewhere,
            Place::InOurs | Place::AfterGap if line.is_empty() => Place::AfterGap,
            Place::AfterGap if line.starts_with('|') => Place::InOurs,
            Place::AfterProse if line.starts_with('|') => {
                let problem =
                    Diagnostic::new(Rule::Syntax, &span(), "this row is cut off from its table");
                return Some(Err(
                    problem.with_help("repeat the header above it, or move the text between")
                ));
            }
            _ => Place::AfterProse,
        };
        let cell = |(start, written): (usize, &str)| {
            let (start, text) = (
                at + start + written.len() - written.trim_start().len(),
                plain(written).trim().to_owned(),
            );
            (!text.is_empty())
                .then(|| Cell { text, span: source.span(start..start + written.trim().len()) })
        };
        (place == Place::InOurs).then(|| match split(line).nth(MAX_COLUMNS) {
            Some(_) => Err(too_many_cells(&span())),
            None => Ok(split(line).map(cell).collect()),
        })
    })
}

fn is_rule_line(line: &str) -> bool {
    line.contains('|') && split(line).all(|(_, cell)| is_rule(cell.trim()))
}

/// What stands between the bars, and where. Those at the ends of the line may be left out.
fn split(line: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let bars = line.match_indices('|').map(|(at, _)| at).filter(|&at| !line[..at].ends_with('\\'));
    let cells = bars.chain([line.len()]).scan(0, move |start, end| {
        let start = std::mem::replace(start, end + 1);
        Some((start, &line[start..end]))
    });
    cells.filter(move |&(start, cell)| !cell.is_empty() || start > 0 && start < line.len())
}

/// A cell's text without Markdown's escapes and marks for code, and without a link or the marks for bold or italics around all of it.
fn plain(cell: &str) -> String {
    let cell = cell.trim();
    let inside = |mark| cell.strip_prefix(mark)?.strip_suffix(mark).filter(|it| !it.contains(mark));
    let link = || Some(cell.strip_prefix('[')?.strip_suffix(')')?.split_once("](")?.0);
    let text = inside("**").or_else(|| inside("_")).or_else(link).unwrap_or(cell);
    if !has_whole_code_spans(text) {
        return unescaped(text);
    }
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 0 { unescaped(part) } else { part.trim().replace("\\|", "|") }
    };
    text.split('`').enumerate().map(part).collect()
}

fn has_whole_code_spans(text: &str) -> bool {
    text.matches('`').count().is_multiple_of(2)
}

fn unescaped(text: &str) -> String {
    let text =
        text.replace("&nbsp;", " ").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    "|*_[]<>#".chars().fold(text, |text, c| text.replace(&format!("\\{c}"), &c.to_string()))
}
