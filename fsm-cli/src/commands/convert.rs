//! `fsm convert`.

use std::io;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use fsm_formats::files::Contents;
use fsm_formats::{Address, bookshelf, export};
use fsm_template::parts::{is_variant, write_out};
use fsm_template::{Diagnostics, Dialect, Level, Value, check};

use crate::outcome::{Error, Outcome};
use crate::report::Format;
use crate::{input, output};

#[derive(Args)]
pub(crate) struct Convert {
    /// A template file, any NBT file, a datapack or a world; `-` is standard input
    file: PathBuf,
    /// Convert the value at this address, such as `my_pack:fsm lamp`
    #[arg(long, value_name = "ADDRESS")]
    uses: Option<Address>,
    /// The format to write
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Target,
    /// Where an mcfunction stores the template, if not at `--uses` or where it was found
    #[arg(long, value_name = "ADDRESS")]
    store_at: Option<Address>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    /// NBT as text
    Snbt,
    /// Binary NBT, gzipped
    Nbt,
    /// Bytes become numbers, and arrays lists
    Json,
    /// A transition table, of a flat template
    Csv,
    /// A function file with a plain Bookshelf template
    Mcfunction,
}

impl Convert {
    pub(super) fn execute(&self) -> Result<Outcome, Error> {
        self.check_usage()?;
        let mut diagnostics = Diagnostics::default();
        let converted = match input::contents(&self.file)? {
            Ok(contents) => self.convert(&contents, &mut diagnostics)?,
            Err(problem) => Err(problem.into()),
        };
        let bytes = converted.map_err(|problems| diagnostics.extend(problems));
        output::diagnostics(&diagnostics, Format::Human)?;
        let Ok(bytes) = bytes else { return Ok(Outcome::Failed) };
        output::write(self.output.as_deref(), &bytes).map(|()| Outcome::Passed)
    }

    fn check_usage(&self) -> Result<(), Error> {
        let is_shown =
            self.output.as_deref().is_none_or(input::is_stdin) && io::stdout().is_terminal();
        if self.to == Target::Nbt && is_shown {
            return Err(Error::Usage(
                "binary NBT is not for a terminal; name a file with `-o`".into(),
            ));
        }
        if self.to != Target::Mcfunction && self.store_at.is_some() {
            return Err(Error::Usage("`--store-at` is only for `--to mcfunction`".into()));
        }
        Ok(())
    }

    /// The outer error is for a mistake on the command line.
    fn convert(
        &self,
        contents: &Contents,
        warnings: &mut Diagnostics,
    ) -> Result<Result<Vec<u8>, Diagnostics>, Error> {
        let value = match self.select(contents, warnings) {
            Ok(value) => value,
            Err(problems) => return Ok(Err(problems)),
        };
        let bytes = match self.to {
            Target::Snbt => export::to_snbt(&value).map(String::into_bytes),
            Target::Json => export::to_json(&value).map(String::into_bytes),
            Target::Nbt => export::to_nbt(&value),
            Target::Csv => return Ok(export::to_table(&value).map(String::into_bytes)),
            Target::Mcfunction => {
                let written = write_out(&value).template;
                warnings.extend(bookshelf::leading_slashes(&written));
                warnings.extend(bookshelf::missing_final_state(&written));
                let function = match self.address(contents) {
                    Ok(address) => export::to_function(&value, &address),
                    Err(usage) => Err(export::to_bookshelf(&value).err().ok_or(usage)?),
                };
                return Ok(function.map(String::into_bytes));
            }
        };
        Ok(bytes.map_err(Into::into))
    }

    fn select(
        &self,
        contents: &Contents,
        warnings: &mut Diagnostics,
    ) -> Result<Value, Diagnostics> {
        // A file that is one template has no address, so `--uses` can only say where it goes.
        let is_function = self.to == Target::Mcfunction;
        let is_bare = || contents.templates().first().is_some_and(|found| found.address.is_none());
        let uses = self.uses.as_ref().filter(|_| !(is_function && is_bare()));
        let found = contents.diagnostics_for(uses);
        if found.has_errors() {
            return Err(found);
        }
        let needs_template = is_function || self.to == Target::Csv;
        let value = if needs_template { contents.template(uses) } else { contents.value(uses) }?;
        warnings.extend(found);
        let mut errors = Diagnostics::default();
        if is_template(&value) {
            check(&value, Dialect::default(), &mut errors);
        }
        errors.retain(|problem| problem.level() == Level::Error);
        if errors.is_empty() { Ok(value) } else { Err(errors) }
    }

    fn address(&self, contents: &Contents) -> Result<Address, Error> {
        let found = || contents.templates().into_iter().next()?.address;
        let address = self.store_at.clone().or_else(|| self.uses.clone());
        // The storage id of a file that is just a compound is made up.
        let address = address.or_else(|| found().filter(|it| it.id().as_str() != "minecraft:file"));
        let help =
            "say where the function stores the template, as in `--store-at \"my_pack:fsm lamp\"`";
        address.ok_or_else(|| Error::Usage(help.into()))
    }
}

/// It takes two signs, because other data has an `initial` or `states` too.
fn is_template(value: &Value) -> bool {
    let has_names = |list: &Value| list.items().any(|it| it.get("name").is_some());
    let mut fields = value.fields();
    match (value.get("initial"), value.get("states")) {
        (Some(_), Some(_)) => true,
        (None, Some(states)) => has_names(states),
        (Some(_), None) => fields.any(|field| has_names(&field.value)),
        (None, None) => is_variant(value),
    }
}
