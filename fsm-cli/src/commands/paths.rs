//! `fsm paths`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use fsm_formats::Address;

use crate::budget::BudgetOption;
use crate::listing::{json, text};
use crate::outcome::{Error, Outcome};
use crate::report::Format;
use crate::{input, output, report};

#[derive(Args)]
pub(crate) struct Paths {
    /// A template file, a datapack or a world; `-` is standard input
    file: PathBuf,
    /// Cover the template at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    #[command(flatten)]
    budget: BudgetOption,
    /// How to print the scripts and diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write the scripts to this folder, as `path-1.txt` and so on
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Paths {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        let (template, diagnostics) = input::read(&self.file, self.uses.as_ref())?.only()?;
        let template = template.filter(|_| !diagnostics.prevents_start());
        match template.ok_or(diagnostics).and_then(|it| fsm_prove::paths(&it, self.budget.into())) {
            Ok(found) => self.deliver(&found),
            Err(problems) => output::diagnostics(&problems, self.format).map(|()| Outcome::Failed),
        }
    }

    fn deliver(&self, found: &fsm_prove::Paths) -> Result<Outcome, Error> {
        let folder = self.output.as_deref().filter(|folder| !input::is_stdin(folder));
        if let Some(folder) = folder {
            save(found, folder)?;
        }
        let listing = match (self.format, folder) {
            (Format::Json, _) => format!("{}\n", json::object(found)),
            (Format::Human, None) => text::everything(found),
            (Format::Human, Some(_)) => text::gaps(found),
        };
        output::write(None, listing.as_bytes())?;
        if self.format == Format::Human {
            // If standard error is closed, there is nowhere left to say so.
            let _ = writeln!(io::stderr(), "{}", text::summary(found));
        }
        Ok(if found.undecided.is_empty() { Outcome::Passed } else { Outcome::Failed })
    }
}

fn save(found: &fsm_prove::Paths, folder: &Path) -> Result<(), Error> {
    fs::create_dir_all(folder).map_err(|cause| Error::Save(folder.into(), cause))?;
    let (scripts, file) = (text::files(found), |number| folder.join(format!("path-{number}.txt")));
    for (script, number) in scripts.iter().zip(1..) {
        output::write(Some(&file(number)), script.as_bytes())?;
    }
    // The user may have edited it, so it is not removed.
    let stale = file(scripts.len() + 1);
    if stale.exists() {
        let stale = stale.display();
        report::warning(format_args!("`{stale}` and any after it are not from this run"));
    }
    Ok(())
}
