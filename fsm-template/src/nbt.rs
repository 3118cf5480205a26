//! Binary NBT, as Minecraft: Java Edition saves it. `export::to_nbt` writes it.

mod compression;
mod decode;
#[cfg(feature = "export")]
pub(crate) mod encode;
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
