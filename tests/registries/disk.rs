//! Writing files, and waiting until a watcher has seen that.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

/// The pause between two polls.
pub(crate) const PAUSE: Duration = Duration::from_millis(10);
/// After this many polls a change counts as missed. It only turns a hang into a failure.
pub(crate) const MOST_POLLS: usize = 6000;

/// Each file is a path within the folder, and a text.
pub(crate) fn write(folder: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), text).unwrap();
    }
}

/// The first answer that `poll` gives.
#[track_caller]
pub(crate) fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let answer = (0..MOST_POLLS).find_map(|_| {
        thread::sleep(PAUSE);
        poll()
    });
    answer.expect("the change is noticed")
}
