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

/// The host's observers, the inspector, a recording, and `tracing`.
pub(crate) struct Observers<E> {
    pub(crate) host: Option<Callback<E>>,
    #[cfg(feature = "inspect")]
    pub(crate) recorder: Option<fsm_inspector::Recorder>,
    pub(crate) nodes: Option<NodeCallback<E>>,
    #[cfg(feature = "save")]
    pub(crate) journal: Option<Box<super::journal::Journal<E>>>,
}

impl<E> Default for Observers<E> {
    fn default() -> Self {
        Self {
            host: None,
            #[cfg(feature = "inspect")]
            recorder: None,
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
        #[cfg(feature = "save")]
        if self.journal.is_some() {
            return true;
        }
        #[cfg(feature = "inspect")]
        if self.recorder().is_some() {
            return true;
        }
        self.host.is_some() || self.nodes.is_some()
    }

    /// Whether a recording is being played whose machines were served in the order of their first lane.
    #[cfg_attr(not(feature = "save"), expect(clippy::unused_self))]
    pub(crate) fn replays_first_lane_order(&self) -> bool {
        #[cfg(feature = "save")]
        return self.journal.as_ref().is_some_and(|journal| journal.is_by_first_lane);
        #[cfg(not(feature = "save"))]
        false
    }

    #[cfg(feature = "inspect")]
    fn recorder(&self) -> Option<&fsm_inspector::Recorder> {
        self.recorder.as_ref().filter(|recorder| recorder.is_on())
    }

    #[cfg_attr(not(feature = "inspect"), expect(clippy::unused_self, unused_variables))]
    pub(crate) fn note_start(&self, subject: &Subject<'_, E>) {
        #[cfg(feature = "inspect")]
        if let Some(recorder) = self.recorder() {
            recorder.note_start(subject.header.inspected(subject.slot, subject.record));
        }
    }

    /// Passes on what a step has shown. `now` is the machine's own time.
    #[cfg_attr(not(feature = "inspect"), expect(unused_variables))]
    pub(crate) fn hear(&mut self, subject: &Subject<'_, E>, now: u64, seen: Seen<'_>) {
        #[cfg(feature = "inspect")]
        if let Some(recorder) = self.recorder() {
            let Subject { header, slot, record, labels, tick, .. } = *subject;
            recorder.note(header.inspected(slot, record), (tick, now), labels.shape(), seen);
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
    #[cfg_attr(not(feature = "inspect"), expect(clippy::unused_self, unused_variables))]
    pub(crate) fn go_back(&self, tick: Option<u64>) {
        #[cfg(feature = "inspect")]
        if let Some(recorder) = &self.recorder {
            recorder.forget_after(tick);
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
