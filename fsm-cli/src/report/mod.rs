//! Printing diagnostics and the program's own messages.

mod excerpt;
pub(crate) mod github;
pub(crate) mod human;
pub(crate) mod json;
mod steps;

use std::fmt::Display;
use std::io::Write;

use annotate_snippets::{Group, Level, Renderer};
use clap::ValueEnum;

use crate::escape::abridge;

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Human,
    /// One JSON object a line
    Json,
}

pub(crate) fn error(message: impl Display) {
    announce(Level::ERROR, &message);
}

pub(crate) fn warning(message: impl Display) {
    announce(Level::WARNING, &message);
}

fn announce(level: Level<'_>, message: &dyn Display) {
    let title = level.primary_title(abridge(&message.to_string()));
    // If standard error is closed, there is nowhere left to say so.
    let _ =
        writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[Group::with_title(title)]));
}
