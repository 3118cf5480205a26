//! Transition tables: a flat machine as the rows of a spreadsheet, or of a table in Markdown.

mod columns;
mod delimited;
mod machine;
mod piped;
mod spelling;

use fsm_template::{Diagnostic, Diagnostics, Rule, Source, Value, text};

use self::columns::{Cells, Columns, is_header, is_rule};
use self::machine::Machine;
use super::markdown::sections;

/// What people put in a cell to show that it is meant to be empty.
const PLACEHOLDERS: [&str; 4] = ["-", "–", "—", "n/a"];

pub(super) fn parse(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    let source = Source::text(name, text::decode(name, bytes)?);
    let mut table = Table { columns: Columns::default(), machine: None, warnings };
    for section in sections(source.contents().unwrap_or_default()) {
        let mut piped = piped::rows(&source, &section).peekable();
        if piped.peek().is_some() {
            piped.try_for_each(|cells| table.add(cells?))?;
        } else {
            delimited::rows(&source, &section).try_for_each(|cells| table.add(cells?))?;
        }
    }
    let machine = table.machine.ok_or_else(|| {
        Diagnostic::new(Rule::Syntax, &source.span(0..0), "no row has the headings `from` and `to`")
            .with_help("start the table with a row such as `from,event,guard,after,to,action`")
    });
    machine?.finish()
}

struct Table<'a> {
    /// Those of the latest header.
    columns: Columns,
    /// It is there from the first header on.
    machine: Option<Machine>,
    warnings: &'a mut Diagnostics,
}

impl Table<'_> {
    fn add(&mut self, mut cells: Cells) -> Result<(), Diagnostic> {
        for cell in &mut cells {
            cell.take_if(|it| PLACEHOLDERS.iter().any(|blank| it.text.eq_ignore_ascii_case(blank)));
        }
        let filled = cells.iter().flatten();
        let Some(first) = filled.clone().next() else { return Ok(()) };
        if is_header(filled.clone().map(|it| &it.text)) {
            self.machine.get_or_insert_with(|| Machine::new(first.span.clone()));
            let mut warnings = Diagnostics::default();
            let columns = Columns::read(cells, &mut warnings)?;
            self.warnings.extend(warnings.into_iter().filter(|_| columns != self.columns));
            self.columns = columns;
            return Ok(());
        }
        let is_comment = cells[0].as_ref().is_some_and(|it| it.text.starts_with("# "));
        if is_comment || filled.clone().all(|it| is_rule(&it.text)) {
            return Ok(());
        }
        let row = self.columns.row(cells)?;
        match &mut self.machine {
            Some(machine) if row.iter().any(Option::is_some) => machine.add(row),
            _ => Ok(()),
        }
    }
}
