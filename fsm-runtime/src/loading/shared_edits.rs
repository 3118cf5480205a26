//! Reloading a followed file together with those that share its parts.

use std::sync::{Arc, Mutex};

use fsm_formats::files;
use fsm_machine::{Bindings, Context, EntityKey, Lent};
use fsm_template::{Keys, Value};

use super::followed_file::{Edit, FollowedFile, lock};
use super::reloaded::Reloaded;
use super::store::parse;
use crate::error::Error;
use crate::registry::library::Version;
use crate::registry::runtime::Runtime;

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

/// Makes an error name the template that it is about, unless it does.
fn blame<E>(uses: &str, error: Error<E>) -> Error<E> {
    match error {
        Error::InvalidTemplate { .. } => error,
        _ => Error::SharedEdit { uses: uses.into(), error: Box::new(error) },
    }
}
