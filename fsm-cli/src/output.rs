//! Where a command's product goes.

use std::fs;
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
    replace(path, contents).map_err(|cause| Error::Save(path.into(), cause))
}

/// The file is either as it was or complete. A link is followed, and permissions are kept.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    // A device or a pipe must stay one.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}
