//! Transition tables: a flat machine as the rows of a spreadsheet, or of a table in Markdown.

mod columns;
mod delimited;
mod lines;
mod machine;
mod meaning;
mod numbers;
mod piped;
mod rows;
mod spelling;
mod survey;

use std::ops::Range;
use std::sync::Arc;

use fsm_template::{Diagnostic, Diagnostics, Source, Value, text};

use self::machine::Machine;
use self::rows::for_each_row;
use self::survey::Survey;
use super::markdown::sections;
use super::placed::error;

pub(crate) use self::meaning::{CellReader, TABLE_HOOKS, in_quotes};

pub(super) fn parse(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    let source = Source::text(name, text::decode(name, bytes)?);
    let sections = sections(source.contents().unwrap_or_default());
    read(&source, &sections, warnings)?.ok_or_else(|| {
        let help = "start the table with a row such as `from,event,guard,after,to,action`";
        error(&source.span(0..0), "no row has the headings `from` and `to`", help)
    })
}

/// The one template of all the tables in some sections, if they have any.
pub(super) fn read(
    source: &Arc<Source>,
    sections: &[Range<usize>],
    warnings: &mut Diagnostics,
) -> Result<Option<Value>, Diagnostic> {
    // A row may use what a later one declares. Reading twice takes far less memory than keeping the rows.
    let mut survey = Survey::default();
    let header = for_each_row(source, sections, warnings, |row| survey.add(&row))?;
    let Some(header) = header else { return Ok(None) };
    let mut machine = Machine::new(header, survey);
    for_each_row(source, sections, &mut Diagnostics::default(), |row| machine.add(row, warnings))?;
    machine.finish().map(Some)
}
