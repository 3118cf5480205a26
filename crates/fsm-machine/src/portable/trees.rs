//! Where the behaviors of a machine stand.

use std::collections::HashSet;

use fsm_core::{CellKind, Cells, CellsMut, Shape, StateId, TreeNode, View, mix};

use super::error::ImportError;
use super::node::{NodeState, runs_from_the_root};
use super::remap::remap;

/// What one state's behavior keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TreeState {
    pub(crate) owner: StateId,
    /// A hash of its structure.
    pub(crate) outline: u32,
    /// Those that keep anything, in order.
    pub(crate) nodes: Vec<NodeState>,
}

fn each_tree(nodes: &[TreeNode]) -> impl Iterator<Item = &[TreeNode]> {
    nodes.chunk_by(|a, b| a.owner == b.owner)
}

#[expect(clippy::cast_possible_truncation, reason = "it is a hash")]
fn outline(nodes: &[TreeNode]) -> u32 {
    nodes.iter().map(|node| node.signature.into()).fold(0, mix) as u32
}

pub(super) fn export<C: Cells + ?Sized>(view: View<'_, C>, paused: &[StateId]) -> Vec<TreeState> {
    let is_set = |flag| view.cells.get(CellKind::Flag, flag) != 0;
    let all = view.shape.trees.0;
    let trees = each_tree(all).map(|nodes| {
        let (owner, is_paused) = (nodes[0].owner, paused.contains(&nodes[0].owner));
        let is_alive = is_paused || view.is_active(owner);
        let branches = (0..).zip(nodes).filter_map(|(place, node)| {
            let is_running = is_alive && node.running.is_some_and(is_set);
            let timer =
                node.timer.filter(|&(flag, _)| (is_alive || node.is_lasting()) && is_set(flag));
            let ticks = timer.map(|(_, clock)| view.cells.clock(clock));
            let is_frozen = is_paused && !node.is_lasting();
            let ticks = ticks.map(|it| if is_frozen { it.tick() } else { it.elapsed(view.now) });
            let words =
                (node.words.0..node.words.1).map(|word| view.cells.get(CellKind::Word, word));
            (is_running || ticks.is_some()).then(|| NodeState {
                place,
                identity: node.identity,
                kind: node.kind as u32,
                depth: node.depth,
                is_running,
                is_told: is_running && node.told.is_some_and(is_set),
                ticks,
                words: words.collect(),
            })
        });
        TreeState { owner, outline: outline(nodes), nodes: branches.collect() }
    });
    trees.filter(|tree| !tree.nodes.is_empty()).collect()
}

/// Writes trees to a configuration whose states are in place.
pub(super) fn import<C: CellsMut + ?Sized>(
    trees: &[TreeState],
    paused: &[StateId],
    shape: Shape<'_>,
    cells: &mut C,
    now: u64,
) -> Result<(), ImportError> {
    let mut seen = HashSet::new();
    trees.iter().try_for_each(|tree| {
        if seen.insert(tree.owner) {
            tree.import(paused.contains(&tree.owner), shape, cells, now)
        } else {
            Err(ImportError::TreeState(tree.owner))
        }
    })
}

impl TreeState {
    pub(super) fn is_running(&self) -> bool {
        self.nodes.iter().any(|branch| branch.is_running)
    }

    fn import<C: CellsMut + ?Sized>(
        &self,
        is_paused: bool,
        shape: Shape<'_>,
        cells: &mut C,
        now: u64,
    ) -> Result<(), ImportError> {
        let all = shape.trees.0;
        let Some(nodes) = each_tree(all).find(|nodes| nodes[0].owner == self.owner) else {
            return Ok(());
        };
        let has_same_outline = outline(nodes) == self.outline;
        if has_same_outline && !self.fits(nodes)
            || !self.nodes.iter().all(NodeState::has_possible_time)
        {
            return Err(ImportError::TreeState(self.owner));
        }
        let is_alive = is_paused || View { shape, cells: &*cells, now }.is_active(self.owner);
        for branch in remap(&self.nodes, nodes, has_same_outline) {
            if is_alive || !branch.is_running {
                branch.write(&nodes[branch.place as usize], is_paused, cells, now);
            }
        }
        Ok(())
    }

    fn fits(&self, nodes: &[TreeNode]) -> bool {
        let fits = |it: &NodeState| nodes.get(it.place as usize).is_some_and(|node| it.fits(node));
        self.nodes.is_sorted_by(|a, b| a.place < b.place)
            && self.nodes.iter().all(fits)
            && runs_from_the_root(&self.nodes, nodes)
    }
}
