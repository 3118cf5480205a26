//! Locating many spans in one pass.

use std::sync::Arc;

use fsm_template::{Location, Span};

/// Finds a span's column from the one before it. Counting each from the start of its line would
/// take quadratic time in a file that is one long line.
#[derive(Default)]
pub(super) struct Locator<'a> {
    previous: Option<(&'a Span, Location)>,
}

impl<'a> Locator<'a> {
    pub(super) fn locate(&mut self, span: &'a Span) -> Option<Location> {
        let location = self.on_same_line(span).or_else(|| span.location())?;
        self.previous = Some((span, location.clone()));
        Some(location)
    }

    fn on_same_line(&mut self, span: &Span) -> Option<Location> {
        let (previous, Location::Text { file, line, column }) = self.previous.take()? else {
            return None;
        };
        let source =
            span.source().filter(|it| previous.source().is_some_and(|p| Arc::ptr_eq(it, p)))?;
        let between = source.contents()?.get(previous.range().start..span.range().start)?;
        let column = column + between.chars().count();
        (!between.contains('\n')).then_some(Location::Text { file, line, column })
    }
}
