//! Mermaid's state diagrams, on their own or in a page of Markdown.
//!
//! Lines become statements, those a drawing, and that a template.

mod budget;
mod drawing;
mod names;
mod statement;
mod template;
mod text;
mod transitions;

use std::ops::Range;
use std::sync::Arc;

use fsm_template::{Diagnostic, Diagnostics, Source, Value};

use self::budget::Budget;
use self::drawing::Drawing;
use crate::files::lines::lines;

/// The template of each section that has a diagram.
pub(super) fn read(
    source: &Arc<Source>,
    sections: &[Range<usize>],
    warnings: &mut Diagnostics,
) -> Result<Vec<Value>, Diagnostic> {
    let (text, mut budget, mut templates) =
        (source.contents().unwrap_or_default(), Budget::new(), Vec::new());
    for section in sections {
        let lines = lines(text, section.clone());
        if let Some((at, header)) = lines.clone().find(|(_, line)| starts_diagram(line)) {
            let drawing =
                Drawing::read(source, at..at + header.len(), lines, &mut budget, warnings)?;
            templates.push(template::build(&drawing, &mut budget)?);
        }
    }
    Ok(templates)
}

pub(in crate::files) fn has_diagram(text: &str, section: &Range<usize>) -> bool {
    lines(text, section.clone()).any(|(_, line)| starts_diagram(line))
}

pub(in crate::files) fn starts_diagram(line: &str) -> bool {
    let words = line.split("%%").next().unwrap_or_default();
    matches!(words.trim().trim_end_matches(';'), "stateDiagram" | "stateDiagram-v2")
}
