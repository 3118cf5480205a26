//! Finding out whether a generated machine can be saved, and if not, why.

use std::marker::PhantomData;

use super::Probe;
use crate::compiled::traits::DefaultData;
use crate::machine::Machine;
use crate::save::compiled::Persist;
use crate::save::data_codec::Codec;
use crate::save::private::Portable;

/// What a probe finds when a bound for saving does not hold.
pub trait LacksSaving<M: Machine> {
    /// Its data is not `Serialize` and `DeserializeOwned`.
    const CODEC: Option<Codec<M>> = None;
    /// It has no default data.
    const DEFAULT_DATA: Option<fn() -> M::Data> = None;
}

impl<M: Machine> LacksSaving<M> for Probe<M> {}

impl<M: Persist> Probe<M> {
    /// The machine can be saved.
    pub const CODEC: Option<Codec<M>> = Some(Codec::NEW);
}

impl<M: DefaultData> Probe<M> {
    /// The machine has default data.
    pub const DEFAULT_DATA: Option<fn() -> M::Data> = Some(M::default_data);
}

/// Stands for a type of `data`.
#[derive(Debug)]
pub struct DataProbe<T, const BORROWS: bool>(PhantomData<T>);

/// What that finds when the type cannot be saved.
pub trait Unsavable<T> {
    /// The name of the type.
    #[must_use]
    fn unsavable() -> Option<&'static str> {
        Some(std::any::type_name::<T>())
    }
}

impl<T, const BORROWS: bool> Unsavable<T> for DataProbe<T, BORROWS> {}

impl<T: Portable<BORROWS>, const BORROWS: bool> DataProbe<T, BORROWS> {
    /// It can be saved.
    #[must_use]
    pub fn unsavable() -> Option<&'static str> {
        None
    }
}

/// Stands for a type of `data` that is written without a lifetime, and may be an alias of one that has one.
#[derive(Debug)]
pub struct AliasProbe<T>(PhantomData<T>);

/// A reference, or a standard container of references.
pub trait Reference {}

impl<T: ?Sized> Reference for &T {}
impl<T: Reference> Reference for Option<T> {}
impl<T: Reference> Reference for Vec<T> {}
impl<T: Reference> Reference for std::collections::VecDeque<T> {}
impl<T: Reference, S> Reference for std::collections::HashSet<T, S> {}
impl<K: Reference, V, S> Reference for std::collections::HashMap<K, V, S> {}
impl<K: Reference, V> Reference for std::collections::BTreeMap<K, V> {}
impl<T: Reference, const N: usize> Reference for [T; N] {}
impl<A: Reference, B> Reference for (A, B) {}

impl<T: Reference> AliasProbe<T> {
    /// It is such a type.
    pub const BORROWS: bool = true;
}

/// What that finds for any other type.
pub trait Owns {
    /// It is not.
    const BORROWS: bool = false;
}

impl<T> Owns for AliasProbe<T> {}
