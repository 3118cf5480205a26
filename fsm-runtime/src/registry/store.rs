//! The template store: values by address, and the pools that were loaded from them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use fsm_formats::{Address, Storage};
use fsm_template::{Diagnostics, Keys, Value};
use smol_str::SmolStr;

use super::handle::PoolId;
use super::pool::Pool;
use super::source::Template;
use super::{Error, Runtime};
use crate::{Bindings, Context, EntityKey, LoadedTemplate};

pub(super) struct Store<F: Context + ?Sized, E> {
    pub(super) library: Library<F, E>,
    bindings: Bindings<F, E>,
}

/// The templates. A checkpoint shares them until they change.
pub(super) struct Library<F: Context + ?Sized, E> {
    storage: Arc<Storage>,
    /// By address, the versions that new machines start from.
    versions: Arc<BTreeMap<SmolStr, Version<F, E>>>,
    /// Counts the times that the storage may have changed.
    edits: u64,
}

/// A template that has been bound.
pub(super) struct Version<F: Context + ?Sized, E> {
    pub(super) template: LoadedTemplate<F, E>,
    pub(super) source: Arc<Value>,
    /// The count of edits at which `source` was last seen in the storage.
    confirmed: Option<u64>,
}

impl<F: Context + ?Sized, E: EntityKey> Version<F, E> {
    pub(super) fn bind(
        address: &Address,
        source: Value,
        bindings: &Bindings<F, E>,
        keys: Keys,
    ) -> Result<Self, Error<E>> {
        let uses = address.to_string();
        let template = LoadedTemplate::named(&uses, &source, bindings, keys)
            .map_err(|diagnostics| Error::InvalidTemplate { uses, diagnostics })?;
        Ok(Self { template, source: Arc::new(source), confirmed: None })
    }
}

impl<F: Context + ?Sized, E> Clone for Library<F, E> {
    fn clone(&self) -> Self {
        Self { storage: Arc::clone(&self.storage), versions: Arc::clone(&self.versions), ..*self }
    }
}

impl<F: Context + ?Sized, E> Clone for Version<F, E> {
    fn clone(&self) -> Self {
        Self { template: self.template.clone(), source: Arc::clone(&self.source), ..*self }
    }
}

impl<F: Context + ?Sized, E: EntityKey> Default for Store<F, E> {
    fn default() -> Self {
        let library = Library { storage: Arc::default(), versions: Arc::default(), edits: 0 };
        Self { library, bindings: Bindings::new() }
    }
}

impl<F: Context + ?Sized, E> Library<F, E> {
    pub(super) fn storage_mut(&mut self) -> &mut Storage {
        self.edits += 1;
        Arc::make_mut(&mut self.storage)
    }

    /// Whether this is what the storage holds at an address.
    pub(super) fn holds(&self, address: &Address, source: &Value) -> bool {
        matches!(&self.storage.get_all(address)[..], [stored] if **stored == *source)
    }

    /// Makes new machines start from a version, for as long as the storage holds its source.
    pub(super) fn adopt(&mut self, address: SmolStr, version: Version<F, E>) {
        Arc::make_mut(&mut self.versions).insert(address, version);
    }
}

impl<F: Context + ?Sized, E: EntityKey> Runtime<F, E> {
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
        self.bindings_for_all_but(None)
    }

    /// The bindings, for a change after which every template but one has to be bound again.
    pub(super) fn bindings_for_all_but(&mut self, kept: Option<&str>) -> &mut Bindings<F, E> {
        touch!(self, Bindings);
        let versions = self.store.library.versions.keys();
        let stale: Vec<_> = versions.filter(|&address| Some(&**address) != kept).cloned().collect();
        for address in stale {
            self.unload(address);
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
        let version = self.bind(&parse(uses)?, template.into(), Keys::Open)?;
        self.set_version(uses, version)
    }

    pub(super) fn set_version(
        &mut self,
        uses: &str,
        version: Version<F, E>,
    ) -> Result<Diagnostics, Error<E>> {
        let address = parse(uses)?;
        record!(self, set_template(uses, &version.source));
        self.store_source(&address, &version)?;
        let diagnostics = version.template.diagnostics().clone();
        self.install(&address, version);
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
        record!(self, remove_template(uses));
        self.store.library.storage_mut().remove(&address);
        self.unload(address.to_string().into());
        Ok(())
    }

    /// The stored templates, and any other values beside them.
    #[must_use]
    pub fn storage(&self) -> &Storage {
        &self.store.library.storage
    }

    /// The stored templates, for editing them as Minecraft's `data` commands do. A template that
    /// has changed is checked and bound again by the next `init` that uses it.
    pub fn storage_mut(&mut self) -> &mut Storage {
        touch!(self, Storage);
        self.store.library.storage_mut()
    }

    /// Reports every problem of a stored template. That includes commands that nobody handles, and
    /// what exploring finds, which loading does not do.
    ///
    /// # Errors
    ///
    /// If the address is malformed or names nothing.
    pub fn validate(&self, uses: &str) -> Result<Diagnostics, Error<E>> {
        let address = parse(uses)?;
        let (name, mut source) = (address.to_string(), self.fetch(&address)?);
        if source.span.source().is_none() {
            source = source.located_by_path(&name);
        }
        let loaded = LoadedTemplate::named(&name, &source, &self.store.bindings, Keys::Open);
        let mut found = loaded.map_or_else(|problems| problems, |it| it.diagnostics().clone());
        found.extend(
            fsm_prove::validate(&source).into_iter().filter(|it| it.rule.needs_exploring()),
        );
        found.sort();
        Ok(found)
    }

    /// The pool for the template that is at an address now.
    pub(super) fn load(&mut self, address: &SmolStr) -> Result<PoolId, Error<E>> {
        let Library { versions, edits, .. } = &self.store.library;
        let (template, edits) = (Template::Uses(address.clone()), Some(*edits));
        let confirmed = versions.get(address).filter(|version| version.confirmed == edits);
        if let Some(pool) = confirmed.and_then(|_| self.pools.current(&template)) {
            return Ok(pool);
        }
        let version = self.latest(address);
        let is_known = |new: &Version<F, E>| {
            versions.get(address).is_some_and(|old| old.template.is(&new.template))
        };
        if !version.as_ref().is_ok_and(is_known) {
            self.unload(address.clone());
        }
        let version = Version { confirmed: edits, ..version? };
        self.store.library.adopt(address.clone(), version.clone());
        let pool = self.pools.current(&template);
        Ok(pool.unwrap_or_else(|| self.add_pool(template, &version, false)))
    }

    pub(super) fn add_pool(
        &mut self,
        template: Template,
        version: &Version<F, E>,
        is_retired: bool,
    ) -> PoolId {
        let pool =
            self.pools.add(template, Box::new(Pool::new(version.template.clone())), is_retired);
        self.pools[pool].header.follow(version);
        pool
    }

    /// The template that is at an address now. It is bound anew only if it has changed.
    pub(super) fn latest(&self, uses: &str) -> Result<Version<F, E>, Error<E>> {
        let (address, library) = (parse(uses)?, &self.store.library);
        let is_stored = |version: &&Version<F, E>| {
            version.confirmed == Some(library.edits) || library.holds(&address, &version.source)
        };
        match library.versions.get(uses).filter(is_stored) {
            Some(version) => Ok(version.clone()),
            None => self.bind(&address, self.fetch(&address)?, Keys::Open),
        }
    }

    fn fetch(&self, address: &Address) -> Result<Value, Error<E>> {
        let value = self.storage().get(address).map_err(|reason| not_found(address, &reason))?;
        Ok(value.into_owned())
    }

    pub(super) fn bind(
        &self,
        address: &Address,
        source: Value,
        keys: Keys,
    ) -> Result<Version<F, E>, Error<E>> {
        Version::bind(address, source, &self.store.bindings, keys)
    }

    pub(super) fn store_source(
        &mut self,
        address: &Address,
        version: &Version<F, E>,
    ) -> Result<(), Error<E>> {
        let storage = self.store.library.storage_mut();
        storage.set(address, Value::clone(&version.source)).map(drop).map_err(Error::Storage)
    }

    fn install(&mut self, address: &Address, version: Version<F, E>) {
        let address = SmolStr::from(address.to_string());
        self.unload(address.clone());
        self.store.library.adopt(address, version);
    }

    fn unload(&mut self, address: SmolStr) {
        if self.store.library.versions.contains_key(&address) {
            Arc::make_mut(&mut self.store.library.versions).remove(&address);
        }
        self.pools.retire(&Template::Uses(address));
    }
}

pub(super) fn parse<E>(uses: &str) -> Result<Address, Error<E>> {
    uses.parse().map_err(|reason| not_found(&uses, &reason))
}

fn not_found<E>(uses: &dyn Display, reason: &dyn Display) -> Error<E> {
    Error::TemplateNotFound { uses: uses.to_string(), reason: reason.to_string() }
}
