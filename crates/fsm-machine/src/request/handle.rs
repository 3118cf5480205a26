//! The ways to say which machine is meant.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

/// A pool's place in the order of service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(hidden)]
pub struct PoolId(pub u32);

impl PoolId {
    pub(crate) fn new(index: usize) -> Self {
        Self(u32::try_from(index).unwrap_or(u32::MAX))
    }

    #[inline]
    #[must_use]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a machine is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[doc(hidden)]
pub struct Key {
    pub pool: PoolId,
    pub slot: u32,
}

impl Key {
    #[must_use]
    pub fn new(pool: usize, slot: usize) -> Self {
        Self { pool: PoolId::new(pool), slot: u32::try_from(slot).unwrap_or(u32::MAX) }
    }
}

/// One machine in the runtime that made the handle. Using it involves no names and no hashing.
///
/// Once that machine has stopped the handle is stale, and never stands for another.
///
/// ```
/// # use fsm_runtime::{Runtime, fsm};
/// # fsm! { Door for () { initial: Shut, endless: true, states: [
/// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
/// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
/// # ] } }
/// let mut runtime = Runtime::<()>::new();
/// let door = runtime.init("door", Door::TEMPLATE, &mut ())?;
/// runtime.emit(door, DoorSignal::Push, &mut ())?;
/// assert_eq!(runtime.get(door)?.state(), DoorState::Open);
///
/// runtime.cancel(door, &mut ())?;
/// assert!(runtime.get(door).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Handle<M = AnyMachine> {
    #[doc(hidden)]
    pub key: Key,
    /// The generation of the pool, and that of the slot.
    #[doc(hidden)]
    pub generations: (u32, u32),
    machine: PhantomData<fn() -> M>,
}

/// The type of a [`Handle`] to a loaded machine, or to one whose type does not matter.
#[derive(Debug)]
pub enum AnyMachine {}

impl<M> Handle<M> {
    #[doc(hidden)]
    #[must_use]
    pub fn new(key: Key, generations: (u32, u32)) -> Self {
        Self { key, generations, machine: PhantomData }
    }

    /// The same handle without its machine's type, for keeping it among others.
    #[must_use]
    pub fn untyped(self) -> Handle {
        self.cast()
    }

    #[doc(hidden)]
    #[must_use]
    pub fn cast<N>(self) -> Handle<N> {
        Handle { key: self.key, generations: self.generations, machine: PhantomData }
    }
}

impl<M> Clone for Handle<M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M> Copy for Handle<M> {}

impl<M, N> PartialEq<Handle<N>> for Handle<M> {
    fn eq(&self, other: &Handle<N>) -> bool {
        (self.key, self.generations) == (other.key, other.generations)
    }
}

impl<M> Eq for Handle<M> {}

/// By where the machines are stored.
impl<M> Ord for Handle<M> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.key, self.generations).cmp(&(other.key, other.generations))
    }
}

impl<M> PartialOrd for Handle<M> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<M> Hash for Handle<M> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.key, self.generations).hash(state);
    }
}

impl<M> fmt::Debug for Handle<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Key { pool, slot }, (pool_generation, generation)) = (self.key, self.generations);
        write!(f, "Handle({}v{pool_generation}, {slot}v{generation})", pool.0)
    }
}

/// Which machine is meant. It converts from `"door"`, from `(entity, "ai")` and from a [`Handle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target<'a, E> {
    /// The global machine with this name.
    Global(&'a str),
    /// This entity's machine with this name.
    Local(E, &'a str),
    /// The machine that this handle was made for.
    Handle(Handle),
}

impl<'a, E> Target<'a, E> {
    /// Its entity and its name, or else its handle.
    #[doc(hidden)]
    #[inline]
    pub fn into_name(self) -> Result<(Option<E>, &'a str), Handle> {
        match self {
            Self::Global(name) => Ok((None, name)),
            Self::Local(entity, name) => Ok((Some(entity), name)),
            Self::Handle(handle) => Err(handle),
        }
    }
}

impl<'a, E, S: AsRef<str> + ?Sized> From<&'a S> for Target<'a, E> {
    fn from(name: &'a S) -> Self {
        Self::Global(name.as_ref())
    }
}

impl<'a, E, S: AsRef<str> + ?Sized> From<(E, &'a S)> for Target<'a, E> {
    fn from((entity, name): (E, &'a S)) -> Self {
        Self::Local(entity, name.as_ref())
    }
}

impl<E, M> From<Handle<M>> for Target<'_, E> {
    fn from(handle: Handle<M>) -> Self {
        Self::Handle(Handle::new(handle.key, handle.generations))
    }
}
