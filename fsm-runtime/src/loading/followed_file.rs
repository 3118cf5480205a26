//! Reading a followed file, and reloading it together with those that share its parts.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_formats::files::{self, Contents, Functions, ReadError};
use fsm_machine::{Bindings, Context, EntityKey, Lent, Reload};
use fsm_template::{Diagnostics, Keys, Value};

use super::reload::Reloaded;
use super::store::parse;
use crate::error::Error;
use crate::registry::library::Version;
use crate::registry::runtime::Runtime;

/// What a `LiveTemplate` shares with the runtime that it reloads, for as long as it is there.
#[derive(Debug)]
pub(crate) struct FollowedFile {
    pub(super) uses: String,
    pub(super) path: PathBuf,
    pub(super) reload: Reload,
    /// The real paths of all that was last read for it.
    pub(super) sources: BTreeSet<PathBuf>,
    /// What a reload together with another did, until that has been told.
    pub(super) report: Option<Reloaded>,
    /// The template that such a reload gave it, until its own watcher has noticed that edit.
    pub(super) taken: Option<Value>,
    /// The id of the version that the runtime was last given.
    pub(super) version: Option<u64>,
}

/// A template as its file has it now.
pub(super) struct Edit {
    uses: String,
    reload: Reload,
    template: Value,
    functions: Functions,
    warnings: Diagnostics,
}

pub(super) fn lock(file: &Mutex<FollowedFile>) -> MutexGuard<'_, FollowedFile> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes an error name the template that it is about, unless it does.
fn blame<E>(uses: &str, error: Error<E>) -> Error<E> {
    match error {
        Error::InvalidTemplate { .. } => error,
        _ => Error::SharedEdit { uses: uses.into(), error: Box::new(error) },
    }
}

impl FollowedFile {
    /// Whether the runtime has gone back to before its last reload. It says so once.
    pub(super) fn is_undone<F: Context + ?Sized, E: EntityKey>(
        &mut self,
        runtime: &Runtime<F, E>,
    ) -> bool {
        let now = runtime.version_at(&self.uses);
        self.version.take_if(|given| now.is_some_and(|now| now < *given)).is_some()
    }

    pub(super) fn edit<E>(&mut self, read: Result<Contents, ReadError>) -> Result<Edit, Error<E>> {
        let (uses, reload) = (self.uses.clone(), self.reload.clone());
        let invalid = |diagnostics| Error::InvalidTemplate { uses: uses.clone(), diagnostics };
        let contents = read.map_err(|error| match error {
            ReadError::Invalid(problem) => invalid(problem.into()),
            unreadable @ ReadError::Io { .. } => {
                Error::TemplateNotFound { uses: uses.clone(), reason: unreadable.to_string() }
            }
        })?;
        let address = uses.parse().ok().filter(|it| !contents.storage().get_all(it).is_empty());
        let template =
            contents.template(address.as_ref()).map_err(|problem| invalid(problem.into()))?;
        let warnings = contents.diagnostics_for(address.as_ref());
        if warnings.prevents_start() {
            return Err(invalid(warnings));
        }
        self.sources = contents.paths().iter().filter_map(|it| it.canonicalize().ok()).collect();
        Ok(Edit { uses, reload, template, functions: contents.functions().clone(), warnings })
    }
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
    /// Reloads a file's template. If its parts have changed, so may those of the others that read one of the same files.
    /// Then all are reloaded, or none.
    pub(super) fn reload_file(
        &mut self,
        file: &Arc<Mutex<FollowedFile>>,
        edit: Edit,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Reloaded, Error<E>> {
        let followed = &mut self.store.followed;
        followed.retain(|it| it.strong_count() > 0);
        if !followed.iter().any(|it| it.as_ptr() == Arc::as_ptr(file)) {
            followed.push(Arc::downgrade(file));
        }
        let others = if self.changes_parts(&edit) { self.edits_beside(file)? } else { Vec::new() };
        if !others.is_empty() {
            self.plan_reload(&edit.uses, &self.bind_edit(&edit)?.0, &edit.reload)?;
            for (_, other) in &others {
                self.plan_reload(&other.uses, &self.bind_edit(other)?.0, &other.reload)
                    .map_err(|error| blame(&other.uses, error))?;
            }
        }
        for (other, edit) in others {
            let template = edit.template.clone();
            let report = self.apply_edit(edit, true, context)?;
            let mut other = lock(&other);
            (other.report, other.taken) = (Some(report), Some(template));
            other.version = self.version_at(&other.uses);
        }
        let report = self.apply_edit(edit, false, context)?;
        let mut file = lock(file);
        file.version = self.version_at(&file.uses);
        Ok(report)
    }

    /// The id of the version of a template that was bound last. A later one has a greater id.
    pub(super) fn version_at(&self, uses: &str) -> Option<u64> {
        let version = self.store.library.versions.get(&*parse::<E>(uses).ok()?.to_string())?;
        Some(version.template.version_id())
    }

    /// Whether an edit is the one that the file was given together with another.
    pub(super) fn has_taken(&self, taken: Option<&Value>, edit: &Edit) -> bool {
        taken == Some(&edit.template) && self.bindings().has_functions(&edit.functions)
    }

    fn changes_parts(&self, edit: &Edit) -> bool {
        let old = parse::<E>(&edit.uses).and_then(|it| self.latest(&it.to_string()));
        old.is_ok_and(|old| !old.source.has_parts_of(&edit.template))
    }

    /// Those of the other followed files that have new parts and share a source with this one, or with each other.
    #[expect(clippy::type_complexity, reason = "it is a list of pairs")]
    fn edits_beside(
        &self,
        file: &Arc<Mutex<FollowedFile>>,
    ) -> Result<Vec<(Arc<Mutex<FollowedFile>>, Edit)>, Error<E>> {
        let others = self.store.followed.iter().filter_map(std::sync::Weak::upgrade);
        let mut others: Vec<_> = others.filter(|it| !Arc::ptr_eq(it, file)).collect();
        let (mut sources, mut edits) = (lock(file).sources.clone(), Vec::new());
        while let Some(place) = others.iter().position(|it| !lock(it).sources.is_disjoint(&sources))
        {
            let other = others.remove(place);
            let read = files::read(&lock(&other).path);
            let edit = lock(&other).edit(read)?;
            if self.changes_parts(&edit) {
                sources.extend(lock(&other).sources.iter().cloned());
                edits.push((other, edit));
            }
        }
        Ok(edits)
    }

    /// Also gives the bindings that it needs, if a datapack's functions have changed.
    #[expect(clippy::type_complexity, reason = "it is a pair")]
    fn bind_edit(&self, edit: &Edit) -> Result<(Version<F, E>, Option<Bindings<F, E>>), Error<E>> {
        let (address, template) = (parse(&edit.uses)?, edit.template.clone());
        if self.bindings().has_functions(&edit.functions) {
            return Ok((self.bind(&address, template, Keys::Open)?, None));
        }
        let mut bindings = self.bindings().clone();
        let new =
            Version::bind(&address, template, bindings.functions(&edit.functions), Keys::Open)?;
        Ok((new, Some(bindings)))
    }

    fn apply_edit(
        &mut self,
        edit: Edit,
        has_more: bool,
        context: &mut Lent<'_, '_, '_, F>,
    ) -> Result<Reloaded, Error<E>> {
        let (new, bindings) = self.bind_edit(&edit)?;
        let mut reloaded = self.reload_version(&edit.uses, new, &edit.reload, has_more, context)?;
        if let Some(bindings) = bindings {
            *self.bindings_for_all_but(Some(&parse(&edit.uses)?.to_string())) = bindings;
            #[cfg(feature = "save")]
            {
                reloaded.spoils_recording = self.is_recording();
            }
        }
        reloaded.diagnostics.extend(edit.warnings);
        Ok(reloaded)
    }
}
