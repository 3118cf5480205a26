//! Noticing that files have changed.
//!
//! Games depend on `fsm-runtime`, which re-exports this in its `template` module.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use file_id::{FileId, get_file_id};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

/// How long files must be left alone before a change counts, since saving takes several steps.
const QUIET: Duration = Duration::from_millis(60);

/// How often it looks whether the paths still lead where they did. The system does not tell of that.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

/// Notices changes to some files and folders.
///
/// It watches a file through its folder, so it copes with editors that save by writing another file
/// and renaming it, and with files that do not exist yet. It goes on when a folder on the way
/// is replaced, or a link is pointed elsewhere.
#[derive(Debug)]
pub struct Watcher {
    changes: Receiver<Instant>,
    /// The time of the last change that has not been reported.
    pending: Option<Instant>,
    /// As they were given, but absolute.
    paths: Vec<PathBuf>,
    /// Where those led when they were last looked at, and when that was.
    places: (Vec<Place>, Instant),
    _system: RecommendedWatcher,
}

/// Where a path really leads, and which folder is watched for it.
type Place = Option<(PathBuf, Option<FileId>)>;

impl Watcher {
    /// Watches these files, and everything in these folders.
    ///
    /// # Errors
    ///
    /// If a file's folder does not exist, or the system refuses to watch it.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Self> {
        let paths = absolute(paths)?;
        let (places, watched) = ((places_of(&paths), Instant::now()), outermost(&paths)?);
        let (sender, changes) = channel();
        let outers = watched.clone();
        let notice = move |event: notify::Result<Event>| {
            // After an error, events may have been lost.
            if event.map_or(true, |event| concerns(&event, &outers)) {
                let _ = sender.send(Instant::now());
            }
        };
        let mut system = notify::recommended_watcher(notice).map_err(io::Error::other)?;
        for parent in watched.iter().filter_map(|path| path.parent()) {
            system.watch(parent, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
        }
        for folder in watched.iter().filter(|path| path.is_dir()) {
            system.watch(folder, RecursiveMode::Recursive).map_err(io::Error::other)?;
        }
        Ok(Self { changes, pending: None, paths, places, _system: system })
    }

    /// Watches these in place of the earlier ones, even if their folders are not there yet. Tells whether they are others,
    /// in which case they may have changed unseen.
    ///
    /// # Errors
    ///
    /// If the system refuses. The earlier ones are then still watched.
    pub fn follow(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> io::Result<bool> {
        let paths = absolute(paths)?;
        let are_others = paths != self.paths;
        if are_others {
            *self = Self::waiting_for(paths)?;
        }
        Ok(are_others)
    }

    /// In place of a path whose folder is not there, it watches the first folder that is missing.
    fn waiting_for(paths: Vec<PathBuf>) -> io::Result<Self> {
        let has_folder = |path: &&Path| path.parent().is_none_or(Path::is_dir);
        let places = (places_of(&paths), Instant::now());
        let watcher = Self::new(paths.iter().filter_map(|it| it.ancestors().find(has_folder)))?;
        Ok(Self { paths, places, ..watcher })
    }

    /// A folder that has been replaced is another folder to the system. If that refuses, the old watches serve on.
    fn renew(&mut self) {
        if let Ok(renewed) = Self::waiting_for(self.paths.clone()) {
            *self = renewed;
        }
    }

    /// Whether something has changed since this last said so. It does not block.
    pub fn has_changed(&mut self) -> bool {
        self.pending = self.changes.try_iter().last().or(self.pending);
        self.look_again();
        let has_changed = self.pending.take_if(|last| last.elapsed() >= QUIET).is_some();
        if has_changed {
            self.renew();
        }
        has_changed
    }

    /// Blocks until something has changed.
    pub fn wait(&mut self) {
        while !self.has_changed() {
            let patience = if self.pending.is_some() { QUIET } else { LOOK_AGAIN };
            match self.changes.recv_timeout(patience) {
                Ok(time) => self.pending = Some(time),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => std::thread::sleep(patience),
            }
        }
    }

    fn look_again(&mut self) {
        if self.places.1.elapsed() >= LOOK_AGAIN {
            let (places, now) = (places_of(&self.paths), Instant::now());
            if places != self.places.0 {
                self.pending = Some(now);
            }
            self.places = (places, now);
        }
    }
}

/// Those inside another are left out, since the system does tell of them.
fn places_of(paths: &[PathBuf]) -> Vec<Place> {
    let mut paths = Vec::from_iter(paths);
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    let place = |path: &PathBuf| {
        let real = path.canonicalize().ok()?;
        let folder = if real.is_dir() { &real } else { real.parent()? };
        let id = get_file_id(folder).ok();
        Some((real, id))
    };
    paths.into_iter().map(place).collect()
}

fn absolute(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Vec<PathBuf>> {
    paths.into_iter().map(std::path::absolute).collect()
}

/// The paths as the system reports them, without those that lie inside another. For a link, that
/// is both the link and its target.
fn outermost(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for path in paths {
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
