//! Telling all who listen of what machines do.

use std::fmt;
use std::fmt::Debug;

use fsm_core::{Seen, Taken};
use fsm_machine::{Labels, NodeEvent};

use super::header::Header;
use super::names::Names;
use super::observation::{NodeObservation, Observation};
use super::record::Record;

/// The machine that is stepping.
pub(crate) struct Subject<'a, E> {
    pub(crate) header: &'a Header,
    pub(crate) slot: u32,
    pub(crate) record: &'a Record<E>,
    pub(crate) names: &'a Names,
    pub(crate) labels: &'a dyn Labels,
    /// The runtime's.
    pub(crate) tick: u64,
}

impl<'a, E> Subject<'a, E> {
    fn observation(&self, taken: Taken<'a>) -> Observation<'a, E> {
        let Self { header, slot, record, names, labels, tick } = *self;
        Observation {
            handle: header.handle(slot, record),
            name: names.text(record.name()),
            entity: record.entity(),
            template: header.template.name(),
            tick,
            transition: labels.describe(taken),
            #[cfg(feature = "load")]
            origin: super::observation::Origin {
                template: &header.template,
                source: header.source.as_ref(),
            },
        }
    }

    fn node_observation(&self, event: NodeEvent<'a>) -> NodeObservation<'a, E> {
        let Self { header, slot, record, names, tick, .. } = *self;
        let (handle, name) = (header.handle(slot, record), names.text(record.name()));
        NodeObservation { handle, name, entity: record.entity(), tick, event }
    }
}

type NodeCallback<E> = Box<dyn FnMut(&NodeObservation<'_, E>) + Send>;

type Callback<E> = Box<dyn FnMut(&Observation<'_, E>) + Send>;

/// Where the inspector keeps what each machine has done.
pub(crate) trait History<E>: Send {
    fn is_on(&self) -> bool;

    fn note_start(&self, subject: &Subject<'_, E>);

    /// `now` is the machine's own time.
    fn note(&self, subject: &Subject<'_, E>, now: u64, seen: Seen<'_>);

    /// Forgets all that came after a tick, or else everything.
    fn forget_after(&self, tick: Option<u64>);
}

/// The host's observers, the inspector, a recording, and `tracing`.
pub(crate) struct Observers<E> {
    pub(crate) host: Option<Callback<E>>,
    pub(crate) inspector: Option<Box<dyn History<E>>>,
    pub(crate) nodes: Option<NodeCallback<E>>,
    #[cfg(feature = "save")]
    pub(crate) journal: Option<Box<super::journal::Journal<E>>>,
}

impl<E> Default for Observers<E> {
    fn default() -> Self {
        Self {
            host: None,
            inspector: None,
            nodes: None,
            #[cfg(feature = "save")]
            journal: None,
        }
    }
}

impl<E: Debug> Observers<E> {
    #[inline]
    pub(crate) fn are_listening(&self) -> bool {
        #[cfg(feature = "tracing")]
        if tracing::enabled!(target: "fsm", tracing::Level::DEBUG) {
            return true;
        }
        self.has_journal()
            || self.host.is_some()
            || self.nodes.is_some()
            || self.history().is_some()
    }

    /// Whether a recording is being made or played.
    #[inline]
    #[cfg_attr(not(feature = "save"), expect(clippy::unused_self))]
    pub(crate) fn has_journal(&self) -> bool {
        #[cfg(feature = "save")]
        return self.journal.is_some();
        #[cfg(not(feature = "save"))]
        false
    }

    /// Whether a recording is being played whose machines were served in the order of their first lane.
    #[cfg_attr(not(feature = "save"), expect(clippy::unused_self))]
    pub(crate) fn replays_first_lane_order(&self) -> bool {
        #[cfg(feature = "save")]
        return self.journal.as_ref().is_some_and(|journal| journal.is_by_first_lane);
        #[cfg(not(feature = "save"))]
        false
    }

    #[inline]
    fn history(&self) -> Option<&dyn History<E>> {
        self.inspector.as_deref().filter(|history| history.is_on())
    }

    #[inline]
    pub(crate) fn note_start(&self, subject: &Subject<'_, E>) {
        if let Some(history) = self.history() {
            history.note_start(subject);
        }
    }

    /// Passes on what a step has shown. `now` is the machine's own time.
    pub(crate) fn hear(&mut self, subject: &Subject<'_, E>, now: u64, seen: Seen<'_>) {
        if let Some(history) = self.history() {
            history.note(subject, now, seen);
        }
        match seen {
            Seen::Taken(taken) => self.tell(&subject.observation(taken)),
            Seen::Node(node, change) => {
                let event = NodeEvent::new(subject.labels, node, change);
                self.tell_of_node(&subject.node_observation(event));
            }
            Seen::Noted(_) => {}
        }
    }

    /// The runtime has gone back to a tick of its own past, or else to another past altogether.
    pub(crate) fn go_back(&self, tick: Option<u64>) {
        if let Some(history) = &self.inspector {
            history.forget_after(tick);
        }
    }

    /// Adds to the trace of a recording or a replay, if there is one.
    #[cfg_attr(not(feature = "save"), expect(clippy::unused_self, unused_variables))]
    pub(crate) fn trace(&mut self, entity: Option<&E>, name: &str, event: &dyn fmt::Display) {
        #[cfg(feature = "save")]
        if let Some(journal) = &mut self.journal {
            journal.trace(entity, name, event);
        }
    }

    fn tell_of_node(&mut self, seen: &NodeObservation<'_, E>) {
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

    fn tell(&mut self, seen: &Observation<'_, E>) {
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
