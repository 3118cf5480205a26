//! Telling a file's format.

use std::path::Path;

use fsm_template::text;

use super::notation::markdown::{is_fence, quoted};
use super::notation::{is_table_header, starts_diagram};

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
pub(super) fn sample(bytes: &[u8]) -> String {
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
