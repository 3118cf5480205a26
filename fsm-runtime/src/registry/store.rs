//! The template store: values by address, and the pools that were loaded from them.

use std::collections::BTreeMap;
use std::fmt::Display;

use fsm_template::{Address, Diagnostics, Storage, Value};

use super::handle::PoolId;
use super::pool::Pool;
use super::{Error, Runtime};
use crate::{Bindings, Context, Entity, LoadedTemplate};

pub(super) struct Store<F: Context + ?Sized, E> {
    storage: Storage,
    bindings: Bindings<F, E>,
    /// Counts the times that the storage may have changed.
    edits: u64,
    loaded: BTreeMap<Address, Loaded>,
}

/// The version of a template that new machines start from.
struct Loaded {
    pool: PoolId,
    value: Value,
    /// The count of edits at which `value` was last seen in the storage.
    confirmed: u64,
}

impl<F: Context + ?Sized, E: Entity> Default for Store<F, E> {
    fn default() -> Self {
        Self {
            storage: Storage::default(),
            bindings: Bindings::new(),
            edits: 0,
            loaded: BTreeMap::new(),
        }
    }
}

impl<F: Context + ?Sized, E: Entity> Runtime<F, E> {
    /// A runtime whose loaded templates use these functions.
    #[must_use]
    pub fn with_bindings(bindings: Bindings<F, E>) -> Self {
        let mut runtime = Self::new();
        runtime.store.bindings = bindings;
        runtime
    }

    pub(crate) fn bindings(&self) -> &Bindings<F, E> {
        &self.store.bindings
    }

    /// The functions that loaded templates use. Running machines keep those they started with.
    pub fn bindings_mut(&mut self) -> &mut Bindings<F, E> {
        for loaded in std::mem::take(&mut self.store.loaded).into_values() {
            self.pools.retire(loaded.pool);
        }
        &mut self.store.bindings
    }

    /// Checks and binds a template, and stores it at an address such as `"my_pack:fsm lamp"`.
    /// Running machines keep the version they started with.
    ///
    /// It returns the problems that do not keep the template from starting: warnings, and broken
    /// policy rules.
    ///
    /// # Errors
    ///
    /// If the address is malformed, the template cannot start, or it has a command or a predicate
    /// that nobody handles. The store is then unchanged.
    pub fn set_template(
        &mut self,
        uses: &str,
        template: impl Into<Value>,
    ) -> Result<Diagnostics, Error<E>> {
        let (address, value) = (parse(uses)?, template.into());
        let loaded = self.bind(&address, &value)?;
        self.templates_mut().set(&address, value.clone()).map_err(Error::Storage)?;
        let diagnostics = loaded.diagnostics().clone();
        self.install(address, value, loaded);
        Ok(diagnostics)
    }

    /// Removes a template. Running machines carry on with it.
    ///
    /// # Errors
    ///
    /// If the address is malformed or names nothing.
    pub fn remove_template(&mut self, uses: &str) -> Result<(), Error<E>> {
        let address = parse(uses)?;
        self.fetch(&address)?;
        self.templates_mut().remove(&address);
        self.unload(&address);
        Ok(())
    }

    /// The stored templates, and any other values beside them.
    #[must_use]
    pub fn templates(&self) -> &Storage {
        &self.store.storage
    }

    /// The stored templates, for editing them as Minecraft's `data` commands do. A template that
    /// has changed is checked and bound again by the next `init` that uses it.
    pub fn templates_mut(&mut self) -> &mut Storage {
        self.store.edits += 1;
        &mut self.store.storage
    }

    /// Reports every problem of a stored template, commands that nobody handles included.
    ///
    /// # Errors
    ///
    /// If the address is malformed or names nothing.
    pub fn validate(&self, uses: &str) -> Result<Diagnostics, Error<E>> {
        let address = parse(uses)?;
        let loaded = LoadedTemplate::named(
            &address.to_string(),
            &self.fetch(&address)?,
            &self.store.bindings,
        );
        Ok(loaded.map_or_else(|diagnostics| diagnostics, |loaded| loaded.diagnostics().clone()))
    }

    /// The pool for the template that is at an address now.
    pub(super) fn load(&mut self, uses: &str) -> Result<PoolId, Error<E>> {
        let (address, edits) = (parse(uses)?, self.store.edits);
        if let Some(loaded) = self.store.loaded.get_mut(&address) {
            let is_stored = |value: &Value| matches!(&self.store.storage.get_all(&address)[..], [stored] if **stored == *value);
            if loaded.confirmed == edits || is_stored(&loaded.value) {
                loaded.confirmed = edits;
                return Ok(loaded.pool);
            }
        }
        self.unload(&address);
        let value = self.fetch(&address)?;
        let loaded = self.bind(&address, &value)?;
        Ok(self.install(address, value, loaded))
    }

    fn fetch(&self, address: &Address) -> Result<Value, Error<E>> {
        let value =
            self.store.storage.get(address).map_err(|reason| not_found(address, &reason))?;
        Ok(value.into_owned())
    }

    pub(super) fn bind(
        &self,
        address: &Address,
        value: &Value,
    ) -> Result<LoadedTemplate<F, E>, Error<E>> {
        let uses = address.to_string();
        LoadedTemplate::named(&uses, value, &self.store.bindings)
            .map_err(|diagnostics| Error::InvalidTemplate { uses, diagnostics })
    }

    pub(super) fn install(
        &mut self,
        address: Address,
        value: Value,
        template: LoadedTemplate<F, E>,
    ) -> PoolId {
        self.unload(&address);
        let pool = self.pools.add(address.to_string().into(), Box::new(Pool::new(template)));
        self.store.loaded.insert(address, Loaded { pool, value, confirmed: self.store.edits });
        pool
    }

    fn unload(&mut self, address: &Address) {
        if let Some(loaded) = self.store.loaded.remove(address) {
            self.pools.retire(loaded.pool);
        }
    }
}

pub(super) fn parse<E>(uses: &str) -> Result<Address, Error<E>> {
    uses.parse().map_err(|reason| not_found(&uses, &reason))
}

fn not_found<E>(uses: &dyn Display, reason: &dyn Display) -> Error<E> {
    Error::TemplateNotFound { uses: uses.to_string(), reason: reason.to_string() }
}
