//! How the one value of a file is laid out as storage.

use std::borrow::Cow;
use std::mem;
use std::path::Path;

use fsm_template::parts::is_variant;
use fsm_template::{Diagnostic, Value};

use super::saved;
use crate::storage::{Address, Storage, StorageId};

/// The storage that a file which is one compound is the root of.
pub(super) const FILE_ID: &str = "minecraft:file";

/// What an input is, as far as addresses are concerned.
#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// Functions, packs and worlds have ids of their own, and are no one value.
    Commands,
    /// A compound, which stands for the root of whichever id is asked for.
    Compound(StorageId),
    /// A command storage file, without its roots. A renamed one has lost its namespace.
    Saved { envelope: Value, is_renamed: bool },
    /// A value that cannot be a root.
    Other(Value),
}

impl Shape {
    /// Moves what it can of `root` into `storage`.
    pub(super) fn of(
        name: &str,
        mut root: Value,
        storage: &mut Storage,
    ) -> Result<Self, Diagnostic> {
        let is_template = is_template(&root);
        if let Some(contents) = saved::contents_mut(&mut root)
            && !is_template
            && saved::is_storage(contents)
        {
            let namespace = saved::namespace_in(Path::new(name));
            saved::unpack(
                mem::take(contents),
                namespace.as_deref().unwrap_or("minecraft"),
                storage,
            )?;
            return Ok(Self::Saved { envelope: root, is_renamed: namespace.is_none() });
        }
        if root.as_compound().is_none() {
            return Ok(Self::Other(root));
        }
        let id = StorageId::vanilla("file");
        storage.set_root(id.clone(), root);
        Ok(Self::Compound(id))
    }

    /// The file's value, as it was written.
    pub(super) fn whole<'a>(&'a self, storage: &'a Storage) -> Option<Cow<'a, Value>> {
        match self {
            Self::Saved { envelope, .. } => Some(Cow::Owned(saved::repack(envelope, storage))),
            _ => self.bare(storage).map(Cow::Borrowed),
        }
    }

    /// The file's value, unless it has storage ids.
    pub(super) fn bare<'a>(&'a self, storage: &'a Storage) -> Option<&'a Value> {
        match self {
            Self::Compound(id) => storage.root(id),
            Self::Other(value) => Some(value),
            Self::Commands | Self::Saved { .. } => None,
        }
    }

    /// Where `uses` is in storage, given what the file does not know of its own ids.
    pub(super) fn locate(&self, uses: &Address) -> Address {
        let id = match self {
            Self::Compound(id) => id.clone(),
            Self::Saved { is_renamed: true, .. } => StorageId::vanilla(uses.id().name()),
            _ => uses.id().clone(),
        };
        Address::new(id, uses.path().clone())
    }
}

/// Whether a whole file is meant as one template, however broken.
pub(super) fn is_template(root: &Value) -> bool {
    root.get("initial").or(root.get("states")).is_some() || is_variant(root)
}
