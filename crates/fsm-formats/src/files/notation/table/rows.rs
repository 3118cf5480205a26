//! The rows of a text's tables, without headers, rules and comments.

use std::ops::Range;
use std::sync::Arc;

use fsm_template::{Diagnostic, Diagnostics, Source, Span};

use super::columns::{COLUMNS, Cells, Columns, Row, is_header, is_rule};
use super::lines::join_lines;
use super::{delimited, piped};

/// What people put in a cell to show that it is meant to be empty.
const PLACEHOLDERS: [&str; 4] = ["-", "–", "—", "n/a"];

/// Gives the place of the first header, if there is one.
pub(super) fn for_each_row(
    source: &Arc<Source>,
    sections: &[Range<usize>],
    warnings: &mut Diagnostics,
    mut visit: impl FnMut(Row) -> Result<(), Diagnostic>,
) -> Result<Option<Span>, Diagnostic> {
    let mut table = Table { columns: Columns::default(), header: None, warnings };
    let mut add = |cells: Result<Cells, _>| table.row(cells?)?.map_or(Ok(()), &mut visit);
    for section in sections {
        let mut piped = piped::rows(source, section).peekable();
        if piped.peek().is_some() {
            piped.try_for_each(&mut add)?;
        } else {
            delimited::rows(source, section).try_for_each(&mut add)?;
        }
    }
    Ok(table.header)
}

struct Table<'a> {
    /// Those of the latest header.
    columns: Columns,
    header: Option<Span>,
    warnings: &'a mut Diagnostics,
}

impl Table<'_> {
    fn row(&mut self, mut cells: Cells) -> Result<Option<Row>, Diagnostic> {
        for cell in &mut cells {
            cell.take_if(|it| PLACEHOLDERS.iter().any(|blank| it.text.eq_ignore_ascii_case(blank)));
        }
        let filled = cells.iter().flatten();
        let Some(first) = filled.clone().next() else { return Ok(None) };
        if is_header(filled.clone().map(|it| &it.text)) {
            self.header.get_or_insert_with(|| first.span.clone());
            let mut warnings = Diagnostics::default();
            let columns = Columns::read(cells, &mut warnings)?;
            self.warnings.extend(warnings.into_iter().filter(|_| columns != self.columns));
            self.columns = columns;
            return Ok(None);
        }
        let is_comment = cells[0].as_ref().is_some_and(|it| it.text.starts_with("# "));
        if is_comment || filled.clone().all(|it| is_rule(&it.text)) {
            return Ok(None);
        }
        let mut row = self.columns.row(cells)?;
        for (cell, column) in row.iter_mut().zip(COLUMNS) {
            if !["action", "set"].contains(&column) {
                join_lines(cell, column)?;
            }
        }
        Ok(row.iter().any(Option::is_some).then_some(row))
    }
}
