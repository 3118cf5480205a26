//! A template that follows its file.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use fsm_formats::files;
use fsm_machine::{Context, EntityKey, Lent, Reload};
use fsm_watch::Watcher;

use super::followed_file::{Edit, FollowedFile, lock};
use super::reloaded::Reloaded;
use crate::error::Error;
use crate::registry::runtime::Runtime;

/// Keeps a runtime's template in step with a file or a folder, in any format that can be read, and with the
/// files that it imports. An edit to parts that several of a runtime's templates share reloads all of them, or none.
///
/// ```no_run
/// use fsm_runtime::{LiveTemplate, Orphans, Runtime};
///
/// let mut runtime = Runtime::<()>::new();
/// let mut lamp = LiveTemplate::new("game:fsm lamp", "assets/lamp.snbt", Orphans::Restart)?;
/// lamp.reload(&mut runtime, &mut ())?;
/// runtime.init("lamp", "game:fsm lamp", &mut ())?;
/// loop {
///     if let Some(Err(error)) = lamp.poll(&mut runtime, &mut ()) {
///         eprintln!("{error}");
///     }
///     runtime.tick(&mut ())?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LiveTemplate {
    file: Arc<Mutex<FollowedFile>>,
    watcher: Watcher,
    has_read: bool,
}

impl LiveTemplate {
    /// Begins to watch `path` for the template at `uses`. That is the file's template with that
    /// address, or else its only one. It is read by the first [`reload`](Self::reload) or
    /// [`poll`](Self::poll).
    ///
    /// # Errors
    ///
    /// If the path cannot be watched.
    pub fn new(
        uses: &str,
        path: impl Into<PathBuf>,
        reload: impl Into<Reload>,
    ) -> io::Result<Self> {
        let (uses, path, reload) = (uses.to_owned(), path.into(), reload.into());
        let watcher = Watcher::new([&path])?;
        let file = FollowedFile {
            uses,
            path,
            reload,
            sources: [].into(),
            report: None,
            taken: None,
            version: None,
        };
        Ok(Self { file: Arc::new(Mutex::new(file)), watcher, has_read: false })
    }

    /// Sets how machines move from now on.
    pub fn set_reload(&mut self, reload: impl Into<Reload>) {
        lock(&self.file).reload = reload.into();
    }

    /// Reloads if the file has changed since the last poll, has never been read, or a [rollback](Runtime::roll_back) has
    /// brought back an older version. If it has been reloaded together with another, this tells of that. It does not block.
    pub fn poll<F: Context + ?Sized, E: EntityKey>(
        &mut self,
        runtime: &mut Runtime<F, E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Option<Result<Reloaded, Error<E>>> {
        let version = runtime.version_at(&lock(&self.file).uses);
        if lock(&self.file).is_undone(version) {
            return Some(self.reload(runtime, context));
        }
        let report = lock(&self.file).report.take();
        if report.is_some() || !self.watcher.has_changed() && self.has_read {
            return report.map(Ok);
        }
        let taken = lock(&self.file).taken.take();
        match self.read() {
            Ok(edit) if runtime.has_taken(taken.as_ref(), &edit) => None,
            edit => Some(edit.and_then(|edit| runtime.reload_file(&self.file, edit, context))),
        }
    }

    /// Reads the file now, and [reloads](Runtime::reload_template) the template from it, with the
    /// functions of a datapack.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or the reload fails. Any earlier version then runs on.
    pub fn reload<F: Context + ?Sized, E: EntityKey>(
        &mut self,
        runtime: &mut Runtime<F, E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Reloaded, Error<E>> {
        lock(&self.file).taken = None;
        let edit = self.read()?;
        runtime.reload_file(&self.file, edit, context)
    }

    fn read<E>(&mut self) -> Result<Edit, Error<E>> {
        self.has_read = true;
        let path = lock(&self.file).path.clone();
        let mut contents = files::read(&path);
        // What it imports is read again once that is watched.
        if let Ok(read) = &contents
            && let Ok(true) = self.watcher.follow(read.paths().iter().chain([&path]))
        {
            contents = files::read(&path);
        }
        lock(&self.file).edit(contents)
    }
}
