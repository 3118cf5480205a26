//! Binary NBT, as Minecraft: Java Edition saves it.

mod compression;
mod decode;
mod encode;
mod survey;

use crate::diagnostic::Diagnostic;
use crate::rule::Rule;
use crate::text::{check_size, whole_input};
use crate::value::Value;

/// Parses a file that is gzip, zlib or not compressed. The result is a compound, whose values
/// are placed by their NBT paths in a source called `name`. The root's own name is dropped.
///
/// ```
/// let value = fsm_template::nbt::parse("one.nbt", b"\x0a\0\0\x01\0\x01n\x07\0")?;
/// assert_eq!(value.to_string(), "{n: 7b}");
/// # Ok::<(), fsm_template::Diagnostic>(())
/// ```
///
/// # Errors
///
/// The file is damaged, truncated or from Bedrock Edition, or it is past
/// [`MAX_NESTING`](crate::MAX_NESTING), [`MAX_VALUES`](crate::MAX_VALUES) or
/// [`MAX_INPUT_BYTES`](crate::MAX_INPUT_BYTES).
pub fn parse(name: impl Into<String>, bytes: &[u8]) -> Result<Value, Diagnostic> {
    let name = name.into();
    check_size(&name, bytes.len())?;
    let raw = compression::decompress(&name, bytes)?;
    survey::check(&name, &raw)?;
    let (root, _) = valence_nbt::from_binary(&mut &*raw).map_err(|error| {
        Diagnostic::new(Rule::Syntax, &whole_input(&name), format!("the file is damaged: {error}"))
    })?;
    drop(raw);
    Ok(decode::compound(root).located_by_path(name))
}

/// Writes a compound as a gzip file, which [`parse`] reads back as an equal value.
///
/// # Errors
///
/// The value is not a compound, a string or key is longer than the format's 65,535 bytes, or the
/// file would be past one of [`parse`]'s limits.
pub fn to_bytes(value: &Value) -> Result<Vec<u8>, Diagnostic> {
    let cannot_write = |error: &dyn std::error::Error| {
        Diagnostic::new(Rule::TooLarge, &value.span, format!("cannot write binary NBT: {error}"))
    };
    let mut raw = Vec::new();
    valence_nbt::to_binary(&encode::root(value)?, &mut raw, "").map_err(|it| cannot_write(&it))?;
    check_size("the output", raw.len())?;
    survey::check("the output", &raw)?;
    compression::gzip(&raw).map_err(|error| cannot_write(&error))
}
