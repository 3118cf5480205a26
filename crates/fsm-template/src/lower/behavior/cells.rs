//! The cells and marks of behaviors.

use fsm_core::{CellKind, Domain, Progress, StateId, TreeNode, mix};

use crate::ast::behavior::{Behaviors, Kind, Node};
use crate::ast::{Delay, Template};
use crate::ir::Mark;
use crate::lower::cells::{Cursor, Layout, add_mark};

/// Places what outlives a visit to a state, and the marks that all trees share.
pub(in crate::lower) fn place_cooldowns(
    layout: &mut Layout,
    behaviors: &Behaviors,
    cursor: &mut Cursor,
) {
    let options = behaviors.choices.iter().map(|choice| choice.scores.len());
    let widths = behaviors.planners.iter().map(|it| it.facts.len().max(it.steps.len()));
    if !behaviors.is_empty() {
        layout.tree_marks = add_mark(&mut layout.marks, Mark::Resuming);
        layout.marks.extend((0..options.chain(widths).max().unwrap_or(0)).map(Mark::Option));
    }
    layout.takeovers = super::takeover::find(behaviors);
    for node in &behaviors.nodes {
        let (owner, depth, signature) = (node.owner, node.depth, signature(behaviors, node));
        let mut cells =
            TreeNode { owner, depth, signature, kind: node.kind.tag(), ..TreeNode::default() };
        if matches!(node.kind, Kind::Cooldown(_)) {
            cells.timer = Some((cursor.take(CellKind::Flag), cursor.take(CellKind::Clock)));
            cells.words = words(node, cursor);
        }
        layout.trees.push(cells);
    }
}

/// Places what a state's behavior keeps while that state is active.
pub(in crate::lower) fn place_tree(
    layout: &mut Layout,
    template: &Template,
    state: StateId,
    cursor: &mut Cursor,
) {
    for (id, node) in template.behaviors.of(state) {
        let cells = &mut layout.trees[id.index()];
        cells.running = cursor.take_if(node.can.run, CellKind::Flag);
        let listens = !node.on_interrupt().is_empty();
        cells.told = cursor.take_if(node.can.run && listens, CellKind::Flag);
        if !matches!(node.kind, Kind::Cooldown(_)) {
            let timed = cells.running.filter(|_| node.delay().is_some());
            cells.timer = timed.map(|flag| (flag, cursor.take(CellKind::Clock)));
            cells.words = words(node, cursor);
        }
    }
    layout.states[state.index()].endings = [Progress::Success, Progress::Failure].map(|ending| {
        let is_awaited = template.transitions_of(state).any(|(_, it)| it.waits_for(ending));
        cursor.take_if(is_awaited, CellKind::Flag)
    });
}

fn word_count(node: &Node) -> u32 {
    match node.kind {
        Kind::Parallel(_) => 2,
        Kind::Repeat(Some(_)) => 1,
        Kind::Plan(_) => Domain::WORDS,
        _ => matches!(node.delay(), Some(Delay::Computed(_))).into(),
    }
}

fn words(node: &Node, cursor: &mut Cursor) -> (u32, u32) {
    let start = *cursor;
    (0..word_count(node)).for_each(|_| _ = cursor.take(CellKind::Word));
    let words = start.until(*cursor, CellKind::Word);
    (words.start, words.end)
}

/// Numbers, texts and Rust are left out, so that editing those does not restart a tree.
#[expect(clippy::cast_possible_truncation, reason = "it is a hash")]
fn signature(behaviors: &Behaviors, node: &Node) -> u32 {
    let mut parts = vec![
        node.kind.tag() as u64,
        node.depth.into(),
        node.can.run.into(),
        word_count(node).into(),
    ];
    if let Kind::Plan(planner) = node.kind {
        let Domain { goals, steps, .. } = behaviors.planners[planner].domain();
        let facts = steps
            .iter()
            .flat_map(|operator| [operator.needs, operator.gives])
            .chain(goals.iter().copied());
        parts.extend(facts.flat_map(|facts| [facts.mask, facts.values]));
    }
    parts.into_iter().fold(0, mix) as u32
}
