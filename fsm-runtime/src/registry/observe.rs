//! Telling the host of transitions.

use std::fmt::{self, Debug};

use super::Handle;
use crate::Transition;
#[cfg(feature = "behavior")]
use crate::behavior::NodeEvent;

/// A transition of a machine in a runtime. It dereferences to the [`Transition`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Observation<'a, E = ()> {
    /// The machine.
    pub machine: Handle,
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
    pub(crate) template: &'a super::source::Template,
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
#[cfg(feature = "behavior")]
#[derive(Debug)]
#[non_exhaustive]
pub struct NodeObservation<'a, E = ()> {
    /// The machine.
    pub machine: Handle,
    /// Its name.
    pub name: &'a str,
    /// Its entity, unless it is global.
    pub entity: Option<&'a E>,
    /// The runtime's tick.
    pub tick: u64,
    /// Which node, and what has become of it.
    pub event: NodeEvent<'a>,
}

#[cfg(feature = "behavior")]
impl<'a, E> std::ops::Deref for NodeObservation<'a, E> {
    type Target = NodeEvent<'a>;

    fn deref(&self) -> &NodeEvent<'a> {
        &self.event
    }
}

#[cfg(feature = "behavior")]
type NodeCallback<E> = Box<dyn FnMut(&NodeObservation<'_, E>) + Send>;

type Callback<E> = Box<dyn FnMut(&Observation<'_, E>) + Send>;

/// The host's observer, a recording, and `tracing`.
pub(super) struct Observers<E> {
    pub(super) host: Option<Callback<E>>,
    #[cfg(feature = "inspect")]
    pub(super) recorder: Option<fsm_inspector::Recorder>,
    #[cfg(feature = "behavior")]
    pub(super) nodes: Option<NodeCallback<E>>,
    #[cfg(feature = "save")]
    pub(super) journal: Option<Box<super::replay::Journal<E>>>,
}

impl<E> Default for Observers<E> {
    fn default() -> Self {
        Self {
            host: None,
            #[cfg(feature = "inspect")]
            recorder: None,
            #[cfg(feature = "behavior")]
            nodes: None,
            #[cfg(feature = "save")]
            journal: None,
        }
    }
}

impl<E: Debug> Observers<E> {
    #[inline]
    pub(super) fn are_listening(&self) -> bool {
        #[cfg(feature = "tracing")]
        if tracing::enabled!(target: "fsm", tracing::Level::DEBUG) {
            return true;
        }
        #[cfg(feature = "save")]
        if self.journal.is_some() {
            return true;
        }
        #[cfg(feature = "behavior")]
        if self.nodes.is_some() {
            return true;
        }
        #[cfg(feature = "inspect")]
        if self.recorder().is_some() {
            return true;
        }
        self.host.is_some()
    }

    #[cfg(feature = "inspect")]
    pub(super) fn recorder(&self) -> Option<&fsm_inspector::Recorder> {
        self.recorder.as_ref().filter(|recorder| recorder.is_on())
    }

    /// Adds to the trace of a recording or a replay, if there is one.
    #[cfg_attr(not(feature = "save"), expect(clippy::unused_self, unused_variables))]
    pub(super) fn trace(&mut self, entity: Option<&E>, name: &str, event: &dyn fmt::Display) {
        #[cfg(feature = "save")]
        if let Some(journal) = &mut self.journal {
            journal.trace(entity, name, event);
        }
    }

    #[cfg(feature = "behavior")]
    pub(super) fn tell_of_node(&mut self, seen: &NodeObservation<'_, E>) {
        #[cfg(feature = "tracing")]
        tracing::trace!(
            target: "fsm",
            machine = seen.name,
            entity = seen.entity.map(tracing::field::debug),
            tick = seen.tick,
            state = seen.node.state,
            node = seen.node.label,
            change = %seen.change,
            "node"
        );
        if let Some(observer) = &mut self.nodes {
            observer(seen);
        }
    }

    pub(super) fn tell(&mut self, seen: &Observation<'_, E>) {
        #[cfg(feature = "tracing")]
        tracing::debug!(
            target: "fsm",
            machine = seen.name,
            entity = seen.entity.map(tracing::field::debug),
            template = seen.template,
            tick = seen.tick,
            from = seen.from,
            to = seen.to,
            cause = %seen.cause,
            "transition"
        );
        self.trace(seen.entity, seen.name, &seen.transition);
        if let Some(observer) = &mut self.host {
            observer(seen);
        }
    }
}
