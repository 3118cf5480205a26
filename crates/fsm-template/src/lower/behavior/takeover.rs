//! Which actions show that a branch of a reactive node is taking over from a later one.
//!
//! Nobody knows that for sure until the action has been ticked, and by then it is too late for the
//! other's clean-up. So the sign is that a condition has let the branch get as far as an action.

use fsm_core::{NodeId, Progress};

use crate::ast::behavior::{Behaviors, Kind, Node};

/// A branch of a reactive node that has later ones.
#[derive(Clone, Copy)]
struct Branch {
    reactive: NodeId,
    root: NodeId,
    /// What a node here says to let the later branches keep running.
    yields_with: Progress,
    /// Whether a condition stands between its root and here.
    is_gated: bool,
}

/// By node, the reactive nodes and their branches for which ticking it is such a sign. O(nodes × depth).
pub(super) fn find(behaviors: &Behaviors) -> Vec<Vec<(NodeId, NodeId)>> {
    let is_test = tests(behaviors);
    let mut branches = vec![Vec::<Branch>::new(); behaviors.nodes.len()];
    for (index, node) in behaviors.nodes.iter().enumerate() {
        let first_test = node.children.iter().position(|child| is_test[child.index()]);
        for (place, &child) in node.children.iter().enumerate() {
            let follows_test = first_test.is_some_and(|first| first < place);
            let outer = branches[index].iter().map(|it| it.inside(behaviors, node, follows_test));
            let own = match node.kind {
                Kind::Series { goes_on, is_reactive: true } if place + 1 < node.children.len() => {
                    let reactive = NodeId::new(index);
                    Some(Branch { reactive, root: child, yields_with: goes_on, is_gated: false })
                }
                _ => None,
            };
            branches[child.index()] = outer.chain(own).collect();
        }
    }
    let gated = |all: Vec<Branch>| {
        all.into_iter().filter(|it| it.is_gated).map(|it| (it.reactive, it.root)).collect()
    };
    branches.into_iter().map(gated).collect()
}

impl Branch {
    /// The same branch, at a child of `node`.
    fn inside(mut self, behaviors: &Behaviors, node: &Node, follows_test: bool) -> Self {
        let yields_by_failing = self.yields_with == Progress::Failure;
        match node.kind {
            Kind::Series { goes_on, .. } => {
                self.is_gated |= follows_test && goes_on != self.yields_with;
            }
            Kind::Cooldown(_) | Kind::Plan(_) => self.is_gated |= yields_by_failing,
            Kind::Utility(choice) => {
                self.is_gated |= yields_by_failing && behaviors.choices[choice].may_decline();
            }
            Kind::Invert | Kind::UntilFail => self.yields_with = yields_by_failing.into(),
            _ => {}
        }
        self
    }
}

/// By node, whether it is made of nothing but conditions.
fn tests(behaviors: &Behaviors) -> Vec<bool> {
    let mut is_test = vec![false; behaviors.nodes.len()];
    for (index, node) in behaviors.nodes.iter().enumerate().rev() {
        is_test[index] =
            matches!(node.kind, Kind::Condition(_) | Kind::Series { .. } | Kind::Invert)
                && node.children.iter().all(|child| is_test[child.index()]);
    }
    is_test
}
