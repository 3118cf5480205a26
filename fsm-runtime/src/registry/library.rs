//! A runtime's stored templates, and the versions that have been bound.

use std::sync::Arc;

use fsm_formats::import::has_imports;
use fsm_formats::{Address, Storage};
use fsm_machine::{Bindings, Context, EntityKey, LoadedTemplate};
use fsm_template::{Keys, Value};
use hashbrown::HashMap;
use smol_str::SmolStr;

use crate::error::Error;
use crate::scheduler::machines::Machines;
use crate::scheduler::pool::Pool;

type Bind<F, E> = fn(&Address, Value, &Bindings<F, E>, Keys) -> Result<Version<F, E>, Error<E>>;

type NewPool<F, E> = fn(LoadedTemplate<F, E>) -> Box<dyn Machines<F, E>>;

pub(crate) struct Store<F: Context + ?Sized, E> {
    pub(crate) library: Library<F, E>,
    pub(crate) bindings: Bindings<F, E>,
    /// The files of the `LiveTemplate`s that have reloaded this runtime.
    #[cfg(feature = "watch")]
    pub(crate) followed:
        Vec<std::sync::Weak<std::sync::Mutex<crate::loading::followed_file::FollowedFile>>>,
}

/// The templates. A checkpoint shares them until they change.
pub(crate) struct Library<F: Context + ?Sized, E> {
    pub(crate) storage: Arc<Storage>,
    /// By address, the versions that new machines start from.
    pub(crate) versions: Arc<HashMap<SmolStr, Version<F, E>>>,
    /// Counts the times that the storage may have changed.
    pub(crate) edits: u64,
    /// [`Version::bind`], from the first of those times. So a game that stores no template does not compile the interpreter.
    bind: Option<Bind<F, E>>,
}

/// A template that has been bound.
pub(crate) struct Version<F: Context + ?Sized, E> {
    pub(crate) template: LoadedTemplate<F, E>,
    pub(crate) source: Arc<Value>,
    /// The count of edits at which `source` was last seen in the storage.
    pub(crate) confirmed: Option<u64>,
    new_pool: NewPool<F, E>,
}

impl<F: Context + ?Sized, E: EntityKey> Version<F, E> {
    pub(crate) fn bind(
        address: &Address,
        source: Value,
        bindings: &Bindings<F, E>,
        keys: Keys,
    ) -> Result<Self, Error<E>> {
        let uses = address.to_string();
        let template = LoadedTemplate::named(&uses, &source, bindings, keys)
            .map_err(|diagnostics| Error::InvalidTemplate { uses, diagnostics })?;
        let new_pool = Pool::boxed;
        Ok(Self { template, source: Arc::new(source), confirmed: None, new_pool })
    }

    pub(crate) fn confirmed_at(self, confirmed: Option<u64>) -> Self {
        Self { confirmed, ..self }
    }

    pub(crate) fn new_pool(&self) -> Box<dyn Machines<F, E>> {
        (self.new_pool)(self.template.clone())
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
        Self {
            library: Library {
                storage: Arc::default(),
                versions: Arc::default(),
                edits: 0,
                bind: None,
            },
            bindings: Bindings::new(),
            #[cfg(feature = "watch")]
            followed: Vec::new(),
        }
    }
}

impl<F: Context + ?Sized, E: EntityKey> Store<F, E> {
    /// Binds a template that the storage holds.
    pub(crate) fn bind_stored(
        &self,
        address: &Address,
        source: Value,
    ) -> Result<Version<F, E>, Error<E>> {
        let bind = self.library.bind.expect("the storage is empty until it has been edited");
        bind(address, source, &self.bindings, Keys::Open)
    }
}

impl<F: Context + ?Sized, E: EntityKey> Library<F, E> {
    pub(crate) fn storage_mut(&mut self) -> &mut Storage {
        self.edits += 1;
        self.bind = Some(Version::bind);
        Arc::make_mut(&mut self.storage)
    }

    /// Whether this is what the storage holds at an address, with what that imports.
    pub(crate) fn holds(&self, address: &Address, source: &Value) -> bool {
        let [stored] = &mut self.storage.get_all(address)[..] else { return false };
        (!has_imports(stored) || self.storage.resolve_imports(stored.to_mut(), address).is_ok())
            && **stored == *source
    }

    /// Makes new machines start from a version, for as long as the storage holds its source.
    pub(crate) fn adopt(&mut self, address: SmolStr, version: Version<F, E>) {
        Arc::make_mut(&mut self.versions).insert(address, version);
    }
}
