//! What the host is told of transitions and nodes.

use std::fmt;
use std::fmt::Debug;

use fsm_machine::request::Handle;
use fsm_machine::{NodeEvent, Transition};

/// A transition of a machine in a runtime. It dereferences to the [`Transition`].
///
/// ```
/// let mut runtime = fsm_runtime::Runtime::<()>::new();
/// runtime.set_observer(|seen| println!("tick {}, {}: {}", seen.tick, seen.name, seen.transition));
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Observation<'a, E = ()> {
    /// The machine's handle.
    pub handle: Handle,
    /// Its name.
    pub name: &'a str,
    /// Its entity, unless it is global.
    pub entity: Option<&'a E>,
    /// Its template's address, or the name of its type.
    pub template: &'a str,
    /// The runtime's tick.
    pub tick: u64,
    /// From where to where, and why.
    pub transition: Transition<'a>,
    #[cfg(feature = "load")]
    pub(crate) origin: Origin<'a>,
}

/// Tells apart templates of one name: types in different modules, and versions at one address.
#[cfg(feature = "load")]
pub(crate) struct Origin<'a> {
    pub(crate) template: &'a fsm_machine::request::Template,
    pub(crate) source: Option<&'a std::sync::Arc<fsm_template::Value>>,
}

#[cfg(feature = "load")]
impl Debug for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Origin").finish_non_exhaustive()
    }
}

impl<'a, E> std::ops::Deref for Observation<'a, E> {
    type Target = Transition<'a>;

    fn deref(&self) -> &Transition<'a> {
        &self.transition
    }
}

impl<E: Debug> fmt::Display for Observation<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}, `{}`", self.tick, self.name)?;
        self.entity.iter().try_for_each(|entity| write!(f, " of {entity:?}"))?;
        write!(f, ": {}", self.transition)
    }
}

/// A node of a machine in a runtime has begun or ceased to run. It dereferences to the [`NodeEvent`].
#[derive(Debug)]
#[non_exhaustive]
pub struct NodeObservation<'a, E = ()> {
    /// The machine's handle.
    pub handle: Handle,
    /// Its name.
    pub name: &'a str,
    /// Its entity, unless it is global.
    pub entity: Option<&'a E>,
    /// The runtime's tick.
    pub tick: u64,
    /// Which node, and what has become of it.
    pub event: NodeEvent<'a>,
}

impl<'a, E> std::ops::Deref for NodeObservation<'a, E> {
    type Target = NodeEvent<'a>;

    fn deref(&self) -> &NodeEvent<'a> {
        &self.event
    }
}
