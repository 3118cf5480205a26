//! Noticing that files have changed.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

/// How long files must be left alone before a change counts, since saving takes several steps.
const QUIET: Duration = Duration::from_millis(60);

/// Notices changes to some files and folders.
///
/// It watches a file through its folder, so it copes with editors that save by writing another file
/// and renaming it, and with files that do not exist yet.
#[derive(Debug)]
pub struct Watcher {
    changes: Receiver<Instant>,
    /// The time of the last change that has not been reported.
    pending: Option<Instant>,
    paths: Vec<PathBuf>,
    system: RecommendedWatcher,
}

impl Watcher {
    /// Watches these files, and everything in these folders.
    ///
    /// # Errors
    ///
    /// If a file's folder does not exist, or the system refuses to watch it.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Self> {
        let paths = outermost(paths)?;
        let (sender, changes) = channel();
        let outers = paths.clone();
        let notice = move |event: notify::Result<Event>| {
            // After an error, events may have been lost.
            if event.map_or(true, |event| concerns(&event, &outers)) {
                let _ = sender.send(Instant::now());
            }
        };
        let system = notify::recommended_watcher(notice).map_err(io::Error::other)?;
        let mut this = Self { changes, pending: None, paths, system };
        for parent in this.paths.iter().filter_map(|path| path.parent()) {
            this.system.watch(parent, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
        }
        this.follow_folders().map_err(io::Error::other)?;
        Ok(this)
    }

    /// Watches these in place of the earlier ones, but for those whose folders are not there. Tells whether they are others,
    /// in which case they may have changed unseen.
    ///
    /// # Errors
    ///
    /// If the system refuses. The earlier ones are then still watched.
    pub fn follow(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<bool> {
        let has_folder = |path: &PathBuf| path.parent().is_none_or(Path::is_dir);
        let paths =
            paths.into_iter().filter_map(|path| std::path::absolute(path).ok()).filter(has_folder);
        let paths = outermost(paths)?;
        let are_others = paths != self.paths;
        if are_others {
            *self = Self::new(paths)?;
        }
        Ok(are_others)
    }

    /// A folder that has been replaced is another folder to the system.
    fn follow_folders(&mut self) -> notify::Result<()> {
        let mut folders = self.paths.iter().filter(|path| path.is_dir());
        folders.try_for_each(|folder| self.system.watch(folder, RecursiveMode::Recursive))
    }

    /// Whether something has changed since this last said so. It does not block.
    pub fn has_changed(&mut self) -> bool {
        self.pending = self.changes.try_iter().last().or(self.pending);
        let has_changed = self.pending.take_if(|last| last.elapsed() >= QUIET).is_some();
        if has_changed {
            // This fails if the folder has gone again, and its parent then tells of its return.
            let _ = self.follow_folders();
        }
        has_changed
    }

    /// Blocks until something has changed.
    pub fn wait(&mut self) {
        if self.pending.take().is_some() || self.changes.recv().is_ok() {
            while self.changes.recv_timeout(QUIET).is_ok() {}
            let _ = self.follow_folders();
        }
    }
}

/// The paths as the system reports them, without those that lie inside another. For a link, that
/// is both the link and its target.
fn outermost(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for path in paths {
        let path = std::path::absolute(path)?;
        if let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !path.is_dir())
        {
            let explain = |error: io::Error| {
                io::Error::new(error.kind(), format!("cannot watch {}: {error}", path.display()))
            };
            all.push(folder.canonicalize().map_err(explain)?.join(name));
        }
        all.extend(path.canonicalize());
    }
    all.sort();
    all.dedup_by(|inner, outer| inner.starts_with(outer));
    Ok(all)
}

fn concerns(event: &Event, watched: &[PathBuf]) -> bool {
    let is_watched = |path: &PathBuf| watched.iter().any(|outer| path.starts_with(outer));
    event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(is_watched)
}
