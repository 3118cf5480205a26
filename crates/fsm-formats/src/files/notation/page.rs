//! The templates in a page of Markdown. A diagram on its own is a page with nothing else.

use std::ops::Range;
use std::sync::Arc;

use fsm_template::text::decode;
use fsm_template::{Compound, Diagnostic, Diagnostics, Field, Rule, Source, Value};

use super::headings::{has_heading, is_table_header};
use super::markdown::{sections, without_quote_marks};
use super::mermaid::{self, has_diagram};
use super::placed::{error, placed};
use crate::files::lines::lines;

/// A table with none of these headings has no transitions.
const TRIGGER_HEADINGS: [&str; 7] = ["event", "on", "guard", "when", "condition", "if", "after"];

/// Several templates are the keys `diagram1`, `diagram2` and so on, and `table`, of one compound.
pub(in crate::files) fn parse(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    let source = Source::text(name, without_quote_marks(&decode(name, bytes)?));
    let text = source.contents().unwrap_or_default();
    let (drawn, others): (Vec<_>, Vec<_>) =
        sections(text).into_iter().partition(|it| has_diagram(text, it));
    let mut diagrams = mermaid::read(&source, &drawn, warnings)?;
    let table = table(&source, &others, !drawn.is_empty(), warnings)?;
    if diagrams.len() + usize::from(table.is_some()) > 1 {
        let mut fields = Vec::new();
        for (index, diagram) in diagrams.into_iter().enumerate() {
            fields.push(Field::new(format!("diagram{}", index + 1), diagram));
        }
        fields.extend(table.map(|it| Field::new("table", it)));
        return Ok(placed(Compound::from_iter(fields), &source.span(0..text.len())));
    }
    diagrams.pop().or(table).ok_or_else(|| {
        let help = "a diagram begins with the line `stateDiagram-v2`, and a table has the headings `from` and `to`";
        error(&source.span(0..0), "there is no state diagram or transition table here", help)
    })
}

/// A table that is no machine, or that this build cannot read, does not keep a page's diagrams from loading.
fn table(
    source: &Arc<Source>,
    sections: &[Range<usize>],
    has_diagram: bool,
    warnings: &mut Diagnostics,
) -> Result<Option<Value>, Diagnostic> {
    let text = source.contents().unwrap_or_default();
    let mut headers = Vec::new();
    for section in sections {
        headers.extend(lines(text, section.clone()).filter(|(_, line)| is_table_header(line)));
    }
    let Some(&(at, first)) = headers.first() else { return Ok(None) };
    let has_trigger =
        |(_, line): &(_, &str)| TRIGGER_HEADINGS.iter().any(|it| has_heading(line, it));
    let (cause, help) = if has_diagram && !headers.iter().any(has_trigger) {
        (
            "it has no `event`, `guard`, `if` or `after`",
            "if it is a transition table, add one of those columns",
        )
    } else if has_diagram && !cfg!(feature = "csv") {
        (
            "reading it needs the `csv` feature",
            "add `features = [\"csv\"]` to `fsm-runtime` in Cargo.toml",
        )
    } else {
        return table_in(source, sections, warnings);
    };
    let message = format!("this table is passed over: {cause}");
    let span = source.span(at..at + first.len());
    warnings.push(Diagnostic::new(Rule::UnknownKey, &span, message).with_help(help));
    Ok(None)
}

fn table_in(
    source: &Arc<Source>,
    sections: &[Range<usize>],
    warnings: &mut Diagnostics,
) -> Result<Option<Value>, Diagnostic> {
    #[cfg(feature = "csv")]
    return super::table::read(source, sections, warnings);
    #[cfg(not(feature = "csv"))]
    {
        let _ = (sections, warnings);
        Err(crate::files::features::disabled(source.name(), "a transition table", "csv"))
    }
}
