//! Finding out what a generated machine can do.
//!
//! A runtime erases its machines' types, and so cannot put bounds on them when it is asked for a
//! checkpoint or a snapshot. Instead `fsm!` looks up the constants of `Probe<Self>`. An inherent one
//! wins where its bound holds, and otherwise the name falls to [`Lacks`].

#[cfg(feature = "save")]
mod save;

use std::marker::PhantomData;

#[cfg(feature = "save")]
pub use self::save::{AliasProbe, DataProbe, LacksSaving, Owns, Unsavable};
use crate::drive::copier::{Copier, copy};

/// Stands for a machine's type.
#[derive(Debug)]
pub struct Probe<M>(PhantomData<M>);

/// What a probe finds when a bound does not hold.
pub trait Lacks<M> {
    /// The machine is not `Clone`.
    const COPIER: Option<Copier<M>> = None;
    /// The same, for one machine.
    const CLONER: Option<fn(&M) -> M> = None;
}

impl<M> Lacks<M> for Probe<M> {}

impl<M: Clone> Probe<M> {
    /// The machine is `Clone`.
    pub const COPIER: Option<Copier<M>> = Some(copy);
    /// The same, for one machine.
    pub const CLONER: Option<fn(&M) -> M> = Some(M::clone);
}
