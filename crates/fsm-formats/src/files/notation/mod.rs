//! Machines that are written as tables and diagrams, on their own or in a page of Markdown.
//!
//! Unlike SNBT and JSON these are no tree of values, so their readers build the template. Both write a transition as a
//! [`label`].

mod headings;
mod label;
pub(super) mod markdown;
mod mermaid;
mod page;
mod placed;
#[cfg(feature = "csv")]
pub(crate) mod table;

use fsm_template::{Diagnostic, Diagnostics, Value};

use super::features::if_enabled;

pub(super) use self::headings::is_table_header;
pub(super) use self::mermaid::{has_diagram, starts_diagram};
pub(super) use self::page::parse as parse_page;

pub(super) fn parse_table(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    if_enabled!("csv", "a transition table", table::parse, name, bytes, warnings)
}
