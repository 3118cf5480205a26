//! Choosing a file's parser.

use std::path::Path;

use fsm_template::{Diagnostic, Diagnostics, Value, nbt, snbt, text};

/// The contents decide, and the extension only settles whose error a damaged file gets.
pub(super) fn parse(
    name: &str,
    bytes: &[u8],
    warnings: &mut Diagnostics,
) -> Result<Value, Diagnostic> {
    if starts_like_nbt(bytes) {
        return nbt::parse(name, bytes);
    }
    match text::decode(name, bytes) {
        Ok(text) => snbt::parse(name, text, warnings),
        Err(_) if is_named_like_nbt(name) => nbt::parse(name, bytes),
        Err(problem) => Err(problem),
    }
}

/// Gzip, zlib, or a compound's tag and the high byte of its name's length.
fn starts_like_nbt(bytes: &[u8]) -> bool {
    matches!(bytes, [0x1F, 0x8B, ..] | [0x78, 0x01 | 0x5E | 0x9C | 0xDA, ..] | [0x0A, 0x00, ..])
}

fn is_named_like_nbt(name: &str) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    ["nbt", "dat"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
