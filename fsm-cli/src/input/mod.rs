//! From a path on the command line to templates. Commands know nothing of file formats.

mod parse;
mod select;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use fsm_template::{Address, Diagnostics, MAX_INPUT_BYTES, Value};

use crate::outcome::Error;

/// The most addresses that a message lists.
const MAX_CHOICES: usize = 12;

/// What a file holds.
pub(crate) struct Input {
    /// What diagnostics call the file.
    pub(crate) name: String,
    /// It is empty only if `diagnostics` has an error.
    pub(crate) templates: Vec<Found>,
    /// The problems that lie outside every template.
    pub(crate) diagnostics: Diagnostics,
}

/// One template in a file.
pub(crate) struct Found {
    /// It has none if it is the whole file.
    pub(crate) address: Option<Address>,
    pub(crate) value: Value,
    /// The reader's warnings about it, which its `allow` may silence.
    pub(crate) diagnostics: Diagnostics,
}

/// Reads the template at `uses`, or else every template in the file.
pub(crate) fn read(path: &Path, uses: Option<&Address>) -> Result<Input, Error> {
    let (name, bytes, mut warnings) = (name_of(path), read_bytes(path)?, Diagnostics::default());
    let root = parse::parse(&name, &bytes, &mut warnings);
    Ok(match root.and_then(|root| select::templates(root, path, uses)) {
        Ok(mut templates) => {
            let outside = select::hand_out(warnings, &mut templates);
            let diagnostics = if uses.is_some() { Diagnostics::default() } else { outside };
            Input { name, templates, diagnostics }
        }
        Err(problem) => Input { name, templates: Vec::new(), diagnostics: problem.into() },
    })
}

impl Input {
    /// The template, if there is one, for a command that cannot take several.
    pub(crate) fn only(mut self) -> Result<(Option<Value>, Diagnostics), Error> {
        if self.templates.len() > 1 {
            return Err(Error::Usage(self.choices()));
        }
        let Some(found) = self.templates.pop() else { return Ok((None, self.diagnostics)) };
        self.diagnostics.extend(found.diagnostics);
        Ok((Some(found.value), self.diagnostics))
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
    let read = |source: &mut dyn Read| {
        let mut bytes = Vec::new();
        source.take(MAX_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = if is_stdin(path) {
        read(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| read(&mut file))
    };
    bytes.map_err(|cause| Error::Read(path.to_owned(), cause))
}
