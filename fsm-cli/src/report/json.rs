//! Diagnostics as JSON, one object a line.

use std::io::{self, BufWriter, Write};

use fsm_template::{Diagnostic, Location};
use serde_json::{Value, json};

pub(crate) fn write(out: impl Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    for diagnostic in diagnostics {
        let mut object = placed(&diagnostic.message, diagnostic.span.location());
        object["severity"] = diagnostic.severity().to_string().into();
        object["rule"] = diagnostic.rule.id().into();
        if let Some(help) = &diagnostic.help {
            object["help"] = help.as_str().into();
        }
        if let Some((span, label)) = diagnostic.related.as_deref() {
            object["related"] = placed(label, span.location());
        }
        writeln!(out, "{object}")?;
    }
    out.flush()
}

fn placed(message: &str, location: Option<Location>) -> Value {
    let mut object = match location {
        Some(Location::Text { file, line, column }) => {
            json!({ "file": file, "line": line, "column": column })
        }
        Some(Location::Path { file, path }) => json!({ "file": file, "path": path }),
        None => json!({ "file": null }),
    };
    object["message"] = message.into();
    object
}
