//! Handing a file to the reader of its format.

use fsm_template::text::{self, check_size};
use fsm_template::{Diagnostic, Diagnostics, Value, snbt};

use super::contents::Contents;
use super::features::{self, if_enabled};
use super::format::{Format, sample};
use super::notation::{self, markdown::unfenced};
use super::pack::Packs;

/// As [`parse`](super::parse), without bringing in any import.
///
/// # Errors
///
/// As for [`parse`](super::parse).
#[doc(hidden)]
pub fn parse_as_written(name: &str, bytes: &[u8]) -> Result<Contents, Diagnostic> {
    check_size(name, bytes.len())?;
    let mut warnings = Diagnostics::default();
    let root = match Format::of(name, bytes) {
        Format::Function => return Packs::of_function(name, bytes)?.evaluate(name),
        Format::Zip => return Packs::of_zip(name, bytes)?.evaluate(name),
        Format::Nbt => features::nbt(name, bytes),
        Format::Snbt => snbt(name, bytes, &mut warnings),
        Format::Json => json(name, bytes, &mut warnings),
        Format::JsonOrSnbt => json_or_snbt(name, bytes, &mut warnings),
        Format::Page => notation::parse_page(name, bytes, &mut warnings),
        Format::Table => notation::parse_table(name, bytes, &mut warnings),
    };
    Contents::of_document(name, root?, warnings)
}

fn snbt(name: &str, bytes: &[u8], warnings: &mut Diagnostics) -> Result<Value, Diagnostic> {
    snbt::parse_and_lint(name, unfenced(text::decode(name, bytes)?), warnings)
}

fn json(name: &str, bytes: &[u8], warnings: &mut Diagnostics) -> Result<Value, Diagnostic> {
    if_enabled!("json", "JSON", super::json::parse, name, bytes, warnings)
}

/// JSON goes first, because SNBT would take its `null` for a string. If neither fits, the one that
/// got further is to blame.
fn json_or_snbt(name: &str, bytes: &[u8], warnings: &mut Diagnostics) -> Result<Value, Diagnostic> {
    json(name, bytes, warnings).or_else(|as_json| {
        *warnings = Diagnostics::default();
        snbt(name, bytes, warnings).map_err(|as_snbt| {
            let is_json = as_json.span.range().start > as_snbt.span.range().end
                && sample(bytes).trim_start_matches(['{', ' ', '\t', '\r', '\n']).starts_with('"');
            if is_json { as_json } else { as_snbt }
        })
    })
}
