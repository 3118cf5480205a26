//! Loading a whole datapack.

use fsm_template::files::Contents;
use fsm_template::{Compound, Diagnostic, Diagnostics, Rule, Storage};

use super::Runtime;
use crate::{Context, Entity, LoadedTemplate};

impl<F: Context + ?Sized, E: Entity> Runtime<F, E> {
    /// Takes in the storage and the functions of a datapack, or of anything else that
    /// [`files::read`](crate::template::files::read) gives. They replace those of the same name, and
    /// running machines keep the version they started with.
    ///
    /// It returns the problems that keep no template from starting.
    ///
    /// # Errors
    ///
    /// Every problem, if the pack has an error or one of its templates cannot start. The runtime is
    /// then unchanged.
    pub fn load_pack(&mut self, pack: &Contents) -> Result<Diagnostics, Diagnostics> {
        let mut bindings = self.bindings().clone();
        bindings.functions(pack.functions());
        let mut diagnostics = pack.diagnostics().clone();
        for found in pack.templates() {
            let loaded = LoadedTemplate::new(found.value, &bindings);
            diagnostics
                .extend(loaded.map_or_else(|problems| problems, |it| it.diagnostics().clone()));
        }
        diagnostics.sort();
        if diagnostics.prevents_start() {
            return Err(diagnostics);
        }
        *self.templates_mut() = overlaid(self.templates().clone(), pack.storage())?;
        *self.bindings_mut() = bindings;
        Ok(diagnostics)
    }
}

/// Replaces values whole, since a merge would keep keys that a new template no longer has.
fn overlaid(mut storage: Storage, newer: &Storage) -> Result<Storage, Diagnostic> {
    for (id, root) in newer.roots() {
        let address = id.clone().into();
        let older = storage.get_all(&address);
        let roots = older.iter().map(AsRef::as_ref).chain([root]);
        let fields: Compound = roots.filter_map(|it| it.as_compound()).flatten().cloned().collect();
        let stored = storage.set(&address, fields);
        stored.map_err(|error| Diagnostic::new(Rule::TooLarge, &root.span, error.to_string()))?;
    }
    Ok(storage)
}
