//! What one step has done, in order.

use std::collections::HashSet;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender, channel};

use fsm_runtime::behavior::{NodeChange, NodeEvent};

type Event = (usize, NodeChange);

pub(super) enum Entry {
    Ran(Rc<str>),
    /// The node with this index has begun or ceased to run.
    Node(usize, NodeChange),
}

impl Entry {
    pub(super) fn command(&self) -> Option<&str> {
        if let Self::Ran(command) = self { Some(command) } else { None }
    }

    pub(super) fn node(&self) -> Option<Event> {
        if let Self::Node(index, change) = *self { Some((index, change)) } else { None }
    }
}

pub(super) struct Journal {
    pub(super) entries: Vec<Entry>,
    /// One copy of each command, however often it runs.
    texts: HashSet<Rc<str>>,
    /// An observer is not given the context, so its events wait here.
    events: (Sender<Event>, Receiver<Event>),
}

impl Journal {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), texts: HashSet::new(), events: channel() }
    }

    pub(super) fn observer(&self) -> impl FnMut(NodeEvent<'_>) + Send + Sync + use<> {
        let sender = self.events.0.clone();
        move |event| _ = sender.send((event.node.index, event.change))
    }

    pub(super) fn record(&mut self, command: &str) {
        self.catch_up();
        if !self.texts.contains(command) {
            self.texts.insert(command.into());
        }
        self.entries.extend(self.texts.get(command).cloned().map(Entry::Ran));
    }

    /// Enters what the observer has been told.
    pub(super) fn catch_up(&mut self) {
        let events = self.events.1.try_iter();
        self.entries.extend(events.map(|(index, change)| Entry::Node(index, change)));
    }
}
