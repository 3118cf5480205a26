//! From a path on the command line to templates. Commands know nothing of file formats.

use std::fs::File;
use std::io;
use std::path::Path;

use fsm_formats::files::{Contents, Functions, ReadError};
use fsm_formats::{Address, files};
use fsm_template::{Diagnostic, Diagnostics, Value};

use crate::outcome::Error;

/// The most addresses that a message lists.
const MAX_CHOICES: usize = 12;

/// What a file or folder holds.
pub(crate) struct Input {
    /// What diagnostics call it.
    pub(crate) name: String,
    /// It is empty only if `diagnostics` has an error.
    pub(crate) templates: Vec<Found>,
    /// What the reader has to say, less what the templates allow.
    pub(crate) diagnostics: Diagnostics,
    /// All that was read, unless it could not be parsed.
    pub(crate) contents: Option<Contents>,
}

/// One template in a file.
pub(crate) struct Found {
    /// It has none if it is the whole file.
    pub(crate) address: Option<Address>,
    pub(crate) value: Value,
}

/// Reads the template at `uses`, or else every template in the file.
pub(crate) fn read(path: &Path, uses: Option<&Address>) -> Result<Input, Error> {
    let name = name_of(path);
    Ok(match contents(path)? {
        Ok(contents) => Input::select(name, contents, uses),
        Err(problem) => {
            Input { name, templates: Vec::new(), diagnostics: problem.into(), contents: None }
        }
    })
}

/// The outer error is for a path that cannot be read at all.
pub(crate) fn contents(path: &Path) -> Result<Result<Contents, Diagnostic>, Error> {
    if is_stdin(path) {
        return Ok(files::parse(name_of(path), &read_bytes(path)?));
    }
    match files::read(path) {
        Ok(contents) => Ok(Ok(contents)),
        Err(ReadError::Invalid(problem)) => Ok(Err(problem)),
        Err(ReadError::Io { path, cause }) => Err(Error::Read(path, cause)),
    }
}

impl Input {
    /// The template at `uses`, or else every template.
    fn select(name: String, contents: Contents, uses: Option<&Address>) -> Self {
        let mut diagnostics = contents.diagnostics_for(uses);
        let all = if uses.is_none() { contents.templates() } else { Vec::new() };
        let mut templates: Vec<_> = all
            .into_iter()
            .map(|it| Found { address: it.address, value: it.value.clone() })
            .collect();
        if templates.is_empty() {
            match contents.template(uses) {
                Ok(value) => templates.push(Found { address: uses.cloned(), value }),
                Err(_) if diagnostics.has_errors() => {}
                Err(problem) => {
                    diagnostics.retain(|warning| warning.location() != problem.location());
                    diagnostics.push(problem);
                }
            }
        }
        Self { name, templates, diagnostics, contents: Some(contents) }
    }

    /// Those of its datapack, if it is one.
    pub(crate) fn functions(&self) -> Functions {
        self.contents.as_ref().map(|it| it.functions().clone()).unwrap_or_default()
    }

    /// The template, if there is one, for a command that cannot take several.
    pub(crate) fn only(self) -> Result<(Option<Value>, Diagnostics), Error> {
        if self.templates.windows(2).any(|pair| pair[0].address != pair[1].address) {
            return Err(Error::Usage(self.choices()));
        }
        Ok((self.templates.into_iter().next().map(|found| found.value), self.diagnostics))
    }

    fn choices(&self) -> String {
        let (name, count) = (&self.name, self.templates.len());
        let addresses = self.templates.iter().filter_map(|found| found.address.as_ref());
        let listed: Vec<_> = addresses.take(MAX_CHOICES).map(|it| format!("`{it}`")).collect();
        let (listed, more) = (listed.join(", "), if count > MAX_CHOICES { ", …" } else { "" });
        format!("`{name}` has {count} templates; pick one with `--uses`: {listed}{more}")
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == "-"
}

pub(crate) fn name_of(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// Stops one byte past the limit, which is enough for a parser to refuse the input.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = if is_stdin(path) {
        files::read_capped(io::stdin())
    } else {
        File::open(path).and_then(files::read_capped)
    };
    bytes.map_err(|cause| Error::Read(path.to_owned(), cause))
}
