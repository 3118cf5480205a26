//! The template store: values by address, and the pools that were loaded from them.

use std::fmt::Display;
use std::sync::Arc;

use fsm_formats::{Address, Storage};
use fsm_machine::request::{PoolId, Template, canonical};
use fsm_machine::{Bindings, Context, EntityKey, LoadedTemplate};
use fsm_template::ast::HookBody;
use fsm_template::{Diagnostic, Diagnostics, Dialect, Keys, Rule, Value, read};
use smol_str::SmolStr;

use crate::error::Error;
use crate::registry::library::{Library, Version};
use crate::registry::runtime::Runtime;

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
    pub(crate) fn bindings_for_all_but(&mut self, kept: Option<&str>) -> &mut Bindings<F, E> {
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

    pub(crate) fn set_version(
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
    /// what loading does not look for: children whose address names nothing, and what exploring finds.
    ///
    /// # Errors
    ///
    /// If the address is malformed or names nothing.
    pub fn validate(&self, uses: &str) -> Result<Diagnostics, Error<E>> {
        let address = parse(uses)?;
        let (name, mut source) = (address.to_string(), self.fetch(&address)?);
        if let Err(problem) = self.storage().resolve_imports(&mut source, &address) {
            return Ok(problem.into());
        }
        if source.span.source().is_none() {
            source = source.located_by_path(&name);
        }
        let loaded = LoadedTemplate::named(&name, &source, &self.store.bindings, Keys::Open);
        let mut found = loaded.map_or_else(|problems| problems, |it| it.diagnostics().clone());
        found.extend(
            fsm_prove::validate(&source).into_iter().filter(|it| it.rule.needs_exploring()),
        );
        found.extend(self.unknown_children(&source));
        found.sort();
        Ok(found)
    }

    fn unknown_children(&self, source: &Value) -> impl Iterator<Item = Diagnostic> {
        let template = read(source, Dialect::default(), &mut Diagnostics::default());
        template.hooks.into_iter().filter_map(|hook| {
            let HookBody::Child { uses, .. } = hook.body else { return None };
            let HookBody::Text(uses) = *uses else { return None };
            let is_compiled = self.pools.catalog.aliases.get(&canonical(&uses)).is_some();
            let error =
                parse(&uses).and_then(|it| self.fetch(&it)).err().filter(|_| !is_compiled)?;
            Some(Diagnostic::new(Rule::UnknownTemplate, &hook.span, error.to_string()))
        })
    }

    /// The pool for the template that is at an address now.
    pub(crate) fn load(&mut self, address: &SmolStr) -> Result<PoolId, Error<E>> {
        let Library { versions, edits, .. } = &self.store.library;
        let (template, edits) = (Template::Uses(address.clone()), Some(*edits));
        let confirmed = versions.get(address).filter(|version| version.confirmed == edits);
        if let Some(pool) = confirmed.and_then(|_| self.pools.current(&template)) {
            return Ok(pool);
        }
        let version = self.latest(address);
        let is_known = |new: &Version<F, E>| {
            versions
                .get(address)
                .is_some_and(|old| old.template.version_id() == new.template.version_id())
        };
        if !version.as_ref().is_ok_and(is_known) {
            self.unload(address.clone());
        }
        let version = version?.confirmed_at(edits);
        self.store.library.adopt(address.clone(), version.clone());
        let pool = self.pools.current(&template);
        Ok(pool.unwrap_or_else(|| self.add_pool(template, &version, false)))
    }

    pub(crate) fn add_pool(
        &mut self,
        template: Template,
        version: &Version<F, E>,
        is_retired: bool,
    ) -> PoolId {
        let pool = self.pools.add(template, version.new_pool(), is_retired);
        self.pools[pool].follow(version);
        pool
    }

    /// The template that is at an address now. It is bound anew only if it has changed.
    pub(crate) fn latest(&self, uses: &str) -> Result<Version<F, E>, Error<E>> {
        let (address, library) = (parse(uses)?, &self.store.library);
        let is_stored = |version: &&Version<F, E>| {
            version.confirmed == Some(library.edits) || library.holds(&address, &version.source)
        };
        match library.versions.get(uses).filter(is_stored) {
            Some(version) => Ok(version.clone()),
            None => self
                .store
                .bind_stored(&address, self.with_imports(&address, self.fetch(&address)?)?),
        }
    }

    fn fetch(&self, address: &Address) -> Result<Value, Error<E>> {
        let value = self.storage().get(address).map_err(|reason| not_found(address, &reason))?;
        Ok(value.into_owned())
    }

    fn with_imports(&self, address: &Address, mut source: Value) -> Result<Value, Error<E>> {
        let invalid = |problem: Diagnostic| Error::InvalidTemplate {
            uses: address.to_string(),
            diagnostics: problem.into(),
        };
        self.storage().resolve_imports(&mut source, address).map_err(invalid)?;
        Ok(source)
    }

    pub(crate) fn bind(
        &self,
        address: &Address,
        source: Value,
        keys: Keys,
    ) -> Result<Version<F, E>, Error<E>> {
        Version::bind(address, self.with_imports(address, source)?, &self.store.bindings, keys)
    }

    pub(crate) fn store_source(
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
        if let Some(retired) = self.pools.retire(&Template::Uses(address)) {
            retired.shrink_if_sparse(&mut self.directory, &self.tick_state, self.tick_state.now);
        }
    }
}

pub(crate) fn parse<E>(uses: &str) -> Result<Address, Error<E>> {
    uses.parse().map_err(|reason| not_found(&uses, &reason))
}

fn not_found<E>(uses: &dyn Display, reason: &dyn Display) -> Error<E> {
    Error::TemplateNotFound { uses: uses.to_string(), reason: reason.to_string() }
}
