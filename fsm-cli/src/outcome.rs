//! How a command ends.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fmt, io};

use crate::report;

/// The exit status. The greatest of several outcomes stands for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Passed = 0,
    /// A template has an error, its machine faulted, or not all of its paths were found.
    Failed = 1,
    CouldNotRun = 2,
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}

/// Why a command could not run. What is wrong with a template is a diagnostic instead.
#[derive(Debug)]
pub(crate) enum Error {
    Read(PathBuf, io::Error),
    Write(io::Error),
    Save(PathBuf, io::Error),
    Listen(io::Error),
    Usage(String),
}

impl Error {
    pub(crate) fn report(&self) -> Outcome {
        report::error(self);
        Outcome::CouldNotRun
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(path, cause) => write!(f, "cannot read `{}`: {cause}", path.display()),
            Self::Write(cause) => write!(f, "cannot write the output: {cause}"),
            Self::Save(path, cause) => write!(f, "cannot write `{}`: {cause}", path.display()),
            Self::Listen(cause) => cause.fmt(f),
            Self::Usage(message) => f.write_str(message),
        }
    }
}

/// A reader that stops early, as `head` does, is no failure.
pub(crate) fn ignore_closed_pipe(result: Result<(), Error>) -> Result<(), Error> {
    match result {
        Err(Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
