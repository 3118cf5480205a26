//! The nodes of a behavior, as users see them.

use core::fmt;

use fsm_core::{NodeChange, NodeId};

use super::labels::Labels;

/// A node of a state's behavior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeInfo<'a> {
    /// The state.
    pub state: &'a str,
    /// Its `name`, or else what it is, such as `sequence` or the text of its action.
    pub label: &'a str,
    /// The number of its ancestors.
    pub depth: usize,
    /// Its place among all of the template's nodes: state by state, and a parent before its children.
    pub index: usize,
}

/// A node has begun or ceased to run. One that ends on its first tick is never told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeEvent<'a> {
    /// The node.
    pub node: NodeInfo<'a>,
    /// What has become of it.
    pub change: NodeChange,
}

impl<'a> NodeInfo<'a> {
    pub(crate) fn new(labels: &'a dyn Labels, id: NodeId) -> Self {
        let node = labels.shape().trees.get(id);
        let (state, label) = (labels.state_name(node.owner), labels.node_label(id));
        Self { state, label, depth: node.depth as usize, index: id.index() }
    }
}

impl<'a> NodeEvent<'a> {
    #[doc(hidden)]
    pub fn new(labels: &'a dyn Labels, node: NodeId, change: NodeChange) -> Self {
        Self { node: NodeInfo::new(labels, node), change }
    }
}

impl fmt::Display for NodeEvent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} {}", self.node.state, self.node.label, self.change)
    }
}
