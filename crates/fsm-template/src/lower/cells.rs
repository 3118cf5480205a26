//! Which cells each state and transition has.

use std::ops::Range;

use fsm_core::{CellKind, KeptCells, NodeId, Progress, StateId, TreeNode};

use crate::ir::{Mark, Sizes};

/// The next free cell of each kind, by [`CellKind`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor(pub(super) [u32; 5]);

#[derive(Clone, Debug, Default)]
pub(super) struct StateCells {
    /// Where its own cells begin, where those inside it begin, and where both end.
    pub(super) start: Cursor,
    pub(super) inside: Cursor,
    pub(super) end: Cursor,
    pub(super) lane: u32,
    pub(super) clock: u32,
    /// Whether it, or a parallel state that it helps to complete, has a `done` transition.
    pub(super) is_awaited: bool,
    /// The flag that its active child is final, if any `done` depends on that.
    pub(super) complete: Option<u32>,
    /// The flag of [`Role::OwesDone`](fsm_core::Role::OwesDone), if it has a `done` transition.
    pub(super) owes_done: Option<u32>,
    /// For each lane that its history restores, its own first, the memo and the lane.
    pub(super) memory: Vec<(u32, u32)>,
    /// For a top-level state that can be paused.
    pub(super) pause: Option<Pause>,
    /// The mark that everything inside it was entered by a signal from `on_tick`.
    pub(super) fresh: Option<u32>,
    /// The mark that a tick has chosen a move of its own, if it has stays that then go first.
    pub(super) moving: Option<u32>,
    /// The flags of [`Role::Ending`](fsm_core::Role::Ending), for success and failure, if a transition waits for that.
    pub(super) endings: [Option<u32>; 2],
    /// Whether it, or any state inside it, is parallel.
    pub(super) has_regions: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pause {
    pub(super) flag: u32,
    /// The memo for what lies under it on the stack.
    pub(super) under: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TransitionCells {
    pub(super) spent: Option<u32>,
    pub(super) repeat: Option<u32>,
    pub(super) computed: Option<u32>,
    pub(super) sample: Option<u32>,
}

impl Cursor {
    pub(super) fn take(&mut self, kind: CellKind) -> u32 {
        self.take_many(1, kind)
    }

    /// Gives the first of them.
    pub(super) fn take_many(&mut self, count: u32, kind: CellKind) -> u32 {
        self.0[kind as usize] += count;
        self.0[kind as usize] - count
    }

    pub(super) fn take_if(&mut self, is_needed: bool, kind: CellKind) -> Option<u32> {
        is_needed.then(|| self.take(kind))
    }

    /// The cells of a kind from here to `end`.
    pub(super) fn until(self, end: Self, kind: CellKind) -> Range<u32> {
        self.0[kind as usize]..end.0[kind as usize]
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind].max(other.0[kind])))
    }

    /// This cursor's shared kinds, and the lanes and memos of `latest`, which are never shared.
    pub(super) fn resumed(mut self, latest: Self) -> Self {
        for kind in [CellKind::Lane, CellKind::Memo] {
            self.0[kind as usize] = latest.0[kind as usize];
        }
        self
    }
}

impl StateCells {
    /// Each way for its behavior to end that a transition waits for, and its flag.
    pub(super) fn endings(&self) -> impl Iterator<Item = (Progress, u32)> + use<> {
        let flags = [Progress::Success, Progress::Failure].into_iter().zip(self.endings);
        flags.filter_map(|(progress, flag)| Some((progress, flag?)))
    }
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) states: Vec<StateCells>,
    pub(super) transitions: Vec<TransitionCells>,
    /// The memo for the top of the stack, if the template pushes.
    pub(super) stack: Option<u32>,
    /// By variable, its word or its flag.
    pub(super) variables: Vec<u32>,
    /// As [`Shape::unsettled`](fsm_core::Shape::unsettled).
    pub(super) unsettled: Option<u32>,
    pub(super) kept: KeptCells,
    /// The states that have `data`, in document order.
    pub(super) with_data: Vec<StateId>,
    /// By node.
    pub(super) trees: Vec<TreeNode>,
    /// By node, the reactive nodes whose running child gives way before it is ticked, each with
    /// the child that it is in.
    #[cfg_attr(not(feature = "behavior"), expect(dead_code))]
    pub(super) takeovers: Vec<Vec<(NodeId, NodeId)>>,
    /// The first of the marks that all behaviors share.
    #[cfg_attr(not(feature = "behavior"), expect(dead_code))]
    pub(super) tree_marks: u32,
    pub(super) marks: Vec<Mark>,
    pub(super) sizes: Sizes,
}

/// Adds a mark, and gives its number.
pub(super) fn add_mark(marks: &mut Vec<Mark>, mark: Mark) -> u32 {
    marks.push(mark);
    u32::try_from(marks.len() - 1).unwrap_or(u32::MAX)
}
