//! Diagnostics in the style of rustc.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Message, Origin, Renderer, Snippet, Title};
use fsm_template::{Diagnostic, Location, Severity, Span};

use super::excerpt::{self, Excerpt};
use super::steps;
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
    let (message, steps) = steps::set_apart(diagnostic);
    let title = level.clone().primary_title(abridge(&message)).id(diagnostic.rule.id());
    let steps = steps.map(|steps| Level::NOTE.message(steps));
    let help = diagnostic.help.as_deref().map(|help| Level::HELP.message(abridge(help)));
    let mut groups = placed(title, level, &diagnostic.span, [steps, help]);
    for (span, label) in diagnostic.related() {
        let title = Level::NOTE.secondary_title(abridge(label));
        groups.extend(placed(title, Level::NOTE, span, [None, None]));
    }
    groups
}

/// The renderer counts a snippet's column itself. Where cutting or escaping the line has moved the
/// mark, the place is given apart from the snippet.
fn placed(
    title: Title<'static>,
    level: Level<'static>,
    span: &Span,
    footer: [Option<Message<'static>>; 2],
) -> Vec<Group<'static>> {
    let footer = footer.into_iter().flatten();
    match span.location() {
        Some(Location::Text { file, line, column }) => {
            let text = span.source().and_then(|source| source.contents()).unwrap_or_default();
            let Excerpt { text, marked } = Excerpt::new(text, span.range());
            let keeps_column = text[..marked.start].chars().count() + 1 == column;
            let mark = AnnotationKind::Primary.span(marked);
            let snippet = Snippet::source(text).line_start(line).annotation(mark);
            if keeps_column {
                return vec![title.element(snippet.path(abridge(&file))).elements(footer)];
            }
            let origin = Origin::path(abridge(&file)).line(line).char_column(column);
            vec![title.element(origin), Group::with_level(level).element(snippet).elements(footer)]
        }
        path => {
            let origin = path.map(|path| Origin::path(abridge(&path.to_string())));
            vec![title.elements(origin).elements(footer)]
        }
    }
}
