//! Carrying a tree's running nodes and cooldowns over to an edited tree.
//!
//! The innermost running nodes are looked up, and whatever stands above them now is running too. If
//! one of them is gone the tree starts afresh, and only its cooldowns are kept.

use std::collections::BTreeMap;

use fsm_core::{Identity, TreeKind, TreeNode};

use super::matching::pair;
use super::node::{NodeState, parent, runs_from_the_root};

/// The branches as they stand among `nodes`.
pub(super) fn remap(
    saved: &[NodeState],
    nodes: &[TreeNode],
    has_same_outline: bool,
) -> Vec<NodeState> {
    let places = places(saved, nodes, has_same_outline);
    let is_unmoved =
        |(branch, place): (&NodeState, &Option<usize>)| *place == Some(branch.place as usize);
    if has_same_outline && saved.iter().zip(&places).all(is_unmoved) {
        return saved.to_vec();
    }
    let mut branches = running(saved, &places, nodes).unwrap_or_default();
    for (branch, place) in saved.iter().zip(places).filter(|(it, _)| !it.is_running) {
        if let Some(place) = place.filter(|&it| nodes[it].is_lasting()) {
            let cooling = NodeState {
                is_running: false,
                ticks: branch.ticks,
                ..carry(Some(branch), nodes, place)
            };
            branches.extend(branches.iter().all(|it| it.place != cooling.place).then_some(cooling));
        }
    }
    branches
}

/// Where each branch is now. While the structure is the same, a running node that is like no other
/// has had its text or its Rust edited, and is where it was. So is all of version 1.
fn places(saved: &[NodeState], nodes: &[TreeNode], has_same_outline: bool) -> Vec<Option<usize>> {
    let identities: Vec<_> = saved.iter().map(|it| it.identity).collect();
    let current: Vec<_> = nodes.iter().map(|it| it.identity).collect();
    let mut places = pair(&identities, &current);
    for (index, branch) in saved.iter().enumerate().filter(|_| has_same_outline) {
        let place = branch.place as usize;
        let may_stay = branch.is_running || branch.identity == Identity::UNKNOWN;
        if places[index].is_none()
            && may_stay
            && !places.contains(&Some(place))
            && !branch.identity.is_named_apart(nodes[place].identity)
        {
            places[index] = Some(place);
        }
    }
    places
}

/// Nothing, if the tree has to start afresh.
fn running(
    saved: &[NodeState],
    places: &[Option<usize>],
    nodes: &[TreeNode],
) -> Option<Vec<NodeState>> {
    let mut running = saved.iter().zip(places).filter(|(it, _)| it.is_running).peekable();
    let (mut ancestors, mut carried) = (Vec::<&NodeState>::new(), BTreeMap::new());
    while let Some((branch, &place)) = running.next() {
        ancestors.retain(|outer| outer.depth < branch.depth);
        if running.peek().is_some_and(|(next, _)| next.depth > branch.depth) {
            ancestors.push(branch);
            continue;
        }
        let place = place.filter(|&it| nodes[it].kind as u32 == branch.kind)?;
        carried.insert(place, carry(Some(branch), nodes, place));
        let mut unused = ancestors.clone();
        for outer in std::iter::successors(parent(nodes, place), |&inner| parent(nodes, inner)) {
            let former = take_former(&mut unused, &nodes[outer]);
            carried.entry(outer).or_insert_with(|| carry(former, nodes, outer));
        }
    }
    let mut branches: Vec<_> = carried.into_values().collect();
    (0..branches.len()).for_each(|index| mend_tallies(&mut branches, index, nodes));
    let can_run = branches.iter().all(|it| nodes[it.place as usize].running.is_some());
    (can_run && runs_from_the_root(&branches, nodes)).then_some(branches)
}

/// The former ancestor that a node is: one that is like it, or else the innermost of its kind.
fn take_former<'a>(ancestors: &mut Vec<&'a NodeState>, node: &TreeNode) -> Option<&'a NodeState> {
    let identities: Vec<_> = ancestors.iter().map(|it| it.identity).collect();
    let is_of_kind =
        |it: &&NodeState| it.kind == node.kind as u32 && !it.identity.is_named_apart(node.identity);
    let alike =
        pair(&[node.identity], &identities)[0].filter(|&it| ancestors[it].kind == node.kind as u32);
    Some(ancestors.remove(alike.or_else(|| ancestors.iter().rposition(is_of_kind))?))
}

/// A running node, with what it can use of a former one. A planner plans again.
fn carry(former: Option<&NodeState>, nodes: &[TreeNode], place: usize) -> NodeState {
    let node = &nodes[place];
    let count = (node.words.0..node.words.1).len();
    let words =
        former.map(|it| &it.words).filter(|it| it.len() == count && node.kind != TreeKind::Plan);
    let is_timed = node.timer.is_some() && !node.is_lasting();
    NodeState {
        place: u32::try_from(place).unwrap_or(u32::MAX),
        identity: node.identity,
        kind: node.kind as u32,
        depth: node.depth,
        is_running: true,
        is_told: former.is_some_and(|it| it.is_told),
        ticks: is_timed.then(|| former.and_then(|it| it.ticks).unwrap_or(0)),
        words: words.cloned().unwrap_or_else(|| vec![0; count]),
    }
}

/// Once a child of a parallel node has ended, all that do not run count as ended, so that none runs twice.
/// A new one so waits for the node's next start.
fn mend_tallies(branches: &mut [NodeState], index: usize, nodes: &[TreeNode]) {
    let place = branches[index].place as usize;
    if nodes[place].kind == TreeKind::Parallel {
        let inside =
            (place + 1..nodes.len()).take_while(|&it| nodes[it].depth > nodes[place].depth);
        let children = inside.filter(|&it| nodes[it].depth == nodes[place].depth + 1);
        let ended = children.filter(|&child| branches.iter().all(|it| it.place as usize != child));
        let ended = ended.count() as u64;
        if let [successes, failures] = &mut branches[index].words[..]
            && (*successes, *failures) != (0, 0)
        {
            *failures = ended.min(*failures);
            *successes = ended - *failures;
        }
    }
}
