//! Loading a whole datapack.

use fsm_formats::files::Contents;
use fsm_machine::{Context, EntityKey, LoadedTemplate};
use fsm_template::Diagnostics;

use crate::registry::runtime::Runtime;

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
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
        *self.storage_mut() = self.storage().overlaid(pack.storage())?;
        *self.bindings_mut() = bindings;
        Ok(diagnostics)
    }
}
