//! Why a path gives no contents.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use fsm_template::Diagnostic;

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
