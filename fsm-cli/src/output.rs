//! Where a command's product goes, and what it has to say of its input.

use std::io::{self, Write};
use std::path::Path;

use fsm_formats::files::with_table_help;
use fsm_template::Diagnostics;

use crate::outcome::{Error, ignore_closed_pipe};
use crate::report::{self, Format};

/// Writes to a file, or to standard output if there is none or it is `-`.
pub(crate) fn write(path: Option<&Path>, contents: &[u8]) -> Result<(), Error> {
    let Some(path) = path.filter(|&path| path != "-") else {
        let mut out = io::stdout().lock();
        return ignore_closed_pipe(
            out.write_all(contents).and_then(|()| out.flush()).map_err(Error::Write),
        );
    };
    fsm_inspector::replace_file(path, contents).map_err(|cause| Error::Save(path.into(), cause))
}

/// Prints diagnostics on standard error, which keeps them apart from the product.
pub(crate) fn diagnostics(diagnostics: &Diagnostics, format: Format) -> Result<(), Error> {
    let diagnostics = &with_table_help(diagnostics);
    let printed = match format {
        Format::Json => report::json::write(io::stderr().lock(), diagnostics, |_| None),
        Format::Human => report::human::write(anstream::stderr().lock(), diagnostics),
    };
    ignore_closed_pipe(printed.map_err(Error::Write))
}
