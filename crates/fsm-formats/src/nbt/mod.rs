//! Binary NBT, as Minecraft: Java Edition saves it. `export::to_nbt` writes it.

mod compression;
mod read;
mod tag;
pub(crate) mod write;

use fsm_template::text::check_size;
use fsm_template::{Diagnostic, Value};

/// Parses a file that is gzip, zlib or not compressed. The result is a compound, whose values
/// are placed by their NBT paths in a source called `name`. The root's own name is dropped.
///
/// ```
/// let value = fsm_formats::nbt::parse("one.nbt", b"\x0a\0\0\x01\0\x01n\x07\0")?;
/// assert_eq!(value.to_string(), "{n: 7b}");
/// # Ok::<(), fsm_template::Diagnostic>(())
/// ```
///
/// # Errors
///
/// The file is damaged, truncated or from Bedrock Edition, or it is past
/// [`MAX_NESTING`](fsm_template::MAX_NESTING), [`MAX_VALUES`](fsm_template::MAX_VALUES) or
/// [`MAX_INPUT_BYTES`](fsm_template::MAX_INPUT_BYTES).
pub fn parse(name: impl Into<String>, bytes: &[u8]) -> Result<Value, Diagnostic> {
    let name = name.into();
    check_size(&name, bytes.len())?;
    let root = read::read(&name, &compression::decompress(&name, bytes)?)?;
    Ok(root.located_by_path(name))
}
