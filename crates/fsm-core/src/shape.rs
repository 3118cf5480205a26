//! The static description of a chart: constant tables for a compiled one, vectors for a loaded one.

use crate::{
    CellKind, Deferral, Grouping, KeptCells, SignalId, StateId, TransitionId, TreeNodes, Variable,
};

/// How a state's children are active.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// It has none.
    Leaf,
    /// One at a time.
    Compound,
    /// All together.
    Parallel,
    /// It has none, and is never active itself.
    History,
}

/// A state.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// How its children are active.
    pub kind: NodeKind,
    /// The state that it is a child of. The root is its own parent.
    pub parent: StateId,
    /// The first state after its descendants.
    pub end: StateId,
    /// The lane that tells which of its children is active, and whether it is active itself.
    pub lane: u32,
    /// The clock that holds the tick of its entry.
    pub clock: u32,
    /// The range of [`Shape::defaults`] that it enters by default.
    pub defaults: (u32, u32),
    /// Whether entering it ends the machine.
    pub ends: bool,
}

impl Node {
    /// The clock of a template that has no use for one.
    pub const NO_CLOCK: u32 = u32::MAX;

    /// A state with its place in the tree, and no cells yet.
    #[must_use]
    pub const fn new(kind: NodeKind, parent: StateId, end: StateId) -> Self {
        Self { kind, parent, end, lane: 0, clock: 0, defaults: (0, 0), ends: false }
    }
}

/// What triggers a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause<S> {
    /// This signal was emitted or raised.
    Signal(S),
    /// An `after` or an `every` was due.
    Delay,
    /// A `when` held, or a `becomes` turned true.
    Condition,
    /// The state completed.
    Done,
    /// A `condition: always` was enabled.
    Always,
    /// The state's behavior succeeded.
    Success,
    /// The state's behavior failed.
    Failure,
}

impl<S> Cause<S> {
    /// The same cause, with its signal in another form.
    pub fn map<T>(self, convert: impl FnOnce(S) -> T) -> Cause<T> {
        match self {
            Self::Signal(signal) => Cause::Signal(convert(signal)),
            Self::Delay => Cause::Delay,
            Self::Condition => Cause::Condition,
            Self::Done => Cause::Done,
            Self::Always => Cause::Always,
            Self::Success => Cause::Success,
            Self::Failure => Cause::Failure,
        }
    }
}

impl<S: core::fmt::Display> core::fmt::Display for Cause<S> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Signal(signal) => write!(f, "signal {signal}"),
            Self::Delay => f.write_str("delay"),
            Self::Condition => f.write_str("condition"),
            Self::Done => f.write_str("done"),
            Self::Always => f.write_str("always"),
            Self::Success => f.write_str("success"),
            Self::Failure => f.write_str("failure"),
        }
    }
}

/// Where a transition goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Nowhere: it exits nothing.
    Stay,
    /// To this state, the first of its targets.
    State(StateId),
    /// To this state, and it pauses the active ones.
    Pushed(StateId),
    /// To the state that this memo holds.
    Paused(u32),
}

/// A transition.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// What triggers it.
    pub cause: Cause<SignalId>,
    /// The state that it is listed on.
    pub source: StateId,
    /// Where it goes.
    pub goal: Goal,
    /// Unless it stays, it exits everything that is active inside this state.
    pub domain: StateId,
    /// The mark which says that everything in the domain was entered during this call.
    pub fresh: u32,
}

impl Edge {
    /// The `fresh` of a transition that has no such mark.
    pub const NO_MARK: u32 = u32::MAX;

    pub(crate) fn exited_domain(&self) -> Option<StateId> {
        (self.goal != Goal::Stay).then_some(self.domain)
    }
}

/// A cell other than a lane or a state's own clock.
#[derive(Clone, Copy, Debug)]
pub struct Extra {
    /// The state that it belongs to.
    pub owner: StateId,
    /// What it holds.
    pub role: Role,
    /// Its index among the cells of its kind.
    pub cell: u32,
    /// What its transition, or its state's `done` transitions, are known by in a save.
    pub identity: crate::Identity,
}

/// What an [`Extra`] cell holds. A `wait` is known unless it is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A flag: this `after`, which does not exit its state, has fired since the entry.
    Spent {
        /// The transition.
        transition: TransitionId,
        /// The ticks after which it is certain to have fired.
        wait: Option<u64>,
    },
    /// A clock: when this `every` last fired.
    Repeat {
        /// The transition.
        transition: TransitionId,
        /// Its period.
        wait: Option<u64>,
    },
    /// A word: the delay that was computed for this transition on entry.
    Computed(TransitionId),
    /// A flag: the last sample of this transition's `becomes`.
    Sample(TransitionId),
    /// A flag: the owner's behavior has ended in this way, and its transitions for that are yet to be tried.
    Ending(crate::Progress),
    /// A memo: what this lane held when the owner was last exited.
    Memory(u32),
    /// A flag: the owner, a final state, is active and so completes its parent.
    Completes,
    /// A flag: the owner was complete when the machine was put in its states, and the next tick
    /// takes its `done`.
    OwesDone {
        /// Whether that always exits the owner, so that it cannot have been taken before.
        always_leaves: bool,
    },
    /// A flag: the owner, a top-level state, is paused.
    Paused,
    /// A memo: the top of the stack if the owner is the root, and otherwise what lies under it.
    Stack,
    /// A word: the state of the random generator.
    Random,
}

impl Role {
    /// The `wait` that lowering gives for a Rust constant, which `fsm!` then puts in its place.
    pub const CONSTANT: u64 = 0;

    /// The kind of its cell.
    #[must_use]
    pub const fn kind(self) -> CellKind {
        match self {
            Self::Memory(_) | Self::Stack => CellKind::Memo,
            Self::Repeat { .. } => CellKind::Clock,
            Self::Computed(_) | Self::Random => CellKind::Word,
            _ => CellKind::Flag,
        }
    }
}

/// The tables that describe a chart.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    /// The states, by [`StateId`].
    pub nodes: &'a [Node],
    /// The transitions, by [`TransitionId`].
    pub edges: &'a [Edge],
    /// The targets of every `initial`, with history states replaced by their own defaults.
    pub defaults: &'a [StateId],
    /// The cells that only some states need, ordered by owner.
    pub extras: &'a [Extra],
    /// The nodes of every behavior.
    pub trees: TreeNodes<'a>,
    /// Which machines are served in a row.
    pub grouping: Grouping<'a>,
    /// The variables, ordered by owner.
    pub variables: &'a [Variable],
    /// The flag that the host has set a variable since `always` was last tried, if that can happen.
    pub unsettled: Option<u32>,
    /// What each state defers, ordered by state and then by signal.
    pub deferrals: &'a [Deferral],
    /// Where those signals are kept.
    pub kept: KeptCells,
    /// The signals that only the machine may raise, in order.
    pub private: &'a [SignalId],
}

impl<'a> Shape<'a> {
    /// No tables at all.
    pub const EMPTY: Self = Self {
        nodes: &[],
        edges: &[],
        defaults: &[],
        extras: &[],
        trees: TreeNodes(&[]),
        grouping: Grouping::NONE,
        variables: &[],
        unsettled: None,
        deferrals: &[],
        kept: KeptCells::NONE,
        private: &[],
    };

    /// The description of a state.
    #[inline]
    #[must_use]
    pub fn node(self, state: StateId) -> &'a Node {
        &self.nodes[state.index()]
    }

    /// The description of a transition.
    #[inline]
    #[must_use]
    pub fn edge(self, transition: TransitionId) -> &'a Edge {
        &self.edges[transition.index()]
    }

    /// Whether `inner` is `outer` or one of its descendants.
    #[inline]
    #[must_use]
    pub fn covers(self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner < self.node(outer).end
    }

    /// A state and its ancestors from the inside out, without the root.
    #[inline]
    pub fn path(self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        core::iter::successors(Some(state), move |&state| Some(self.node(state).parent))
            .take_while(|&state| state != StateId::ROOT)
    }

    /// The descendants of a state.
    #[inline]
    #[must_use]
    pub fn inside(self, state: StateId) -> core::ops::Range<StateId> {
        StateId(state.0 + 1)..self.node(state).end
    }

    /// The child of `outer` that covers `inner`.
    #[must_use]
    pub fn child_towards(self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.path(inner).find(|&state| self.node(state).parent == outer)
    }

    /// The children of `parent` from `first` on, without history states.
    pub(crate) fn children_from(
        self,
        parent: StateId,
        first: StateId,
    ) -> impl Iterator<Item = StateId> + Clone {
        let inside = move |state: StateId| (state < self.node(parent).end).then_some(state);
        core::iter::successors(inside(first), move |&child| inside(self.node(child).end))
            .filter(move |&child| self.node(child).kind != NodeKind::History)
    }

    /// The children of a state, without history states.
    pub fn children(self, parent: StateId) -> impl Iterator<Item = StateId> + Clone {
        self.children_from(parent, StateId(parent.0 + 1))
    }

    /// Whether a signal may only be raised by the machine itself.
    #[inline]
    #[must_use]
    pub fn is_private(self, signal: SignalId) -> bool {
        !self.private.is_empty() && self.private.binary_search(&signal).is_ok()
    }

    /// The cells that belong to a state, besides its clock.
    #[must_use]
    pub fn extras_of(self, owner: StateId) -> &'a [Extra] {
        let from_owner = &self.extras[self.extras.partition_point(|extra| extra.owner < owner)..];
        &from_owner[..from_owner.partition_point(|extra| extra.owner == owner)]
    }
}
