//! Where the behaviors of a machine stand.

use std::collections::BTreeSet;

use fsm_core::{CellKind, Cells, CellsMut, Shape, Stamp, StateId, TreeNode, View, mix};

use super::Misfit;

/// What one state's behavior keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tree {
    pub(crate) owner: StateId,
    /// A hash of its structure. A tree that has another starts afresh.
    pub(crate) outline: u32,
    /// Those that keep anything, in order.
    pub(crate) nodes: Vec<Branch>,
}

/// A node that is running, or a cooldown that has begun.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    /// Its place in the tree, in which a parent comes before its children.
    pub(crate) place: u32,
    pub(crate) is_running: bool,
    /// Those of its timer.
    pub(crate) ticks: Option<u64>,
    pub(crate) words: Vec<u64>,
}

fn each_tree(shape: Shape<'_>) -> impl Iterator<Item = &[TreeNode]> {
    shape.trees.chunk_by(|a, b| a.owner == b.owner)
}

#[expect(clippy::cast_possible_truncation, reason = "it is a hash")]
fn outline(nodes: &[TreeNode]) -> u32 {
    nodes.iter().map(|node| node.signature.into()).fold(0, mix) as u32
}

pub(super) fn export<C: Cells + ?Sized>(view: View<'_, C>) -> Vec<Tree> {
    let is_set = |flag| view.cells.get(CellKind::Flag, flag) != 0;
    let trees = each_tree(view.shape).map(|nodes| {
        let (owner, is_active) = (nodes[0].owner, view.is_active(nodes[0].owner));
        let branches = (0..).zip(nodes).filter_map(|(place, node)| {
            let is_running = is_active && node.running.is_some_and(is_set);
            let timer =
                node.timer.filter(|&(flag, _)| (is_active || node.is_lasting()) && is_set(flag));
            let ticks = timer.map(|(_, clock)| view.cells.clock(clock).elapsed(view.now));
            let words =
                (node.words.0..node.words.1).map(|word| view.cells.get(CellKind::Word, word));
            (is_running || ticks.is_some()).then(|| Branch {
                place,
                is_running,
                ticks,
                words: words.collect(),
            })
        });
        Tree { owner, outline: outline(nodes), nodes: branches.collect() }
    });
    trees.filter(|tree| !tree.nodes.is_empty()).collect()
}

/// Writes trees to a configuration whose states are in place.
pub(super) fn import<C: CellsMut + ?Sized>(
    trees: &[Tree],
    shape: Shape<'_>,
    cells: &mut C,
    now: u64,
) -> Result<(), Misfit> {
    let mut seen = BTreeSet::new();
    trees.iter().try_for_each(|tree| {
        if seen.insert(tree.owner) {
            tree.import(shape, cells, now)
        } else {
            Err(Misfit::Tree(tree.owner))
        }
    })
}

impl Tree {
    pub(super) fn is_running(&self) -> bool {
        self.nodes.iter().any(|branch| branch.is_running)
    }

    fn import<C: CellsMut + ?Sized>(
        &self,
        shape: Shape<'_>,
        cells: &mut C,
        now: u64,
    ) -> Result<(), Misfit> {
        let is_same =
            |nodes: &&[TreeNode]| nodes[0].owner == self.owner && outline(nodes) == self.outline;
        let Some(nodes) = each_tree(shape).find(is_same) else { return Ok(()) };
        if !self.fits(nodes) {
            return Err(Misfit::Tree(self.owner));
        }
        let is_active = View { shape, cells: &*cells, now }.is_active(self.owner);
        for branch in &self.nodes {
            let node = &nodes[branch.place as usize];
            if let Some(flag) = node.running.filter(|_| is_active) {
                cells.set(CellKind::Flag, flag, branch.is_running.into());
            }
            let is_kept = if node.is_lasting() { branch.ticks.is_some() } else { is_active };
            if is_kept {
                if let Some(((flag, clock), ticks)) = node.timer.zip(branch.ticks) {
                    cells.set(CellKind::Flag, flag, 1);
                    cells.set(CellKind::Clock, clock, Stamp::at(now).aged(ticks).tick());
                }
                super::write(
                    cells,
                    CellKind::Word,
                    node.words.0..node.words.1,
                    branch.words.iter().copied(),
                );
            }
        }
        Ok(())
    }

    fn fits(&self, nodes: &[TreeNode]) -> bool {
        let fits = |it: &Branch| nodes.get(it.place as usize).is_some_and(|node| it.fits(node));
        self.nodes.is_sorted_by(|a, b| a.place < b.place)
            && self.nodes.iter().all(fits)
            && self.runs_from_the_root(nodes)
    }

    /// Whether the parent of each running node runs, and has no other running child unless it is parallel.
    fn runs_from_the_root(&self, nodes: &[TreeNode]) -> bool {
        let mut has_room = vec![false; nodes.len()];
        self.nodes.iter().filter(|branch| branch.is_running).all(|branch| {
            let place = branch.place as usize;
            let parent = nodes[..place].iter().rposition(|outer| outer.depth < nodes[place].depth);
            has_room[place] = true;
            parent.is_none_or(|it| {
                if nodes[it].is_parallel { has_room[it] } else { std::mem::take(&mut has_room[it]) }
            })
        })
    }
}

impl Branch {
    fn fits(&self, node: &TreeNode) -> bool {
        let is_timed_rightly = if node.is_lasting() {
            self.is_running != self.ticks.is_some()
        } else {
            self.is_running && node.timer.is_some() == self.ticks.is_some()
        };
        is_timed_rightly
            && (node.running.is_some() || !self.is_running)
            && self.ticks.is_none_or(|ticks| ticks <= Stamp::MAX_ELAPSED / 2)
            && self.words.len() == (node.words.0..node.words.1).len()
    }
}
