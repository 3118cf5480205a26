//! Finding a table's header, and reading its cells with their places.

use std::iter;
use std::ops::Range;
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};
use fsm_template::{Diagnostic, Diagnostics, Rule, Source, Span, Suggester};

use super::spelling::spells;

const COLUMNS: [&str; 9] =
    ["from", "event", "guard", "after", "to", "action", "priority", "if", "set"];
/// These are so short that many a heading of notes, such as `id`, is nearly one of them.
const SHORT_COLUMNS: [&str; 2] = ["if", "set"];
/// The language's own names for some of the columns.
const ALIASES: [(&str, &str); 3] = [("on", "event"), ("when", "guard"), ("condition", "guard")];
/// The language's other keys, which whoever heads a column with one expects to take effect.
const UNREAD_KEYS: &[&str] = &[
    "every",
    "becomes",
    "push",
    "pop",
    "internal",
    "reset",
    "name",
    "ident",
    "wait",
    "chance",
    "command",
    "raise",
    "not",
    "all",
    "any",
    "in",
    "on_enter",
    "on_tick",
    "on_exit",
    "on_pause",
    "on_resume",
    "on_cancel",
    "initial",
    "final",
    "states",
    "transitions",
    "parallel",
    "history",
    "endless",
    "never",
    "budget",
    "allow",
    "vars",
    "params",
    "reads",
    "signals",
    "private",
    "defer",
    "tags",
    "tag",
];
const DELIMITERS: [u8; 4] = *b",;\t|";
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;
const MAX_TITLE_ROWS: usize = 1000;

/// A cell that is not blank, without its padding.
pub(super) struct Cell {
    pub(super) text: String,
    pub(super) span: Span,
}

/// The cells of a row, in the order of [`COLUMNS`].
pub(super) type Row = [Option<Cell>; COLUMNS.len()];

pub(super) struct Sheet<'a> {
    source: &'a Arc<Source>,
    delimiter: u8,
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    /// The bytes of `record` in the source.
    bytes: Range<usize>,
    /// For each of the file's columns, its place in a [`Row`].
    columns: Vec<Option<usize>>,
}

impl<'a> Sheet<'a> {
    /// The delimiter is the one that gives the earliest header.
    pub(super) fn open(
        source: &'a Arc<Source>,
        warnings: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        let sheets = DELIMITERS.into_iter().filter_map(|it| Self::at_header(source, it));
        let mut sheet = sheets.min_by_key(|sheet| sheet.bytes.start).ok_or_else(|| {
            Diagnostic::new(
                Rule::Syntax,
                &source.span(0..0),
                "no row has the headings `from` and `to`",
            )
            .with_help("start the table with a row such as `from,event,guard,after,to,action`")
        })?;
        sheet.read_header(warnings).map(|()| sheet)
    }

    pub(super) fn header_span(&self) -> Span {
        self.source.span(self.bytes.clone())
    }

    /// The next row that has a cell in a known column, and is neither a comment nor the header again.
    pub(super) fn next_row(&mut self) -> Result<Option<Row>, Diagnostic> {
        while self.advance() {
            if self.is_header() {
                continue;
            }
            let row = self.row()?;
            let is_comment = self.record.get(0).is_some_and(|cell| cell.starts_with("# "));
            if !is_comment && row.iter().any(Option::is_some) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    fn at_header(source: &'a Arc<Source>, delimiter: u8) -> Option<Self> {
        // Building a reader takes longer than reading a small table.
        let text = source.contents().filter(|text| text.contains(char::from(delimiter)))?;
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let reader = builder.from_reader(text.as_bytes());
        // The parser passes over a byte order mark, which is still here if the file had two.
        let start = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let (record, columns) = Default::default();
        let mut sheet = Self { source, delimiter, reader, record, bytes: start..start, columns };
        let rows = iter::from_fn(|| sheet.advance().then(|| sheet.is_header()));
        rows.take(MAX_TITLE_ROWS).any(|is_header| is_header).then_some(sheet)
    }

    /// Valid text in memory cannot fail to be read, since rows may differ in length.
    fn advance(&mut self) -> bool {
        let is_read = self.reader.read_record(&mut self.record).unwrap_or(false);
        let end = usize::try_from(self.reader.position().byte()).unwrap_or(usize::MAX);
        let text = self.source.contents().unwrap_or_default();
        let raw = text.get(self.bytes.end..end).unwrap_or_default();
        self.bytes = end - raw.trim_start_matches('\n').len()..end;
        is_read
    }

    fn is_header(&self) -> bool {
        let has = |name| self.record.iter().any(|cell| unpad(cell).eq_ignore_ascii_case(name));
        has("from") && has("to")
    }

    fn read_header(&mut self, warnings: &mut Diagnostics) -> Result<(), Diagnostic> {
        for cell in self.cells()? {
            let column = cell.as_ref().and_then(|cell| column_of(cell, warnings));
            if let Some(cell) = cell.filter(|_| column.is_some() && self.columns.contains(&column))
            {
                let message = format!("the column `{}` is repeated", cell.text);
                return Err(Diagnostic::new(Rule::Syntax, &cell.span, message));
            }
            self.columns.push(column);
        }
        Ok(())
    }

    fn row(&self) -> Result<Row, Diagnostic> {
        let mut row = Row::default();
        for (index, cell) in self.cells()?.into_iter().enumerate() {
            match (self.columns.get(index), cell) {
                (Some(&Some(column)), cell) => row[column] = cell,
                (None, Some(cell)) => {
                    let help =
                        "put quotes around a cell that holds the delimiter, or add a heading";
                    let problem =
                        Diagnostic::new(Rule::Syntax, &cell.span, "this cell has no heading");
                    return Err(problem.with_help(help));
                }
                _ => {}
            }
        }
        Ok(row)
    }

    /// The parser keeps no places for cells, so they are measured against the text. That also
    /// shows up the stray quotes which it forgives.
    fn cells(&self) -> Result<Vec<Option<Cell>>, Diagnostic> {
        if self.record.len() > MAX_COLUMNS {
            let message = format!("this row has more than {MAX_COLUMNS} cells");
            return Err(Diagnostic::new(Rule::TooLarge, &self.header_span(), message));
        }
        let (text, mut start) = (self.source.contents().unwrap_or_default(), self.bytes.start);
        let measure = |cell: &str| {
            let rest = text.get(start..).unwrap_or_default();
            let written = self.written(cell, rest).ok_or_else(|| {
                Diagnostic::new(
                    Rule::Syntax,
                    &self.source.span(start..text.ceil_char_boundary(start + 1)),
                    "this cell's quotes do not match",
                )
                .with_help("put quotes around the whole cell, and double those inside it")
            })?;
            let at = start + written.len() - written.trim_start().len();
            start += written.len() + 1;
            let text = if written.starts_with('"') {
                cell.trim().to_owned()
            } else {
                unpad(cell).into_owned()
            };
            Ok((!text.is_empty())
                .then(|| Cell { text, span: self.source.span(at..at + written.trim().len()) }))
        };
        self.record.iter().map(measure).collect()
    }

    /// The start of `rest` from which `cell` was read.
    fn written<'t>(&self, cell: &str, rest: &'t str) -> Option<&'t str> {
        if !rest.starts_with('"') {
            let is_split = cell.trim().starts_with('"') && cell.matches('"').count() % 2 == 1;
            return rest.get(..cell.len()).filter(|_| !is_split);
        }
        let written = rest.get(..cell.len() + cell.matches('"').count() + 2)?;
        let next = rest.as_bytes().get(written.len());
        let is_whole = next.is_none_or(|&next| next == self.delimiter || next == b'\n');
        (is_whole && written.trim_end().ends_with('"')).then_some(written)
    }
}

/// The parser does not see quotes that follow a space.
fn unpad(cell: &str) -> std::borrow::Cow<'_, str> {
    match cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.trim().replace("\"\"", "\"").into(),
        None => cell.trim().into(),
    }
}

fn column_of(heading: &Cell, warnings: &mut Diagnostics) -> Option<usize> {
    let name = heading.text.to_lowercase();
    let name = ALIASES.iter().find(|(alias, _)| *alias == name).map_or(&*name, |(_, name)| name);
    let column = COLUMNS.iter().position(|known| *known == name);
    if column.is_none() {
        warnings.extend(unread_key(heading).or_else(|| misspelt(heading)));
    }
    column
}

/// A unit may follow the key, as in `every (ticks)`.
fn unread_key(heading: &Cell) -> Option<Diagnostic> {
    let name = heading.text.split(['(', '[', '?', ':']).next()?;
    let key = UNREAD_KEYS.iter().find(|key| spells(name, key))?;
    let message =
        format!("the column `{}` is not read: tables have no `{key}` column", heading.text);
    let help = match *key {
        "on_enter" | "on_tick" | "on_exit" => format!("add a row whose `event` is `{key}`"),
        "initial" => "add a row from `[*]` to the initial state".into(),
        "vars" => "add a row from `[*]` whose `set` is such as `ammo = 6`".into(),
        "final" => "add a row from each final state to `[*]`".into(),
        "internal" => "a row with an `action` and no `to` is internal".into(),
        _ => format!("use SNBT or JSON for `{key}`, or rename the column if it holds notes"),
    };
    Some(Diagnostic::new(Rule::UnknownKey, &heading.span, message).with_help(help))
}

/// Other columns are notes, but one whose heading is nearly known is probably a mistake.
fn misspelt(heading: &Cell) -> Option<Diagnostic> {
    let first_word = heading.text.split(|c: char| !c.is_alphabetic()).next()?;
    let known =
        COLUMNS.into_iter().filter(|it| !SHORT_COLUMNS.contains(it) || spells(first_word, it));
    let nearest = Suggester::default().nearest(first_word, known.chain(["condition"]))?;
    let message = format!("the column `{}` is passed over", heading.text);
    let problem =
        Diagnostic::new(Rule::UnknownKey, &heading.span, message).with_suggestion(Some(nearest));
    Some(if fsm_template::is_near_miss(&heading.text, nearest) {
        problem.into_error()
    } else {
        problem
    })
}
