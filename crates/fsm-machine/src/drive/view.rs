//! Questions about a machine, whatever its engine and whoever owns it.

use core::any::Any;
use core::fmt;

use fsm_core::{CellKind, Cells, Fault, NodeKind, Number, StateId, Status, View, Wake};

use super::readable::{ByName, Readable};
use crate::chart::labels::Labels;
use crate::chart::nodes::NodeInfo;

/// A machine as it stands at its owner's current tick. Its states are the generated enum for a compiled
/// template, and otherwise names.
///
/// ```
/// # use fsm_runtime::{Runtime, fsm};
/// # fsm! { Door for () { initial: Shut, endless: true, states: [
/// #     { name: Shut, transitions: [{ on: Push, to: Open }] },
/// #     { name: Open, transitions: [{ after: 20, to: Shut }] },
/// # ] } }
/// let mut runtime = Runtime::<()>::new();
/// let door = runtime.init("door", Door::TEMPLATE, &mut ())?;
/// assert!(runtime.get(door)?.is_in(DoorState::Shut));
/// assert!(runtime.machine(door)?.is_in("Shut"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct StateView<'a, G: Readable + ?Sized = dyn ByName> {
    pub(crate) engine: &'a G,
    pub(crate) machine: &'a G::Machine,
    now: u64,
}

impl<'a, G: Readable + ?Sized> StateView<'a, G> {
    /// A view of a machine whose clocks are read against `now`.
    #[inline]
    #[doc(hidden)]
    pub fn new(engine: &'a G, machine: &'a G::Machine, now: u64) -> Self {
        Self { engine, machine, now }
    }

    /// The first active leaf. After the end, it is where the machine ended.
    #[inline]
    #[must_use]
    pub fn state(self) -> G::State<'a> {
        let search = || self.state_by_id(self.by_id().first_leaf(StateId::ROOT));
        self.engine.only_leaf(self.machine).unwrap_or_else(search)
    }

    /// The active states, in document order.
    pub fn active(self) -> impl Iterator<Item = G::State<'a>> + Clone + use<'a, G> {
        self.active_ids().map(move |id| self.state_by_id(id))
    }

    /// The active leaves, in document order.
    pub fn leaves(self) -> impl Iterator<Item = G::State<'a>> + Clone + use<'a, G> {
        let is_leaf = move |&id: &StateId| self.engine.shape().node(id).kind == NodeKind::Leaf;
        self.active_ids().filter(is_leaf).map(move |id| self.state_by_id(id))
    }

    /// Whether a state is active. A paused one is not.
    #[inline]
    #[must_use]
    pub fn is_in(self, state: G::State<'_>) -> bool {
        self.engine.find_active(self.by_id(), state).is_some()
    }

    /// Whether an active state has a tag.
    #[must_use]
    pub fn has_tag(self, tag: &str) -> bool {
        self.engine.labels().has_tag(&self, tag)
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(self, state: G::State<'_>) -> Option<G::State<'a>> {
        let child = self.by_id().active_child(self.engine.find_active(self.by_id(), state)?);
        child.map(|id| self.state_by_id(id))
    }

    /// The leaves that a `push` has paused, in document order.
    pub fn paused(self) -> impl Iterator<Item = G::State<'a>> + Clone + use<'a, G> {
        let next = move |after: StateId| self.by_id().paused_leaves().find(|&id| id > after);
        core::iter::successors(next(StateId::ROOT), move |&id| next(id))
            .map(move |id| self.state_by_id(id))
    }

    /// A variable of the template or of an active state.
    #[must_use]
    pub fn var(self, name: &str) -> Option<Number> {
        self.engine.labels().read_variable(&self, name)
    }

    /// The name and the value of each of the template's own variables.
    pub fn variables(self) -> impl Iterator<Item = (&'a str, Number)> + Clone + use<'a, G> {
        let own = self.engine.shape().variables_of(StateId::ROOT);
        own.map(move |(index, variable)| {
            (self.engine.labels().variable_name(index), variable.get(&self))
        })
    }

    /// A number for each variable, active or not. Compare those from before and after a call to tell whether any has
    /// changed. They mean nothing else.
    #[inline]
    pub fn variable_bits(self) -> impl Iterator<Item = u64> + use<'a, G> {
        self.engine.shape().variables.iter().map(move |variable| variable.get(&self).bits())
    }

    /// The names of the signals that `defer` keeps, oldest first.
    pub fn kept(self) -> impl Iterator<Item = &'a str> + Clone + use<'a, G> {
        let kept = (0..).map_while(move |place| self.engine.shape().kept.get(&self, place));
        kept.map(move |it| self.engine.labels().signal_name(it.signal))
    }

    /// The ticks spent in the first active leaf.
    #[inline]
    #[must_use]
    pub fn ticks_in_state(self) -> u64 {
        self.by_id().ticks_in_first_leaf()
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(self, state: G::State<'_>) -> Option<u64> {
        self.engine.find_active(self.by_id(), state).map(|id| self.by_id().elapsed(id))
    }

    /// The ticks until the next delay is due, if one is pending. It is 1 for a delay that is due
    /// but held up by its guard.
    #[must_use]
    pub fn ticks_until_due(self) -> Option<u64> {
        self.wake().deadline.filter(|_| self.status().is_running())
    }

    /// The nodes of the active states' behaviors that are running, a parent before its children.
    pub fn running_nodes(self) -> impl Iterator<Item = NodeInfo<'a>> + use<'a, G> {
        let nodes = self.engine.shape().trees.ids();
        let running = nodes.filter(move |&node| self.by_id().is_running(node));
        running.map(move |node| NodeInfo::new(self.engine.labels(), node))
    }

    /// Whether the machine runs, and why not.
    #[inline]
    #[must_use]
    pub fn status(self) -> Status {
        self.engine.life(self.machine).status()
    }

    /// Whether the machine answers ticks and signals.
    #[inline]
    #[must_use]
    pub fn is_running(self) -> bool {
        self.engine.life(self.machine).is_running()
    }

    /// If a fault has stopped the machine, the end of a sentence that gives its place, its cause and its fix.
    #[must_use]
    pub fn fault_message(self) -> Option<impl fmt::Display + use<'a, G>> {
        let invariant = self.engine.broken_invariant(self.machine);
        Some(fault_message(self.status().fault()?, invariant, self.engine.labels(), &self))
    }

    /// The state that an id from this machine's template stands for.
    #[inline]
    #[must_use]
    pub fn state_by_id(self, id: StateId) -> G::State<'a> {
        self.engine.state(id)
    }

    /// The same machine, with its states by name and no trace of its type.
    #[must_use]
    pub fn by_name(self) -> StateView<'a>
    where
        G: Readable<Machine: Any + Sized> + Sized + 'static,
    {
        StateView::<dyn ByName>::new(self.engine, self.machine, self.now)
    }

    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn by_id(&self) -> View<'_, Self> {
        View { shape: self.engine.shape(), cells: self, now: self.now }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn wake(self) -> Wake {
        self.engine.wake(self.machine, self.now)
    }

    /// Its template.
    #[must_use]
    pub fn engine(self) -> &'a G {
        self.engine
    }

    fn active_ids(self) -> impl Iterator<Item = StateId> + Clone + use<'a, G> {
        let next = move |&id: &StateId| self.by_id().next_active(id);
        core::iter::successors(next(&StateId::ROOT), next)
    }
}

/// `invariant` is the first condition in `never` that holds.
pub(crate) fn fault_message<'a>(
    fault: Fault,
    invariant: Option<usize>,
    labels: &'a dyn Labels,
    cells: &dyn Cells,
) -> impl fmt::Display + use<'a> {
    let invariant = invariant.filter(|_| fault == Fault::InvariantViolated);
    let cause = fault.explained(invariant.map(|index| labels.invariant(index)));
    let state = first_leaf(labels, cells);
    fmt::from_fn(move |f| write!(f, "was stopped in `{state}`: {cause}"))
}

pub(crate) fn first_leaf<'a>(labels: &'a dyn Labels, cells: &dyn Cells) -> &'a str {
    labels.state_name(labels.view(cells).first_leaf(StateId::ROOT))
}

impl<G: Readable + ?Sized> Cells for StateView<'_, G> {
    #[inline]
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.engine.cell(self.machine, kind, index)
    }
}

impl<G: Readable + ?Sized> Clone for StateView<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Readable + ?Sized> Copy for StateView<'_, G> {}

impl fmt::Debug for StateView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let leaves = fmt::from_fn(|f| f.debug_list().entries(self.leaves()).finish());
        f.debug_struct("StateView")
            .field("leaves", &leaves)
            .field("status", &self.status())
            .finish()
    }
}
