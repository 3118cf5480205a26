//! Questions about a configuration.

use crate::{
    Cause, CellKind, Cells, NodeId, NodeKind, Number, Role, Shape, SignalId, StateId, TransitionId,
};

/// A configuration, with what is needed to read it.
#[derive(Debug)]
pub struct View<'a, C: ?Sized> {
    /// The chart.
    pub shape: Shape<'a>,
    /// The configuration.
    pub cells: &'a C,
    /// The owner's current tick.
    pub now: u64,
}

/// A paused state's cells as they were, at tick 0.
#[derive(Debug)]
pub struct Paused<'a, C: ?Sized> {
    cells: &'a C,
    innermost: StateId,
}

impl<C: Cells + ?Sized> Cells for Paused<'_, C> {
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        match (kind, index) {
            (CellKind::Lane, 0) => self.innermost.0.into(),
            (CellKind::Clock, _) => self.cells.clock(index).flipped(0).tick(),
            _ => self.cells.get(kind, index),
        }
    }
}

impl<C: ?Sized> Clone for View<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: ?Sized> Copy for View<'_, C> {}

impl<'a, C: Cells + ?Sized> View<'a, C> {
    /// Whether a state is active. O(depth).
    #[inline]
    #[must_use]
    pub fn is_active(self, state: StateId) -> bool {
        let is_chosen = |state| {
            let parent = self.shape.node(state).parent;
            self.shape.node(parent).kind == NodeKind::Parallel
                || self.shape.covers(state, self.innermost(parent))
        };
        self.shape.node(state).kind != NodeKind::History && self.shape.path(state).all(is_chosen)
    }

    /// The first active leaf at or inside an active state.
    #[inline]
    #[must_use]
    pub fn first_leaf(self, mut state: StateId) -> StateId {
        loop {
            let inner = match self.shape.node(state).kind {
                NodeKind::Compound => Some(self.innermost(state)),
                NodeKind::Parallel => self.shape.children(state).next(),
                NodeKind::Leaf | NodeKind::History => None,
            };
            match inner {
                Some(inner) if inner > state => state = inner,
                _ => return state,
            }
        }
    }

    /// The active states in document order, without the root.
    pub fn active(self) -> impl Iterator<Item = StateId> + Clone + use<'a, C> {
        core::iter::successors(self.next_active(StateId::ROOT), move |&state| {
            self.next_active(state)
        })
    }

    /// The active state that follows an active one in document order.
    #[must_use]
    pub fn next_active(self, state: StateId) -> Option<StateId> {
        self.first_child(state).or_else(|| self.next_region(state))
    }

    /// The active leaves in document order.
    pub fn leaves(self) -> impl Iterator<Item = StateId> + Clone + use<'a, C> {
        self.active().filter(move |&state| self.shape.node(state).kind == NodeKind::Leaf)
    }

    /// The child of a compound state that is active, if that state is.
    #[must_use]
    pub fn active_child(self, state: StateId) -> Option<StateId> {
        let is_compound = self.shape.node(state).kind == NodeKind::Compound;
        (is_compound && self.is_active(state)).then(|| self.first_child(state))?
    }

    /// The cells of each layer of paused states as they were, newest first.
    pub fn stack(self) -> impl Iterator<Item = Paused<'a, C>> + Clone + use<'a, C> {
        let Self { shape, cells, .. } = self;
        let under = move |owner| {
            let memo = shape.extras_of(owner).iter().find(|extra| extra.role == Role::Stack)?.cell;
            Some(cells.state(CellKind::Memo, memo)).filter(|&held| held != StateId::ROOT)
        };
        let next = move |&newer: &StateId| under(shape.path(newer).last()?);
        core::iter::successors(under(StateId::ROOT), next)
            .map(move |innermost| Paused { cells, innermost })
    }

    /// Whether a `push` has paused a state.
    #[must_use]
    pub fn is_paused(self, state: StateId) -> bool {
        state != StateId::ROOT
            && self
                .stack()
                .any(|cells| View { shape: self.shape, cells: &cells, now: 0 }.is_active(state))
    }

    /// Whether a state has been entered and not yet exited, so that it still has its variables, data and children.
    #[must_use]
    pub fn is_active_or_paused(self, state: StateId) -> bool {
        self.is_active(state) || self.is_paused(state)
    }

    /// The paused leaves, in document order. O(states) if there are any.
    pub fn paused_leaves(self) -> impl Iterator<Item = StateId> + Clone + use<'a, C> {
        let states =
            (0..self.stack().next().map_or(0, |_| self.shape.nodes.len())).map(StateId::new);
        states.filter(move |&state| {
            self.shape.node(state).kind == NodeKind::Leaf && self.is_paused(state)
        })
    }

    /// The value of the variable that `is_meant` accepts the index of, among those of the template and of the active states.
    pub fn variable(self, is_meant: impl Fn(usize) -> bool) -> Option<Number> {
        let mut all = self.shape.variables.iter().enumerate();
        all.find(|&(index, it)| is_meant(index) && self.is_active(it.owner))
            .map(|(_, it)| it.get(self.cells))
    }

    /// The first transition from an id on that the next call would try for a signal or for `always`, if none before it were enabled.
    #[must_use]
    pub fn listener(self, cause: Cause<SignalId>, from: TransitionId) -> Option<TransitionId> {
        let (shape, deferrals) = (self.shape, self.shape.deferrals);
        if cause == Cause::Always && !shape.is_unsettled(self.cells) {
            return None;
        }
        let defers = |state| {
            matches!(cause, Cause::Signal(signal)
                if deferrals.binary_search_by_key(&(state, signal), |it| (it.state, it.signal)).is_ok())
        };
        let climbs_to = |source, leaf| {
            shape.covers(source, leaf)
                && !shape.path(leaf).take_while(|&it| it != source).any(defers)
        };
        (from.index()..shape.edges.len()).map(TransitionId::new).find(|&transition| {
            let edge = shape.edge(transition);
            edge.cause == cause && self.leaves().any(|leaf| climbs_to(edge.source, leaf))
        })
    }

    /// Whether an active state is complete, if any `done` depends on that.
    #[must_use]
    pub fn is_complete(self, state: StateId) -> bool {
        if self.shape.node(state).kind == NodeKind::Parallel {
            return self.shape.children(state).all(|region| self.is_complete(region));
        }
        let extras = self.first_child(state).map_or(&[][..], |child| self.shape.extras_of(child));
        extras.iter().any(|extra| extra.role == Role::Completes)
    }

    /// The nodes of behaviors that are running. States that exclude each other share their flags, so
    /// only those of active states count. O(nodes).
    pub fn running_nodes(self) -> impl Iterator<Item = NodeId> + use<'a, C> {
        self.shape.trees.ids().filter(move |&node| self.is_running(node))
    }

    /// Whether a node of a behavior is among those.
    #[must_use]
    pub fn is_running(self, node: NodeId) -> bool {
        let node = self.shape.trees.get(node);
        node.running.is_some_and(|flag| self.cells.get(CellKind::Flag, flag) != 0)
            && self.is_active(node.owner)
    }

    /// The ticks since an active state was entered, without those it spent paused.
    #[inline]
    #[must_use]
    pub fn elapsed(self, state: StateId) -> u64 {
        self.cells.clock(self.shape.node(state).clock).elapsed(self.now)
    }

    /// The ticks spent in the first active leaf.
    #[inline]
    #[must_use]
    pub fn ticks_in_first_leaf(self) -> u64 {
        self.elapsed(self.first_leaf(StateId::ROOT))
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(self, state: StateId) -> Option<u64> {
        self.is_active(state).then(|| self.elapsed(state))
    }

    #[inline]
    fn innermost(self, compound: StateId) -> StateId {
        self.cells.state(CellKind::Lane, self.shape.node(compound).lane)
    }

    fn first_child(self, state: StateId) -> Option<StateId> {
        match self.shape.node(state).kind {
            NodeKind::Compound => self.shape.child_towards(state, self.innermost(state)),
            _ => self.shape.children(state).next(),
        }
    }

    fn next_region(self, state: StateId) -> Option<StateId> {
        self.shape.path(state).map(|state| self.shape.node(state)).find_map(|node| {
            let is_region = self.shape.node(node.parent).kind == NodeKind::Parallel;
            self.shape.children_from(node.parent, node.end).next().filter(|_| is_region)
        })
    }
}
