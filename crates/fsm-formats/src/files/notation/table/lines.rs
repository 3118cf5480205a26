//! The lines in a cell.

use fsm_template::Diagnostic;

use super::columns::Cell;
use crate::files::notation::label::{AND, OR};
use crate::files::notation::placed::error;

const BREAKS: [&str; 5] = ["\n", "<br>", "<br/>", "<br />", "</br>"];

/// The text between all line breaks, those of HTML included.
fn between_breaks(text: &str) -> Vec<&str> {
    split_at_breaks(text, text.char_indices().map(|(at, _)| at))
}

/// The lines that are not blank. One goes on after a backslash, and inside quotes, braces and square brackets.
pub(super) fn lines(text: &str) -> Vec<String> {
    if !text.contains(['\n', '<']) {
        return vec![text.to_owned()];
    }
    let mut parts = text.split("\\\n");
    let first = parts.next().unwrap_or_default().to_owned();
    let text = parts.fold(first, |text, part| text + part.trim_start());
    let lines = match outer_places(&text) {
        Some(places) => split_at_breaks(&text, places),
        None => between_breaks(&text),
    };
    lines.into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

/// The parts of a `set` cell, between its semicolons and its line breaks.
pub(super) fn assignments(cell: &Cell) -> impl Iterator<Item = Cell> {
    let parts = between_breaks(&cell.text).into_iter().flat_map(|line| line.split(';'));
    let parts = parts.map(str::trim).filter(|it| !it.is_empty());
    parts.map(|part| Cell { text: part.into(), span: cell.span.clone() })
}

/// Leaves one line in a cell that holds one thing, or empties the cell if it has only breaks.
pub(super) fn join_lines(cell: &mut Option<Cell>, column: &str) -> Result<(), Diagnostic> {
    let Some(Cell { text, span }) = cell else { return Ok(()) };
    // A page's no-break spaces come along when a table is copied from it.
    let lines = lines(&text.replace('\u{a0}', " "));
    if !lines.iter().zip(lines.iter().skip(1)).all(|(line, next)| continues(line, next)) {
        let help = match column {
            "guard" => "join the conditions with `and` or `or`",
            "if" => "join the conditions with `&&` or `||`",
            _ => "write it on one line, or give each a row of its own",
        };
        return Err(error(span, format!("this `{column}` has several lines"), help));
    }
    *text = lines.join(" ");
    cell.take_if(|it| it.text.is_empty());
    Ok(())
}

/// Whether two lines can only be the halves of one label or condition.
fn continues(line: &str, next: &str) -> bool {
    let (line, next) = (format!("{line} "), format!(" {next}"));
    let is_joint = |it: &&str| line.ends_with(it) || next.starts_with(it);
    let has_operator = |c| line.trim_end().ends_with(c) || next.trim_start().starts_with(c);
    AND.iter().chain(&OR).any(is_joint)
        || "&|<>=/".chars().any(has_operator)
        || next.starts_with(" [")
}

fn split_at_breaks(text: &str, places: impl IntoIterator<Item = usize>) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in places {
        let is_here = |it: &&str| {
            text.get(at..at + it.len()).is_some_and(|here| here.eq_ignore_ascii_case(it))
        };
        if let Some(mark) = BREAKS.into_iter().find(is_here) {
            parts.push(text[start..at].trim());
            start = at + mark.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// Where a break may begin outside quotes and brackets. Nothing, if those do not pair up, as in `say :[`.
fn outer_places(text: &str) -> Option<Vec<usize>> {
    let (mut places, mut depth, mut is_quoted, mut is_escaped) =
        (Vec::new(), 0_usize, false, false);
    for (at, c) in text.char_indices() {
        match c {
            '"' if !is_escaped => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.checked_sub(1)?,
            '\n' | '<' if depth == 0 => places.push(at),
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    (depth == 0 && !is_quoted).then_some(places)
}
