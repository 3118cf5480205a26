//! A property that spreads along a graph, and the root causes where it does not arrive.

use fsm_core::StateId;
use fsm_value::sort::Arrange;

use super::graph::{Graph, Vertex};

/// A graph with a node for each state in each of several layers, and room for more.
pub(super) struct Flow {
    graph: Graph,
    states: usize,
}

/// States that the property does not reach, for one reason.
pub(super) struct Gap {
    /// The first state where it is missing although no other gap explains that.
    pub(super) cause: StateId,
    /// The states that would have it if `cause` did.
    pub(super) others: Vec<StateId>,
}

/// Whether a state matters, given which states have the property.
type Matters<'a> = &'a dyn Fn(StateId, &dyn Fn(StateId) -> bool) -> bool;

impl Flow {
    /// The layer whose nodes stand for the states themselves.
    pub(super) const SUBJECT: usize = 0;

    pub(super) fn new(states: usize, layers: usize) -> Self {
        Self { graph: Graph::new(states * layers), states }
    }

    pub(super) fn node(&self, layer: usize, state: StateId) -> Vertex {
        Vertex(layer * self.states + state.index())
    }

    pub(super) fn add_node(&mut self) -> Vertex {
        self.graph.add_vertex()
    }

    /// Whenever `from` has the property, so does `to`.
    pub(super) fn implies(&mut self, from: Vertex, to: Vertex) {
        self.graph.add_edge(from, to);
    }

    /// The gaps that are left when the property spreads from `start`, among the states that
    /// `matters` accepts. O(nodes + edges).
    pub(super) fn gaps(&self, start: Vertex, matters: Matters<'_>) -> Vec<Gap> {
        let mut seen = self.graph.nothing_seen();
        self.graph.search(start, &mut seen);
        let reached = seen.clone();
        let has = |state| reached[self.node(Self::SUBJECT, state).0];
        let subject = |Vertex(index)| {
            Some(StateId::new(index))
                .filter(|&state| index < self.states && !has(state) && matters(state, &has))
        };
        if !self.graph.vertices().any(|node| subject(node).is_some()) {
            return Vec::new();
        }
        let mut gaps = Vec::new();
        for component in self.graph.components() {
            let unexplained = component.into_iter().filter(|node| !seen[node.0]);
            let Some(cause) = unexplained.filter_map(subject).min() else { continue };
            let explained = self.graph.search(self.node(Self::SUBJECT, cause), &mut seen);
            let explained = explained.into_iter().filter_map(subject);
            let mut others: Vec<_> = explained.filter(|&state| state != cause).collect();
            others.arrange();
            gaps.push(Gap { cause, others });
        }
        gaps
    }
}

impl Gap {
    /// The states of all of these.
    pub(super) fn states(gaps: &[Self]) -> Vec<StateId> {
        let mut states = Vec::new();
        for gap in gaps {
            states.extend_from_slice(&gap.others);
            states.push(gap.cause);
        }
        states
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
