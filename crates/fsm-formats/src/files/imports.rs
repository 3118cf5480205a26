//! The imports of the templates in a file.

use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};

use fsm_template::{Diagnostic, Diagnostics, Span};

use super::disk::read_capped;
use super::readers::parse_as_written;
use crate::import::{Imported, unreadable};

/// Reads the files that templates import, and notes which those are.
#[derive(Debug, Default)]
pub struct ImportedFiles {
    /// Each that was asked for, even if it is not there.
    pub paths: Vec<PathBuf>,
    /// What their readers have to say.
    pub warnings: Diagnostics,
}

/// What tells a file from all others.
pub(super) fn id_of(path: &Path) -> String {
    path.canonicalize().unwrap_or_else(|_| path.to_owned()).display().to_string()
}

impl ImportedFiles {
    /// The file at a path that is relative to `importer`.
    ///
    /// # Errors
    ///
    /// It cannot be read, or is not one value.
    pub fn fetch(
        &mut self,
        importer: &str,
        path: &str,
        span: &Span,
    ) -> Result<Imported, Diagnostic> {
        let path = Path::new(importer).with_file_name(path);
        let file = self.fetch_with(&path, span, &mut |path| {
            // Opening a pipe would wait for ever.
            if !path.metadata()?.is_file() {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            File::open(path).and_then(read_capped)
        })?;
        Ok(Imported { id: id_of(&path), ..file })
    }

    pub(super) fn fetch_with(
        &mut self,
        path: &Path,
        span: &Span,
        read: &mut dyn FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Imported, Diagnostic> {
        self.paths.push(path.to_owned());
        let name = path.display().to_string();
        let bytes = read(path).map_err(|cause| {
            unreadable(span, &format_args!("`{name}`: {cause}"))
                .with_help("a path is relative to the file that imports it")
        })?;
        let contents = parse_as_written(&name, &bytes)?;
        let Some(value) = contents.bare().cloned() else {
            return Err(unreadable(
                span,
                &format_args!("`{name}` is a datapack, a function or a world's storage"),
            ));
        };
        self.warnings.extend(contents.diagnostics().iter().cloned());
        Ok(Imported { id: name.clone(), name, value })
    }
}

/// A path without its `.` and with each `..` taken, as far as it goes, for files that have no links.
pub(super) fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}
