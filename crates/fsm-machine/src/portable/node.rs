//! What one node of a behavior keeps.

use fsm_core::{CellKind, CellsMut, Identity, Stamp, TreeKind, TreeNode};

/// A node that is running, or a cooldown that has begun.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NodeState {
    /// Its place in the tree, in which a parent comes before its children.
    pub(crate) place: u32,
    pub(crate) identity: Identity,
    /// The number of its [`TreeKind`], and of its ancestors. Version 1 has neither.
    pub(crate) kind: u32,
    pub(crate) depth: u32,
    pub(crate) is_running: bool,
    /// Whether it is an action whose `on_interrupt` has run since its last tick.
    pub(crate) is_told: bool,
    /// Those of its timer.
    pub(crate) ticks: Option<u64>,
    pub(crate) words: Vec<u64>,
}

pub(super) fn parent(nodes: &[TreeNode], place: usize) -> Option<usize> {
    nodes[..place].iter().rposition(|outer| outer.depth < nodes[place].depth)
}

/// Whether the parent of each running node runs, and has no other running child unless it is parallel.
pub(super) fn runs_from_the_root(branches: &[NodeState], nodes: &[TreeNode]) -> bool {
    let mut has_room = vec![false; nodes.len()];
    branches.iter().filter(|branch| branch.is_running).all(|branch| {
        has_room[branch.place as usize] = true;
        parent(nodes, branch.place as usize).is_none_or(|it| {
            if nodes[it].kind == TreeKind::Parallel {
                has_room[it]
            } else {
                std::mem::take(&mut has_room[it])
            }
        })
    })
}

impl NodeState {
    pub(super) fn write<C: CellsMut + ?Sized>(
        &self,
        node: &TreeNode,
        is_paused: bool,
        cells: &mut C,
        now: u64,
    ) {
        let flags = [node.running.filter(|_| self.is_running), node.told.filter(|_| self.is_told)];
        flags.into_iter().flatten().for_each(|flag| cells.set(CellKind::Flag, flag, 1));
        if let Some(((flag, clock), ticks)) = node.timer.zip(self.ticks) {
            let is_frozen = is_paused && !node.is_lasting();
            let stamp = if is_frozen { Stamp::at(ticks) } else { Stamp::at(now).aged(ticks) };
            cells.set(CellKind::Flag, flag, 1);
            cells.set(CellKind::Clock, clock, stamp.tick());
        }
        for (word, &value) in (node.words.0..node.words.1).zip(&self.words) {
            cells.set(CellKind::Word, word, value);
        }
    }

    pub(super) fn has_possible_time(&self) -> bool {
        self.ticks.is_none_or(|ticks| ticks <= Stamp::MAX_ELAPSED / 2)
    }

    pub(super) fn fits(&self, node: &TreeNode) -> bool {
        let is_timed_rightly = if node.is_lasting() {
            self.is_running != self.ticks.is_some()
        } else {
            self.is_running && node.timer.is_some() == self.ticks.is_some()
        };
        is_timed_rightly
            && (node.running.is_some() || !self.is_running)
            && self.words.len() == (node.words.0..node.words.1).len()
    }
}
