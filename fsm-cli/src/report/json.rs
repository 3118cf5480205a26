//! Diagnostics as JSON, one object a line.

use std::io;
use std::io::{BufWriter, Write};

use fsm_formats::Address;
use fsm_template::{Diagnostic, Location, Trace};
use serde_json::{Value, json};

use crate::script_lines::lines_of;

/// `uses` gives the address of the template that a diagnostic's script is for.
pub(crate) fn write<'a>(
    out: impl Write,
    diagnostics: &[Diagnostic],
    uses: impl Fn(&Diagnostic) -> Option<&'a Address>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    for diagnostic in diagnostics {
        let mut object = object(diagnostic);
        if let Some(address) = uses(diagnostic) {
            object["uses"] = address.to_string().into();
        }
        writeln!(out, "{object}")?;
    }
    out.flush()
}

fn object(diagnostic: &Diagnostic) -> Value {
    let mut object = placed(&diagnostic.message, diagnostic.span.location());
    object["severity"] = diagnostic.severity().to_string().into();
    object["rule"] = diagnostic.rule.id().into();
    if let Some(help) = &diagnostic.help {
        object["help"] = help.as_str().into();
    }
    if let Some((span, label)) = diagnostic.related().next() {
        object["related"] = placed(label, span.location());
    }
    if let Some(trace) = &diagnostic.trace {
        add_trace(&mut object, trace);
    }
    object
}

/// Steps that are not enough by themselves must not be taken for a script.
pub(crate) fn add_trace(object: &mut Value, trace: &Trace) {
    let key = if trace.caveat.is_some() { "steps" } else { "script" };
    object[key] = lines_of(trace).into();
    if let Some(caveat) = trace.caveat {
        object["caveat"] = caveat.to_string().into();
    }
}

fn placed(message: &str, location: Option<Location>) -> Value {
    let mut object = place(location);
    object["message"] = message.into();
    object
}

pub(crate) fn place(location: Option<Location>) -> Value {
    match location {
        Some(Location::Text { file, line, column }) => {
            json!({ "file": file, "line": line, "column": column })
        }
        Some(Location::Path { file, path }) => json!({ "file": file, "path": path }),
        None => json!({ "file": null }),
    }
}
