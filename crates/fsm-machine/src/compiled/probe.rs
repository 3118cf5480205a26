//! Finding out what a generated machine can do.
//!
//! A runtime erases its machines' types, and so cannot put bounds on them when it is asked for a
//! checkpoint or a snapshot. Instead `fsm!` looks up the constants of `Probe<Self>`. An inherent one
//! wins where its bound holds, and otherwise the name falls to [`Lacks`].

use std::marker::PhantomData;

use crate::drive::copier::{Copier, copy};

/// Stands for a machine's type.
#[derive(Debug)]
pub struct Probe<M>(PhantomData<M>);

/// What a probe finds when a bound does not hold.
pub trait Lacks<M: crate::machine::Machine> {
    /// The machine is not `Clone`.
    const COPIER: Option<Copier<M>> = None;
    /// The same, for one machine.
    const CLONER: Option<fn(&M) -> M> = None;
    /// Its data is not `Serialize` and `DeserializeOwned`.
    #[cfg(feature = "save")]
    const CODEC: Option<crate::save::data_codec::Codec<M>> = None;
    /// It has no default data.
    #[cfg(feature = "save")]
    const DEFAULT_DATA: Option<fn() -> M::Data> = None;
}

impl<M: crate::machine::Machine> Lacks<M> for Probe<M> {}

impl<M: Clone> Probe<M> {
    /// The machine is `Clone`.
    pub const COPIER: Option<Copier<M>> = Some(copy);
    /// The same, for one machine.
    pub const CLONER: Option<fn(&M) -> M> = Some(M::clone);
}

#[cfg(feature = "save")]
impl<M: crate::save::compiled::Persist> Probe<M> {
    /// The machine can be saved.
    pub const CODEC: Option<crate::save::data_codec::Codec<M>> =
        Some(crate::save::data_codec::Codec::NEW);
}

#[cfg(feature = "save")]
impl<M: super::traits::DefaultData> Probe<M> {
    /// The machine has default data.
    pub const DEFAULT_DATA: Option<fn() -> M::Data> = Some(M::default_data);
}

/// Stands for a type of `data`.
#[cfg(feature = "save")]
#[derive(Debug)]
pub struct DataProbe<T, const BORROWS: bool>(PhantomData<T>);

/// What that finds when the type cannot be saved.
#[cfg(feature = "save")]
pub trait Unsavable<T> {
    /// The name of the type.
    #[must_use]
    fn unsavable() -> Option<&'static str> {
        Some(std::any::type_name::<T>())
    }
}

#[cfg(feature = "save")]
impl<T, const BORROWS: bool> Unsavable<T> for DataProbe<T, BORROWS> {}

#[cfg(feature = "save")]
impl<T: crate::save::private::Portable<BORROWS>, const BORROWS: bool> DataProbe<T, BORROWS> {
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
