//! Printing the paths that cover a template's transitions.

pub(crate) mod json;
pub(crate) mod text;
