//! `fsm check`.

use std::collections::HashMap;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use fsm_formats::files::with_table_help;
use fsm_formats::{Address, bookshelf, files};
use fsm_prove::validate_within;
use fsm_runtime::template::Watcher;
use fsm_template::parts::is_library;
use fsm_template::vocabulary::Vocabulary;
use fsm_template::{Diagnostic, Diagnostics, Dialect, Value, check_library, read};

use crate::budget::BudgetOption;
use crate::input::Input;
use crate::outcome::{Error, Outcome, ignore_closed_pipe};
use crate::vocabulary::VocabularyOption;
use crate::{input, report};

#[derive(Args)]
pub(crate) struct Check {
    /// Template files, datapacks or worlds; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check only the template at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    #[command(flatten)]
    vocabulary: VocabularyOption,
    /// How to print diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    budget: BudgetOption,
    /// Fail on warnings too
    #[arg(long, short = 'D')]
    deny_warnings: bool,
    /// Check again whenever a file changes, until interrupted
    #[arg(long)]
    watch: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// For people
    #[default]
    Human,
    /// One JSON object a line
    Json,
    /// Annotations for a pull request, in GitHub Actions
    Github,
}

impl Check {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        if self.watch { self.keep_checking() } else { self.all() }
    }

    fn keep_checking(&self) -> Result<Outcome, Error> {
        let given = || self.files.iter().chain(&self.vocabulary.path);
        if given().any(|file| input::is_stdin(file)) {
            return Err(Error::Usage("standard input cannot be watched".into()));
        }
        // Watching starts first, so that an edit during a check is not missed.
        let mut watcher = Watcher::new(given()).map_err(Error::Listen)?;
        let here = std::env::current_dir().map_err(Error::Listen)?;
        loop {
            // The program's own folder may be the one that has been replaced.
            if std::env::set_current_dir(&here).is_err() {
                watcher.wait();
                continue;
            }
            // What they import is watched too.
            let read = self.files.iter().filter_map(|file| files::read(file).ok());
            let paths: Vec<_> = read.flat_map(|it| it.paths().to_vec()).collect();
            watcher.follow(paths.iter().chain(given())).map_err(Error::Listen)?;
            let outcome = self.all().unwrap_or_else(|error| error.report());
            if writeln!(io::stderr(), "watching for changes; Ctrl-C stops\n").is_err() {
                return Ok(outcome);
            }
            watcher.wait();
        }
    }

    fn all(&self) -> Result<Outcome, Error> {
        let vocabulary = self.vocabulary.read()?;
        let outcomes = self.files.iter().map(|file| self.file(file, vocabulary.as_ref()));
        Ok(outcomes
            .map(|it| it.unwrap_or_else(|error| error.report()))
            .fold(Outcome::Passed, Outcome::max))
    }

    fn file(&self, file: &Path, vocabulary: Option<&Vocabulary>) -> Result<Outcome, Error> {
        let Input { name, templates, mut diagnostics, contents } =
            input::read(file, self.uses.as_ref())?;
        let mut owners = Owners::default();
        for template in &templates {
            let found = if is_library(&template.value) {
                check_library(&template.value, &Dialect::default())
            } else {
                diagnostics
                    .extend(vocabulary.into_iter().flat_map(|it| unbound(&template.value, it)));
                validate_within(&template.value, self.budget.into())
            };
            owners.note(&found, template.address.as_ref());
            diagnostics.extend(found);
        }
        diagnostics.extend(contents.iter().flat_map(|it| bookshelf::check(it, self.uses.as_ref())));
        diagnostics.sort();
        ignore_closed_pipe(self.print(&name, &diagnostics, &owners).map_err(Error::Write))?;
        let has_failed = diagnostics.has_errors() || self.deny_warnings && !diagnostics.is_empty();
        Ok(if has_failed { Outcome::Failed } else { Outcome::Passed })
    }

    fn print(&self, name: &str, diagnostics: &Diagnostics, owners: &Owners<'_>) -> io::Result<()> {
        let diagnostics = &with_table_help(diagnostics);
        match self.format {
            Format::Json => {
                report::json::write(io::stdout().lock(), diagnostics, |it| owners.of(it))
            }
            Format::Github => report::github::write(io::stdout().lock(), diagnostics),
            Format::Human => {
                report::human::write(anstream::stderr().lock(), diagnostics)?;
                report::human::summarize(anstream::stderr().lock(), name, diagnostics)
            }
        }
    }
}

/// What else is wrong with the template is left to `validate_within`.
fn unbound(template: &Value, vocabulary: &Vocabulary) -> Diagnostics {
    vocabulary.check(&read(template, Dialect::default(), &mut Diagnostics::default()))
}

/// The template that each trace is of, which `fsm run` has to be told if a file has several.
#[derive(Default)]
struct Owners<'a>(HashMap<String, &'a Address>);

impl<'a> Owners<'a> {
    fn note(&mut self, found: &Diagnostics, address: Option<&'a Address>) {
        self.0.extend(found.iter().filter_map(|it| Self::key(it).zip(address)));
    }

    fn of(&self, diagnostic: &Diagnostic) -> Option<&'a Address> {
        self.0.get(&Self::key(diagnostic)?).copied()
    }

    fn key(diagnostic: &Diagnostic) -> Option<String> {
        let trace = diagnostic.trace.as_ref()?;
        Some(format!("{}: {} {trace}", diagnostic.location()?, diagnostic.rule))
    }
}
