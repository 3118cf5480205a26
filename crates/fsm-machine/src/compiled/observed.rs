//! A generated machine on its own, with an observer.

use core::fmt;

use fsm_core::Seen;

use super::alone::{advance, cancel, emit, emit_named, tick};
use super::template::TemplateOf;
use super::traits::{Compiled, Step};
use crate::chart::labels::{Labels, Transition};
use crate::chart::nodes::NodeEvent;
use crate::standalone::Owner;

/// A standalone machine with an observer, from its `observed` method.
pub struct Observed<'a, M, F> {
    machine: &'a mut M,
    observer: F,
    nodes: Option<&'a mut dyn FnMut(NodeEvent<'_>)>,
}

impl<'a, M: Compiled, F: FnMut(Transition<'_>)> Observed<'a, M, F> {
    #[doc(hidden)]
    pub fn new(machine: &'a mut M, observer: F) -> Self {
        Self { machine, observer, nodes: None }
    }

    /// Tells `observer` too, of each node of a behavior that begins or ceases to run.
    #[must_use]
    pub fn with_node_observer(self, observer: &'a mut impl FnMut(NodeEvent<'_>)) -> Self {
        Self { nodes: Some(observer), ..self }
    }

    /// Sends a signal, and tells whether a transition took it.
    pub fn emit<C: ?Sized, S>(&mut self, signal: S, context: &mut C) -> M::Output<bool>
    where
        M: Step<C, S>,
    {
        self.with(|machine, owner| emit(machine, signal, context, owner))
    }

    /// Sends a signal by its name, and tells whether a transition took it.
    pub fn emit_named<C: ?Sized>(&mut self, name: &str, context: &mut C) -> M::Output<bool>
    where
        M: Step<C>,
    {
        self.with(|machine, owner| emit_named(machine, name, context, owner))
    }

    /// Advances the machine by one tick.
    pub fn tick<C: ?Sized>(&mut self, context: &mut C) -> M::Output<()>
    where
        M: Step<C>,
    {
        self.with(|machine, owner| tick(machine, context, owner))
    }

    /// Advances the machine by that many ticks.
    pub fn advance<C: ?Sized>(&mut self, ticks: u64, context: &mut C) -> M::Output<()>
    where
        M: Step<C>,
    {
        self.with(|machine, owner| advance(machine, ticks, context, owner))
    }

    /// Stops the machine, which interrupts its running nodes. Tells whether it was running.
    pub fn cancel<C: ?Sized>(&mut self, context: &mut C) -> M::Output<bool>
    where
        M: Step<C>,
    {
        self.with(|machine, owner| cancel(machine, context, owner))
    }

    fn with<T>(&mut self, call: impl FnOnce(&mut M, Owner<'_, '_, M::Entity>) -> T) -> T {
        let labels: &dyn Labels = TemplateOf::<M>::TABLES;
        let observer = &mut |seen: Seen<'_>| match seen {
            Seen::Taken(taken) => (self.observer)(labels.describe(taken)),
            Seen::Node(node, change) => {
                self.nodes.iter_mut().for_each(|tell| tell(NodeEvent::new(labels, node, change)));
            }
            Seen::Noted(_) => {}
        };
        call(self.machine, Owner::alone(Some(observer)))
    }
}

impl<M: fmt::Debug, F> fmt::Debug for Observed<'_, M, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observed").field("machine", &self.machine).finish_non_exhaustive()
    }
}
