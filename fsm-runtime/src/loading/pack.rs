//! Loading a whole datapack.

use fsm_formats::Storage;
use fsm_formats::files::Contents;
use fsm_machine::{Context, EntityKey, LoadedTemplate};
use fsm_template::parts::{is_library, is_variant};
use fsm_template::{Data, Diagnostic, Diagnostics, Field, Rule, Value};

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
        *self.storage_mut() = overlaid(self.storage().clone(), pack.storage())?;
        *self.bindings_mut() = bindings;
        Ok(diagnostics)
    }
}

fn overlaid(mut storage: Storage, newer: &Storage) -> Result<Storage, Diagnostic> {
    for (id, root) in newer.roots() {
        let address = id.clone().into();
        let merged = overlay(storage.get_all(&address).first().map(AsRef::as_ref), root);
        let stored = storage.set(&address, merged);
        stored.map_err(|error| Diagnostic::new(Rule::TooLarge, &root.span, error.to_string()))?;
    }
    Ok(storage)
}

/// Compounds merge, except that a template or a set of parts is replaced whole, so that it keeps no key it has lost.
fn overlay(older: Option<&Value>, newer: &Value) -> Value {
    let compounds = older.and_then(Value::as_compound).zip(newer.as_compound());
    let Some((older, fields)) = compounds
        .filter(|_| newer.get("states").is_none() && !is_variant(newer) && !is_library(newer))
    else {
        return newer.clone();
    };
    let merged = fields.iter().map(|field| Field {
        value: overlay(older.get(&field.key), &field.value),
        key: field.key.clone(),
        key_span: field.key_span.clone(),
    });
    Value {
        data: Data::Compound(older.iter().cloned().chain(merged).collect()),
        span: newer.span.clone(),
    }
}
