//! A property that spreads along a graph, and the root causes where it does not arrive.

use fsm_core::StateId;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, VisitMap};

/// A graph with a node for each state in each of several layers, and room for more.
pub(super) struct Flow {
    graph: DiGraph<(), ()>,
    states: usize,
}

/// States that the property does not reach, for one reason.
pub(super) struct Gap {
    /// The first state where it is missing although no other gap explains that.
    pub(super) cause: StateId,
    /// The states that would have it if `cause` did.
    pub(super) others: Vec<StateId>,
}

impl Flow {
    /// The layer whose nodes stand for the states themselves.
    pub(super) const SUBJECT: usize = 0;

    pub(super) fn new(states: usize, layers: usize) -> Self {
        let mut graph = DiGraph::with_capacity(states * layers, states * layers);
        (0..states * layers).for_each(|_| _ = graph.add_node(()));
        Self { graph, states }
    }

    pub(super) fn node(&self, layer: usize, state: StateId) -> NodeIndex {
        NodeIndex::new(layer * self.states + state.index())
    }

    pub(super) fn add_node(&mut self) -> NodeIndex {
        self.graph.add_node(())
    }

    /// Whenever `from` has the property, so does `to`.
    pub(super) fn implies(&mut self, from: NodeIndex, to: NodeIndex) {
        self.graph.add_edge(from, to, ());
    }

    /// The gaps that are left when the property spreads from `start`, among the states that
    /// `matters` accepts. It is told which states have the property. O(nodes + edges).
    pub(super) fn gaps(
        &self,
        start: NodeIndex,
        matters: impl Fn(StateId, &dyn Fn(StateId) -> bool) -> bool,
    ) -> Vec<Gap> {
        let mut search = Dfs::new(&self.graph, start);
        while search.next(&self.graph).is_some() {}
        let reached = search.discovered.clone();
        let has = |state| reached.is_visited(&self.node(Self::SUBJECT, state));
        let subject = |node: NodeIndex| {
            Some(StateId::new(node.index()))
                .filter(|&state| state.index() < self.states && !has(state) && matters(state, &has))
        };
        if !self.graph.node_indices().any(|node| subject(node).is_some()) {
            return Vec::new();
        }
        let mut gaps = Vec::new();
        for component in kosaraju_scc(&self.graph).into_iter().rev() {
            let unexplained =
                component.into_iter().filter(|node| !search.discovered.is_visited(node));
            let Some(cause) = unexplained.filter_map(subject).min() else { continue };
            search.move_to(self.node(Self::SUBJECT, cause));
            let explained = std::iter::from_fn(|| search.next(&self.graph)).filter_map(subject);
            let mut others: Vec<_> = explained.filter(|&state| state != cause).collect();
            others.sort_unstable();
            gaps.push(Gap { cause, others });
        }
        gaps
    }
}

impl Gap {
    pub(super) fn states(&self) -> impl Iterator<Item = StateId> {
        self.others.iter().copied().chain([self.cause])
    }

    /// The end of a message about the cause, such as ", nor can `b` and `c`".
    pub(super) fn and_others<'a>(&self, lead: &str, name: impl Fn(StateId) -> &'a str) -> String {
        match self.others[..] {
            [] => String::new(),
            [only] => format!("{lead} `{}`", name(only)),
            [first, second] => format!("{lead} `{}` or `{}`", name(first), name(second)),
            [first, ref rest @ ..] => {
                format!("{lead} `{}` or {} other states", name(first), rest.len())
            }
        }
    }
}
