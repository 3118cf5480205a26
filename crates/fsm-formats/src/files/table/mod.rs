//! Transition tables: a flat machine as the rows of a spreadsheet.

mod machine;
mod sheet;
mod spelling;

use encoding_rs::WINDOWS_1252;
use fsm_template::{Diagnostic, Diagnostics, Source, Value, text};

use self::machine::Machine;
use self::sheet::Sheet;

pub(super) fn parse(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    let source = Source::text(name, decode(name, bytes)?);
    let mut sheet = Sheet::open(&source, warnings)?;
    let mut machine = Machine::new(sheet.header_span());
    while let Some(row) = sheet.next_row()? {
        machine.add(row)?;
    }
    machine.finish()
}

/// Excel saves in the system's code page. A file that is partly UTF-8 is damaged instead.
fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    text::decode(name, bytes).or_else(|error| {
        if bytes.contains(&0) || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
            return Err(error);
        }
        text::decode(name, WINDOWS_1252.decode_without_bom_handling(bytes).0.as_bytes())
    })
}
