//! The cells of CSV and its kin, with their places.

use std::iter;
use std::ops::Range;
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};
use fsm_template::{Diagnostic, Rule, Source};

use super::columns::{Cell, Cells, MAX_COLUMNS, is_header, too_many_cells};

const DELIMITERS: [u8; 4] = *b",;\t|";
const MAX_TITLE_ROWS: usize = 1000;

/// The rows of a section from its header on, if it has one. The delimiter is the one that gives the earliest.
pub(super) fn rows(
    source: &Arc<Source>,
    section: &Range<usize>,
) -> impl Iterator<Item = Result<Cells, Diagnostic>> {
    let sheets =
        DELIMITERS.into_iter().filter_map(|it| Sheet::at_header(source, section.clone(), it));
    let mut sheet = sheets.min_by_key(|sheet| sheet.bytes.start);
    iter::from_fn(move || {
        let cells = sheet.as_ref()?.cells();
        sheet.take_if(|it| !it.advance());
        Some(cells)
    })
}

struct Sheet<'a> {
    source: &'a Arc<Source>,
    delimiter: u8,
    reader: csv::Reader<&'a [u8]>,
    /// Where the reader began in the source.
    offset: usize,
    record: StringRecord,
    /// The bytes of `record` in the source.
    bytes: Range<usize>,
}

impl<'a> Sheet<'a> {
    fn at_header(source: &'a Arc<Source>, section: Range<usize>, delimiter: u8) -> Option<Self> {
        // Building a reader takes longer than reading a small table.
        let text = source
            .contents()?
            .get(section.clone())
            .filter(|it| it.contains(char::from(delimiter)))?;
        // There is still a byte order mark if the file had two.
        let text = text.trim_start_matches('\u{feff}');
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        let (reader, offset) = (builder.from_reader(text.as_bytes()), section.end - text.len());
        let mut sheet = Self {
            source,
            delimiter,
            reader,
            offset,
            record: StringRecord::new(),
            bytes: offset..offset,
        };
        let rows =
            iter::from_fn(|| sheet.advance().then(|| is_header(sheet.record.iter().map(unpad))));
        rows.take(MAX_TITLE_ROWS).any(|is_header| is_header).then_some(sheet)
    }

    /// Valid text in memory cannot fail to be read, since rows may differ in length.
    fn advance(&mut self) -> bool {
        let is_read = self.reader.read_record(&mut self.record).unwrap_or(false);
        let end = usize::try_from(self.reader.position().byte())
            .map_or(usize::MAX, |it| it + self.offset);
        let text = self.source.contents().unwrap_or_default();
        let raw = text.get(self.bytes.end..end).unwrap_or_default();
        self.bytes = end - raw.trim_start_matches('\n').len()..end;
        is_read
    }

    /// The parser keeps no places for cells, so they are measured against the text. That also
    /// shows up the stray quotes which it forgives.
    fn cells(&self) -> Result<Cells, Diagnostic> {
        if self.record.len() > MAX_COLUMNS {
            return Err(too_many_cells(&self.source.span(self.bytes.clone())));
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
