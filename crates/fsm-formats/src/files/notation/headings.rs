//! Telling a table's header from other lines, which a build without the `csv` feature has to do too.

pub(in crate::files) fn is_table_header(line: &str) -> bool {
    has_heading(line, "from") && has_heading(line, "to")
}

pub(super) fn has_heading(line: &str, name: &str) -> bool {
    let mut cells = line.split([',', ';', '\t', '|']);
    cells.any(|cell| cell.trim().trim_matches([' ', '"', '*', '_', '`']).eq_ignore_ascii_case(name))
}
