//! Templates from the files that people have: SNBT, NBT, worlds, function files, datapacks, JSON,
//! transition tables and Mermaid's state diagrams.
//!
//! SNBT, Mermaid, function files and datapack folders are always read. The other formats need the features
//! `nbt`, `json`, `csv` and `zip`, and `files` turns on them all.
//!
//! ```
//! # use fsm_formats::files;
//! let commands = b"
//! data modify storage demo:fsm lamp set value {initial: off, states: []}
//! data modify storage demo:fsm lamp.states append value {name: off, final: true}";
//! let contents = files::parse("load.mcfunction", commands)?;
//! let lamp = contents.template(Some(&"demo:fsm lamp".parse()?))?;
//! assert_eq!(lamp.to_string(), r#"{initial: "off", states: [{name: "off", final: 1b}]}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contents;
mod disk;
mod features;
mod format;
mod function;
mod help;
mod imports;
#[cfg(feature = "json")]
mod json;
mod limits;
mod lines;
pub(crate) mod notation;
mod notes;
mod pack;
mod readers;

use std::io;
use std::path::Path;

use fsm_template::Diagnostic;

use self::disk::read_file;

pub use self::contents::Contents;
pub use self::disk::{ReadError, read_capped};
pub use self::function::{Function, Functions, Line};
pub use self::help::with_table_help;
#[doc(hidden)]
pub use self::imports::ImportedFiles;
pub use self::limits::{
    MAX_COMMANDS, MAX_PACK_FILES, MAX_REPEATED_COMMANDS, MAX_STORAGE_STEPS, MAX_STORED_VALUES,
};
pub use self::notes::Found;
pub use self::readers::parse_as_written;

/// Reads a file of any format, a datapack folder or a world folder. Its templates hold what they `import`.
///
/// # Errors
///
/// The path cannot be read at all, or as for [`parse`].
pub fn read(path: impl AsRef<Path>) -> Result<Contents, ReadError> {
    let path = path.as_ref();
    if path.is_dir() {
        return read_folder(path);
    }
    if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(pack::MANIFEST)) {
        path.metadata().map_err(ReadError::at(path))?;
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        return read_folder(parent.unwrap_or(Path::new(".")));
    }
    Ok(parse_at(path, &path.display().to_string(), &read_file(path)?)?)
}

/// As [`read`], of a file whose bytes are at hand.
///
/// # Errors
///
/// As for [`parse`].
#[doc(hidden)]
pub fn parse_at(path: &Path, name: &str, bytes: &[u8]) -> Result<Contents, Diagnostic> {
    let (contents, mut files) = (parse_as_written(name, bytes)?, ImportedFiles::default());
    let importer = (&*path.display().to_string(), &*imports::id_of(path));
    let contents = contents
        .with_imports(importer, &mut |from, to, span| files.fetch(from, to, span).map(Some));
    Ok(contents
        .with_warnings(files.warnings)
        .with_paths([vec![path.to_owned()], files.paths].concat()))
}

/// Reads the bytes of a file. Diagnostics call it `name`, whose extension is a hint to the format.
/// Its templates can only `import` addresses.
///
/// # Errors
///
/// Nothing can be made of the bytes, they are past a limit, or their format's feature is off.
/// Mistakes that leave the rest readable are in [`Contents::diagnostics`] instead.
pub fn parse(name: impl Into<String>, bytes: &[u8]) -> Result<Contents, Diagnostic> {
    let name = name.into();
    Ok(parse_as_written(&name, bytes)?.with_imports((&name, &name), &mut |_, _, _| Ok(None)))
}

/// The same for a file that may import others, in an asset store, say. `read` is given each one's path, joined to the folder in
/// `name`.
///
/// # Errors
///
/// The same.
pub fn parse_with(
    name: &str,
    bytes: &[u8],
    mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Contents, Diagnostic> {
    let (contents, mut files) = (parse_as_written(name, bytes)?, ImportedFiles::default());
    let id = imports::normalized(Path::new(name)).display().to_string();
    let contents = contents.with_imports((name, &id), &mut |from, to, span| {
        files
            .fetch_with(&imports::normalized(&Path::new(from).with_file_name(to)), span, &mut read)
            .map(Some)
    });
    Ok(contents.with_warnings(files.warnings))
}

fn read_folder(path: &Path) -> Result<Contents, ReadError> {
    Ok(pack::read_folder(path)?.with_imports(("", ""), &mut |_, _, _| Ok(None)))
}
