//! Reading steps as they arrive.

use std::io::{self, BufRead, Read};

const MAX_LINE_BYTES: u64 = 1 << 20;

/// The next line without its ending, or `None` at the end of the input.
pub(super) fn next_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = String::new();
    match input.take(MAX_LINE_BYTES).read_line(&mut line)? as u64 {
        0 => Ok(None),
        MAX_LINE_BYTES => Err(io::Error::other("the line is longer than the limit of 1 MiB")),
        _ => Ok(Some(line.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']).into())),
    }
}
