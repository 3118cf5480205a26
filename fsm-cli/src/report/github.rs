//! Diagnostics as GitHub's workflow commands, which annotate a pull request.

use std::io::{self, BufWriter, Write};

use fsm_template::{Diagnostic, Location};

use crate::escape::{abridge, escape};

pub(crate) fn write(out: impl Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    for diagnostic in diagnostics {
        let (place, path) = properties(diagnostic.span.location());
        let help = diagnostic.help.as_ref().map(|help| format!("help: {help}"));
        let related = diagnostic.related().find_map(|(span, label)| {
            span.location().map(|place| format!("note: {label}: {place}"))
        });
        let lines = [Some(diagnostic.message.clone()), path, help, related].into_iter().flatten();
        let message = data(&lines.map(|line| abridge(&line)).collect::<Vec<_>>().join("\n"));
        writeln!(out, "::{} {place}title={}::{message}", diagnostic.severity(), diagnostic.rule)?;
    }
    out.flush()
}

/// The properties that place an annotation, and a line for what they cannot say.
fn properties(location: Option<Location>) -> (String, Option<String>) {
    match location {
        Some(Location::Text { file, line, column }) => {
            (format!("file={},line={line},col={column},", file_property(&file)), None)
        }
        Some(Location::Path { file, path }) => {
            let path = (!path.is_empty()).then(|| format!("at {path}"));
            (format!("file={},", file_property(&file)), path)
        }
        None => (String::new(), None),
    }
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// GitHub matches a file by its path from the root of the repository.
fn file_property(file: &str) -> String {
    escape(&data(file.trim_start_matches("./"))).replace(':', "%3A").replace(',', "%2C")
}
