//! Values from text, and folders of files.

use std::fs;

use fsm_formats::files;
use fsm_template::{Value, snbt};
use tempfile::TempDir;

pub(crate) fn value(text: &str) -> Value {
    snbt::parse("t", text).unwrap()
}

/// SNBT as it is written back, for comparing.
pub(crate) fn normalized(text: &str) -> String {
    value(text).to_string()
}

/// The only template of a file.
pub(crate) fn template(name: &str, text: &str) -> Value {
    files::parse(name, text.as_bytes()).and_then(|it| it.template(None)).unwrap()
}

/// Each file is a path within the folder, and its contents.
pub(crate) fn folder_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, contents) in files {
        let path = folder.path().join(path.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    folder
}
