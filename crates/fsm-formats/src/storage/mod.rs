//! Command storage: compounds by id, read and edited by address.

mod address;
mod address_error;
mod edit;
mod error;
mod find;
mod overlay;
mod path;
mod reach;
mod select;
mod size;

use std::borrow::Cow;
use std::collections::BTreeMap;

use fsm_template::{Compound, Value};

pub use self::address::{Address, StorageId};
pub use self::address_error::AddressError;
pub(crate) use self::edit::Edit;
pub use self::error::StorageError;
pub use self::path::NbtPath;
pub(crate) use self::reach::Reach;
pub(crate) use self::size::Size;

/// Compounds by id, with the operations of Minecraft's `data` command.
///
/// An edit applies to every value that its address matches, creates missing parents, and gives
/// the number of matches. One that fails changes nothing. It takes time in proportion to what it
/// writes and to the lists and compounds along its path, not to the whole storage.
///
/// ```
/// # use fsm_formats::{Address, Storage};
/// let mut storage = Storage::default();
/// let initial: Address = "my_pack:fsm lamp.initial".parse()?;
/// storage.set(&initial, "off")?;
/// assert_eq!(storage.get(&initial)?.as_str(), Some("off"));
/// assert_eq!(storage.get(&"my_pack:fsm".parse()?)?.to_string(), r#"{lamp: {initial: "off"}}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Storage {
    roots: BTreeMap<StorageId, Root>,
}

/// What is kept for an id. It outlives a removed compound, so that a revision is never used twice.
#[derive(Clone, Debug, Default)]
struct Root {
    compound: Option<Value>,
    revision: u64,
}

impl Storage {
    /// The one value at an address. It is borrowed, unless it is a number out of an array.
    ///
    /// # Errors
    ///
    /// The address matches several values, or none. The search for a near address that follows a
    /// miss may visit the whole storage; [`get_all`](Self::get_all) does not search.
    pub fn get(&self, address: &Address) -> Result<Cow<'_, Value>, StorageError> {
        let mut matches = self.get_all(address);
        match matches.len() {
            0 | 1 => matches.pop().ok_or_else(|| self.not_found(address)),
            matches => Err(StorageError::Ambiguous { address: address.clone(), matches }),
        }
    }

    /// Every value that an address matches, in order.
    #[must_use]
    pub fn get_all(&self, address: &Address) -> Vec<Cow<'_, Value>> {
        let root = self.root(address.id());
        root.map_or_else(Vec::new, |root| select::all(root, &address.path().nodes()))
    }

    /// Writes a value at an address.
    ///
    /// # Errors
    ///
    /// The address matches nothing that exists or can be created, the result would be past a
    /// limit, or the value cannot go there: a root is a compound, and an array holds integers.
    pub fn set(
        &mut self,
        address: &Address,
        value: impl Into<Value>,
    ) -> Result<usize, StorageError> {
        self.edit(address, Edit::Set(value.into()))
    }

    /// Merges a compound into the one at an address. Compounds merge recursively, and all other
    /// values, lists too, are replaced.
    ///
    /// # Errors
    ///
    /// As for [`set`](Self::set), or the value or a match is not a compound.
    pub fn merge(
        &mut self,
        address: &Address,
        value: impl Into<Value>,
    ) -> Result<usize, StorageError> {
        self.edit(address, Edit::Merge(value.into()))
    }

    /// Inserts values into the list at an address, before `index`. A negative index counts from
    /// the end, where -1 appends. A missing list is created.
    ///
    /// # Errors
    ///
    /// As for [`set`](Self::set), or a match is not a list, or is too short for the index.
    pub fn insert(
        &mut self,
        address: &Address,
        index: isize,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<usize, StorageError> {
        self.edit(address, Edit::Insert(index, values.into_iter().collect()))
    }

    /// Adds values to the end of the list at an address.
    ///
    /// # Errors
    ///
    /// As for [`insert`](Self::insert).
    pub fn append(
        &mut self,
        address: &Address,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<usize, StorageError> {
        self.insert(address, -1, values)
    }

    /// Adds values to the start of the list at an address.
    ///
    /// # Errors
    ///
    /// As for [`insert`](Self::insert).
    pub fn prepend(
        &mut self,
        address: &Address,
        values: impl IntoIterator<Item = Value>,
    ) -> Result<usize, StorageError> {
        self.insert(address, 0, values)
    }

    /// Removes every value that an address matches, and gives their number, which may be 0. An
    /// address with no path removes its whole storage id.
    pub fn remove(&mut self, address: &Address) -> usize {
        let Some(root) = self.roots.get_mut(address.id()) else { return 0 };
        let Some(compound) = &mut root.compound else { return 0 };
        let nodes = address.path().nodes();
        let removed = if select::ends_at(compound, &nodes) {
            root.compound = None;
            1
        } else {
            edit::remove(compound, &nodes)
        };
        root.revision += u64::from(removed > 0);
        removed
    }

    /// A number that grows with every successful edit under this id, and is 0 before the first.
    /// While it stays the same, so do the id's contents.
    #[must_use]
    #[doc(hidden)]
    pub fn revision(&self, id: &StorageId) -> u64 {
        self.roots.get(id).map_or(0, |root| root.revision)
    }

    /// Every id and its root compound, in the order of the ids.
    pub fn roots(&self) -> impl Iterator<Item = (&StorageId, &Value)> {
        self.roots.iter().filter_map(|(id, root)| Some((id, root.compound.as_ref()?)))
    }

    /// The address of every compound that looks like a template, by id and then as written.
    ///
    /// Such a compound has `states`, and either `initial` or a state with a `name`, so that a
    /// broken template is found too. Nothing inside one is listed.
    #[must_use]
    pub fn templates(&self) -> Vec<Address> {
        self.template_values().into_iter().map(|(address, _)| address).collect()
    }

    /// What an edit at `address` would touch. The search gives up after `limit` steps.
    pub(crate) fn reach(&self, address: &Address, limit: usize) -> Reach<'_> {
        reach::of(self.root(address.id()), &address.path().nodes(), limit)
    }

    pub(crate) fn root(&self, id: &StorageId) -> Option<&Value> {
        self.roots.get(id)?.compound.as_ref()
    }

    /// Takes a compound over without copying it.
    pub(crate) fn set_root(&mut self, id: StorageId, root: Value) {
        self.touch(id).compound = Some(root);
    }

    fn edit(&mut self, address: &Address, edit: Edit) -> Result<usize, StorageError> {
        let matches = self.edit_quietly(address, edit)?;
        if matches == 0 { Err(self.not_found(address)) } else { Ok(matches) }
    }

    /// Gives 0 if nothing matches, which spares the search for a near address.
    pub(crate) fn edit_quietly(
        &mut self,
        address: &Address,
        edit: Edit,
    ) -> Result<usize, StorageError> {
        let mut new_root = Value::from(Compound::default());
        let root = self.roots.get_mut(address.id()).and_then(|root| root.compound.as_mut());
        let matches = edit.apply(root.unwrap_or(&mut new_root), address)?;
        if matches > 0 {
            self.touch(address.id().clone()).compound.get_or_insert(new_root);
        }
        Ok(matches)
    }

    /// Counts an edit under an id.
    fn touch(&mut self, id: StorageId) -> &mut Root {
        let root = self.roots.entry(id).or_default();
        root.revision += 1;
        root
    }
}
