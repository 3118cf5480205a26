//! A template that follows its file.

use std::io;
use std::path::PathBuf;

use fsm_formats::files;
use fsm_machine::{Context, EntityKey, Lent, Reload};
use fsm_template::{Diagnostics, Value};

use super::reload::Reloaded;
use super::watcher::Watcher;
use crate::error::Error;
use crate::registry::runtime::Runtime;

/// Keeps a runtime's template in step with a file or a folder, in any format that can be read, and with the
/// files that it imports.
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
    uses: String,
    path: PathBuf,
    reload: Reload,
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
        let path = path.into();
        Ok(Self {
            uses: uses.to_owned(),
            watcher: Watcher::new([&path])?,
            path,
            reload: reload.into(),
            has_read: false,
        })
    }

    /// Sets how machines move from now on.
    pub fn set_reload(&mut self, reload: impl Into<Reload>) {
        self.reload = reload.into();
    }

    /// Reloads if the file has changed since the last poll, or has never been read. It does not block.
    pub fn poll<F: Context + ?Sized, E: EntityKey>(
        &mut self,
        runtime: &mut Runtime<F, E>,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Option<Result<Reloaded, Error<E>>> {
        (self.watcher.has_changed() || !self.has_read).then(|| self.reload(runtime, context))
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
        self.has_read = true;
        let (template, functions, warnings) = self.read()?;
        let mut reloaded = runtime.reload_with_functions(
            &self.uses,
            template,
            &functions,
            &self.reload,
            context,
        )?;
        reloaded.diagnostics.extend(warnings);
        Ok(reloaded)
    }

    fn read<E>(&mut self) -> Result<(Value, files::Functions, Diagnostics), Error<E>> {
        let mut contents = files::read(&self.path);
        // What it imports is read again once that is watched.
        if let Ok(read) = &contents
            && let Ok(true) = self.watcher.follow(read.paths().iter().chain([&self.path]))
        {
            contents = files::read(&self.path);
        }
        let invalid = |diagnostics| Error::InvalidTemplate { uses: self.uses.clone(), diagnostics };
        let contents = contents.map_err(|error| match error {
            files::ReadError::Invalid(problem) => invalid(problem.into()),
            unreadable @ files::ReadError::Io { .. } => {
                Error::TemplateNotFound { uses: self.uses.clone(), reason: unreadable.to_string() }
            }
        })?;
        let address = self
            .uses
            .parse()
            .ok()
            .filter(|address| !contents.storage().get_all(address).is_empty());
        let template =
            contents.template(address.as_ref()).map_err(|problem| invalid(problem.into()))?;
        let diagnostics = contents.diagnostics_for(address.as_ref());
        if diagnostics.prevents_start() {
            Err(invalid(diagnostics))
        } else {
            Ok((template, contents.functions().clone(), diagnostics))
        }
    }
}
