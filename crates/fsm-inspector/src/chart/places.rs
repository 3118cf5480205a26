//! Where the states, transitions, nodes and parts of a chart are written.

use std::collections::BTreeMap;

use fsm_template::{Location, Span, Value};
use serde::Serialize;

use crate::path::{Path, follow, is_in_file_of, path_to};

#[derive(Serialize)]
pub(super) struct Place {
    /// If it is in the template's own file.
    path: Option<Path>,
    /// The name of the imported file that it is in, if it is in one.
    file: Option<String>,
    line: Option<usize>,
}

pub(super) struct Places<'a> {
    /// As it is written, with what it imports.
    template: &'a Value,
    /// The text of each imported file that a place is in.
    pub(super) files: BTreeMap<String, String>,
}

impl<'a> Places<'a> {
    pub(super) fn new(template: &'a Value) -> Self {
        Self { template, files: BTreeMap::new() }
    }

    /// A state that has been written out keeps the place of its name.
    pub(super) fn of_state(&mut self, state: &Value) -> Place {
        let Some(name) = state.get("name") else { return self.of(&state.span, Path::len) };
        self.of(&name.span, |path| path.len().saturating_sub(1))
    }

    /// Given a span within the transition.
    pub(super) fn of_transition(&mut self, span: &Span) -> Place {
        self.of(span, |path| {
            path.iter().rposition(|it| it.is("transitions")).map_or(0, |at| path.len().min(at + 2))
        })
    }

    /// Given the span of a node that is a text, or else of the key that is its kind.
    pub(super) fn of_node(&mut self, span: &Span) -> Place {
        let template = self.template;
        self.of(span, |path| {
            let is_key =
                follow(template, path).is_some_and(|it| span.range().start < it.span.range().start);
            path.len() - usize::from(is_key)
        })
    }

    pub(super) fn of_part(&mut self, name: &str) -> Option<Place> {
        let mut open = vec![self.template];
        while let Some(file) = open.pop() {
            if let Some(part) = file.get("parts").and_then(|parts| parts.get(name)) {
                return Some(self.of(&part.span, Path::len));
            }
            open.extend(file.get("import").into_iter().flat_map(Value::one_or_many));
        }
        None
    }

    /// `steps` tells how much of the path to the span is meant.
    fn of(&mut self, span: &Span, steps: impl Fn(&Path) -> usize) -> Place {
        let source = span.source().filter(|_| !is_in_file_of(span, &self.template.span));
        let file = source.and_then(|it| Some((it.name(), it.contents()?)));
        if let Some((name, text)) = file {
            self.files.entry(name.into()).or_insert_with(|| text.into());
        }
        let path = path_to(self.template, span).map(|path| path[..steps(&path)].to_vec());
        let line = line_and_column(span).map(|(line, _)| line);
        Place { path, file: file.map(|(name, _)| name.into()), line }
    }
}

pub(super) fn line_and_column(span: &Span) -> Option<(usize, usize)> {
    match span.location()? {
        Location::Text { line, column, .. } => Some((line, column)),
        Location::Path { .. } => None,
    }
}
