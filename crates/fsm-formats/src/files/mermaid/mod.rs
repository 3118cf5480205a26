//! Mermaid's state diagrams, on their own or in a page of Markdown.
//!
//! Lines become statements, those a drawing, and that a template.

mod drawing;
mod names;
mod statement;
mod template;
mod text;
mod transitions;

use fsm_template::text::decode;
use fsm_template::{
    Compound, Diagnostic, Diagnostics, Field, MAX_VALUES, Rule, Source, Span, Value,
};

use self::drawing::Drawing;
use super::markdown::{lines, sections};
use super::placed::{error, placed};

/// Several diagrams are the keys `diagram1`, `diagram2` and so on of one compound.
pub(super) fn parse(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    let source = Source::text(name, decode(name, bytes)?);
    let (text, mut room, mut templates) =
        (source.contents().unwrap_or_default(), Room(MAX_VALUES), Vec::new());
    for section in sections(text) {
        let lines = lines(text, section);
        if let Some((at, header)) = lines.clone().find(|(_, line)| starts_diagram(line)) {
            let drawing =
                Drawing::read(&source, at..at + header.len(), lines, &mut room, warnings)?;
            templates.push(template::build(&drawing, &mut room)?);
        }
    }
    if templates.len() > 1 {
        let fields = templates
            .into_iter()
            .zip(1..)
            .map(|(it, number): (_, u32)| Field::new(format!("diagram{number}"), it));
        return Ok(placed(fields.collect::<Compound>(), &source.span(0..text.len())));
    }
    templates.pop().ok_or_else(|| {
        let help = "a diagram begins with the line `stateDiagram-v2`, and a table has the headings `from` and `to`";
        error(&source.span(0..0), "there is no state diagram here", help)
    })
}

pub(super) fn starts_diagram(line: &str) -> bool {
    let words = line.split("%%").next().unwrap_or_default();
    matches!(words.trim().trim_end_matches(';'), "stateDiagram" | "stateDiagram-v2")
}

/// How many more values a file may come to.
struct Room(usize);

impl Room {
    fn spend(&mut self, values: usize, span: &Span) -> Result<(), Diagnostic> {
        let too_many = || {
            Diagnostic::new(
                Rule::TooLarge,
                span,
                format!("there are more than {MAX_VALUES} values"),
            )
        };
        self.0 = self.0.checked_sub(values).ok_or_else(too_many)?;
        Ok(())
    }
}
