//! The subcommands, one a file.

mod check;
mod run;

use clap::Subcommand;

use crate::outcome::{Error, Outcome};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Report every problem of the templates in some files
    ///
    /// Exits with 0 if there is no error, 1 if there is one, and 2 if a file cannot be read.
    Check(check::Check),
    /// Start a machine, and drive it from a script or a prompt
    ///
    /// Exits with 1 if the template cannot start or the machine faults, and with 2 if a file cannot
    /// be read or the script has a bad line.
    Run(run::Run),
}

impl Command {
    pub(crate) fn execute(&self) -> Result<Outcome, Error> {
        match self {
            Self::Check(check) => Ok(check.execute()),
            Self::Run(run) => run.execute(),
        }
    }
}
