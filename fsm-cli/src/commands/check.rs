//! `fsm check`.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use fsm_template::{Address, Diagnostics, validate};

use crate::input::{self, Input};
use crate::outcome::{Error, Outcome, ignore_closed_pipe};
use crate::report::{self, Format};

#[derive(Args)]
pub(crate) struct Check {
    /// Template files, datapacks or worlds; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check only the template at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    /// How to print diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Check {
    pub(super) fn execute(&self) -> Outcome {
        let outcomes = self.files.iter().map(|file| self.file(file).unwrap_or_else(|e| e.report()));
        outcomes.fold(Outcome::Passed, Outcome::max)
    }

    fn file(&self, file: &Path) -> Result<Outcome, Error> {
        let Input { name, templates, mut diagnostics } = input::read(file, self.uses.as_ref())?;
        for template in templates {
            diagnostics.extend(validate(&template.value));
        }
        diagnostics.sort();
        ignore_closed_pipe(self.print(&name, &diagnostics).map_err(Error::Write))?;
        Ok(if diagnostics.has_errors() { Outcome::Failed } else { Outcome::Passed })
    }

    fn print(&self, name: &str, diagnostics: &Diagnostics) -> io::Result<()> {
        match self.format {
            Format::Json => report::json::write(io::stdout().lock(), diagnostics),
            Format::Human => {
                report::human::write(anstream::stderr().lock(), diagnostics)?;
                report::human::summarize(anstream::stderr().lock(), name, diagnostics)
            }
        }
    }
}
