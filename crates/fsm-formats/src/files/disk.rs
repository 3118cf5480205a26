//! Reading the bytes of a file, and why a path gives no contents.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use fsm_template::{Diagnostic, MAX_INPUT_BYTES};

/// Reads one byte past [`MAX_INPUT_BYTES`] at most, which is enough for [`parse`](super::parse) to refuse.
///
/// # Errors
///
/// Those of `source`.
#[doc(hidden)]
pub fn read_capped(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>, ReadError> {
    File::open(path).and_then(read_capped).map_err(ReadError::at(path))
}

/// Why [`read`](super::read) failed.
#[derive(Debug)]
pub enum ReadError {
    /// A file or folder could not be read at all.
    Io {
        /// The file or folder, which may lie inside the one that was asked for.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// It was read, and is wrong or past a limit.
    Invalid(Diagnostic),
}

impl ReadError {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }
}

impl From<Diagnostic> for ReadError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(diagnostic)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path, cause } => write!(f, "cannot read `{}`: {cause}", path.display()),
            Self::Invalid(diagnostic) => diagnostic.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}
