//! The option `--vocabulary`, which `check` and `schema` share.

use std::path::PathBuf;

use clap::Args;
use fsm_template::vocabulary::Vocabulary;
use fsm_template::{Diagnostics, Severity};

use crate::outcome::Error;
use crate::report::Format;
use crate::{input, output};

#[derive(Args)]
pub(crate) struct VocabularyOption {
    /// The game's commands, predicates, inputs and tasks: a file with the `SNBT` of its `fsm_vocabulary!`
    #[arg(long = "vocabulary", value_name = "FILE")]
    pub(crate) path: Option<PathBuf>,
}

impl VocabularyOption {
    /// The vocabulary, if one was given. A mistake in its file is printed with its place.
    pub(crate) fn read(&self) -> Result<Option<Vocabulary>, Error> {
        let Some(path) = &self.path else { return Ok(None) };
        let read = input::contents(path)?.and_then(|contents| {
            let broken = contents.diagnostics().iter().find(|it| it.severity() == Severity::Error);
            broken.cloned().map_or_else(|| Vocabulary::from_value(&contents.value(None)?), Err)
        });
        read.map(Some).or_else(|problem| {
            output::diagnostics(&Diagnostics::from(problem), Format::Human)?;
            Err(Error::Usage(format!("`{}` is no vocabulary", input::name_of(path))))
        })
    }
}
