//! Where a command's product goes.

use std::io::{self, Write};
use std::path::Path;

use crate::outcome::{Error, ignore_closed_pipe};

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
