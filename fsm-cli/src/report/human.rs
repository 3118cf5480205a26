//! Diagnostics in the style of rustc.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use fsm_template::{Diagnostic, Location, Severity, Span};

use super::excerpt::{self, Excerpt};
use crate::escape::abridge;

/// The most errors, and the most warnings, that are shown for one file.
const MAX_SHOWN: usize = 100;

/// The output is styled, so `out` should be a stream that strips styles where they are unwanted.
pub(crate) fn write(mut out: impl Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let renderer = Renderer::styled().term_width(excerpt::MAX_WIDTH);
    let (mut errors, mut warnings, mut hidden) = (0, 0, 0);
    for diagnostic in diagnostics {
        let seen = if is_error(diagnostic) { &mut errors } else { &mut warnings };
        *seen += 1;
        if *seen > MAX_SHOWN {
            hidden += 1;
        } else {
            writeln!(out, "{}\n", renderer.render(&groups(diagnostic)))?;
        }
    }
    if hidden > 0 {
        writeln!(out, "note: {hidden} more not shown; `--format json` lists them all\n")?;
    }
    Ok(())
}

/// One line, such as "lamp.snbt: 1 error, 2 warnings".
pub(crate) fn summarize(
    mut out: impl Write,
    name: &str,
    diagnostics: &[Diagnostic],
) -> io::Result<()> {
    let errors = diagnostics.iter().filter(|diagnostic| is_error(diagnostic)).count();
    let counts = [(errors, "error"), (diagnostics.len() - errors, "warning")];
    let parts = counts.into_iter().filter(|&(count, _)| count > 0);
    let parts: Vec<_> = parts
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
        .collect();
    let verdict = if parts.is_empty() { "ok".into() } else { parts.join(", ") };
    writeln!(out, "{}: {verdict}", abridge(name))
}

fn is_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.severity() == Severity::Error
}

fn groups(diagnostic: &Diagnostic) -> Vec<Group<'static>> {
    let level = if is_error(diagnostic) { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(abridge(&diagnostic.message)).id(diagnostic.rule.id());
    let help = diagnostic.help.as_deref().map(|help| Level::HELP.message(abridge(help)));
    let related = diagnostic
        .related
        .as_deref()
        .map(|(span, label)| Level::NOTE.secondary_title(abridge(label)).elements(place(span)));
    [title.elements(place(&diagnostic.span)).elements(help)].into_iter().chain(related).collect()
}

/// The origin is apart from the snippet, which cannot know its column once the line is cut.
fn place(span: &Span) -> Vec<Element<'static>> {
    match span.location() {
        Some(Location::Text { file, line, column }) => {
            let origin = Origin::path(abridge(&file)).line(line).char_column(column);
            let text = span.source().and_then(|source| source.contents()).unwrap_or_default();
            let Excerpt { text, marked } = Excerpt::new(text, span.range());
            let mark = AnnotationKind::Primary.span(marked);
            vec![origin.into(), Snippet::source(text).line_start(line).annotation(mark).into()]
        }
        Some(path) => vec![Origin::path(abridge(&path.to_string())).into()],
        None => Vec::new(),
    }
}
