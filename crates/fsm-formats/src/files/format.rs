//! Telling a file's format, and the readers that a feature may leave out.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use fsm_template::text::whole_input;
use fsm_template::{Diagnostic, Diagnostics, Rule, Source, Value, snbt, text};

use super::markdown::{is_fence, quoted, unfenced};
use super::mermaid::starts_diagram;

/// How much of a file is looked at to tell its format.
const SAMPLE_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Snbt,
    Json,
    JsonOrSnbt,
    Nbt,
    Function,
    /// Markdown, or a Mermaid diagram on its own.
    Page,
    Table,
    Zip,
}

impl Format {
    /// A binary signature decides first, then the extension of a text format, and then the text.
    pub(super) fn of(name: &str, bytes: &[u8]) -> Self {
        let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
        match (bytes, extension.to_str().unwrap_or_default()) {
            ([b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..], _) => Self::Zip,
            // Gzip, zlib, or a compound's tag and the high byte of its name's length.
            ([0x1F, 0x8B, ..] | [0x78, 0x01 | 0x5E | 0x9C | 0xDA, ..] | [0x0A, 0x00, ..], _) => {
                Self::Nbt
            }
            (_, "json" | "jsonc") => Self::Json,
            (_, "csv" | "tsv") => Self::Table,
            (_, "mmd" | "mermaid" | "md" | "markdown") => Self::Page,
            (_, "mcfunction") => Self::Function,
            (_, "zip") => Self::Zip,
            (_, "nbt" | "dat") if text::decode(name, bytes).is_err() => Self::Nbt,
            (_, extension) => match Self::of_text(&sample(bytes)) {
                Self::JsonOrSnbt if extension == "snbt" => Self::Snbt,
                format => format,
            },
        }
    }

    fn of_text(text: &str) -> Self {
        let is_filler = |line: &str| {
            line.is_empty() || line.starts_with('#') || line.starts_with("//") || is_fence(line)
        };
        let lines = || text.split(['\n', '\r']).map(str::trim).filter(|line| !is_filler(line));
        let starts_template = |line| starts_diagram(line) || is_table_header(line);
        if lines().next().is_some_and(|line| line.starts_with(['{', '['])) {
            Self::JsonOrSnbt
        } else if lines().any(starts_diagram) || lines().filter_map(quoted).any(starts_template) {
            Self::Page
        } else if lines().any(is_command) {
            Self::Function
        } else if lines().any(is_table_header) {
            Self::Table
        } else {
            Self::Snbt
        }
    }
}

/// The ASCII at the start of a file, whichever encoding it is in.
fn sample(bytes: &[u8]) -> String {
    bytes
        .iter()
        .take(SAMPLE_BYTES)
        .filter(|byte| (1..0x80).contains(*byte))
        .map(|&it| char::from(it))
        .collect()
}

fn is_command(line: &str) -> bool {
    let line = line.trim_start_matches(['/', '$']);
    ["data modify ", "data merge ", "execute ", "function "].iter().any(|it| line.starts_with(it))
}

pub(super) fn is_table_header(line: &str) -> bool {
    has_heading(line, "from") && has_heading(line, "to")
}

pub(super) fn has_heading(line: &str, name: &str) -> bool {
    let mut cells = line.split([',', ';', '\t', '|']);
    cells.any(|cell| cell.trim().trim_matches([' ', '"', '*', '_', '`']).eq_ignore_ascii_case(name))
}

/// A reader's result if its feature is on, and otherwise an error that names the feature.
macro_rules! if_enabled {
    ($feature:literal, $what:literal, $reader:path, $name:ident $(, $argument:ident)*) => {{
        #[cfg(feature = $feature)]
        return $reader($name $(, $argument)*);
        #[cfg(not(feature = $feature))]
        {
            let _ = ($($argument,)*);
            Err($crate::files::format::disabled($name, $what, $feature))
        }
    }};
}

pub(super) use if_enabled;

#[cfg_attr(
    all(feature = "nbt", feature = "json", feature = "csv", feature = "zip"),
    expect(dead_code, reason = "no format is off")
)]
pub(super) fn disabled(name: &str, what: &str, feature: &str) -> Diagnostic {
    let message = format!("reading {what} needs the `{feature}` feature");
    Diagnostic::new(Rule::Syntax, &whole_input(name), message)
        .with_help(format!("add `features = [\"{feature}\"]` to `fsm-runtime` in Cargo.toml"))
}

pub(super) fn nbt(name: &str, bytes: &[u8]) -> Result<Value, Diagnostic> {
    if_enabled!("nbt", "binary NBT", crate::nbt::parse, name, bytes)
}

pub(super) fn snbt(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    snbt::parse_and_lint(name, unfenced(text::decode(name, bytes)?), warnings)
}

pub(super) fn json(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    if_enabled!("json", "JSON", super::json::parse, name, bytes, warnings)
}

pub(super) fn table(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    if_enabled!("csv", "a transition table", super::table::parse, name, bytes, warnings)
}

pub(super) fn table_in(
    source: &Arc<Source>,
    sections: &[Range<usize>],
    warnings: &mut Diagnostics,
) -> Result<Option<Value>, Diagnostic> {
    #[cfg(feature = "csv")]
    return super::table::read(source, sections, warnings);
    #[cfg(not(feature = "csv"))]
    {
        let _ = (sections, warnings);
        Err(disabled(source.name(), "a transition table", "csv"))
    }
}

/// JSON goes first, because SNBT would take its `null` for a string. If neither fits, the one that
/// got further is to blame.
pub(super) fn json_or_snbt(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    json(name, bytes, warnings).or_else(|as_json| {
        *warnings = Diagnostics::default();
        snbt(name, bytes, warnings).map_err(|as_snbt| {
            let is_json = as_json.span.range().start > as_snbt.span.range().end
                && sample(bytes).trim_start_matches(['{', ' ', '\t', '\r', '\n']).starts_with('"');
            if is_json { as_json } else { as_snbt }
        })
    })
}
