//! What both engines share of behaviors.

use core::fmt;

use crate::{CellKind, CellsMut, Identity, NodeId, StateId};

/// The most options of one choice, and the most facts, goals or steps of one planner.
pub const MAX_OPTIONS: usize = 64;

/// What a node of a behavior says after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Progress {
    /// It has done what it is for.
    Success,
    /// It cannot do that.
    Failure,
    /// It needs another tick.
    Running,
}

impl From<bool> for Progress {
    #[inline]
    fn from(has_succeeded: bool) -> Self {
        if has_succeeded { Self::Success } else { Self::Failure }
    }
}

/// How a node has begun or ceased to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeChange {
    /// Its first tick has left it running.
    Started,
    /// It has succeeded, after running.
    Succeeded,
    /// It has failed, after running.
    Failed,
    /// It was stopped from outside.
    Interrupted,
    /// A `push` has paused its state. It keeps its place, until it is resumed or interrupted.
    Paused,
    /// A `pop` has resumed its state, and it is running again.
    Resumed,
}

impl From<Progress> for NodeChange {
    #[inline]
    fn from(progress: Progress) -> Self {
        match progress {
            Progress::Success => Self::Succeeded,
            Progress::Failure => Self::Failed,
            Progress::Running => Self::Started,
        }
    }
}

impl fmt::Display for NodeChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Started => "started",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Interrupted => "interrupted",
            Self::Paused => "paused",
            Self::Resumed => "resumed",
        })
    }
}

/// What a [`TreeNode`] does. Saves hold these numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the manual describes each")]
pub enum TreeKind {
    #[default]
    Sequence = 1,
    ReactiveSequence = 2,
    Selector = 3,
    ReactiveSelector = 4,
    Parallel = 5,
    Invert = 6,
    Repeat = 7,
    UntilFail = 8,
    Timeout = 9,
    Cooldown = 10,
    Wait = 11,
    Condition = 12,
    Action = 13,
    Utility = 14,
    Plan = 15,
}

/// A node of a behavior, and the cells that it keeps between ticks.
#[derive(Clone, Copy, Debug, Default)]
pub struct TreeNode {
    /// The state whose behavior it is in.
    pub owner: StateId,
    /// The number of its ancestors.
    pub depth: u32,
    /// A hash of all that gives its cells their meaning. Saves hold it, so it must not change.
    pub signature: u32,
    /// What it does.
    pub kind: TreeKind,
    /// What it is known by in a save.
    pub identity: Identity,
    /// The flag that it is running, if it ever can be.
    pub running: Option<u32>,
    /// For an action with an `on_interrupt`, the flag that this has run since its last tick.
    pub told: Option<u32>,
    /// Its clock, after the flag which says that this is in use.
    pub timer: Option<(u32, u32)>,
    /// The range of its words.
    pub words: (u32, u32),
}

impl TreeNode {
    /// Whether it has a timer that outlasts its run, as only a cooldown does.
    #[must_use]
    pub fn is_lasting(&self) -> bool {
        self.timer.is_some_and(|(flag, _)| Some(flag) != self.running)
    }
}

/// The nodes of every behavior of a chart, by [`NodeId`].
#[derive(Clone, Copy, Debug)]
pub struct TreeNodes<'a>(pub &'a [TreeNode]);

impl TreeNodes<'_> {
    /// The id of each.
    pub fn ids(self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.0.len()).map(NodeId::new)
    }

    /// One of them.
    #[inline]
    #[must_use]
    pub fn get(self, node: NodeId) -> TreeNode {
        self.0[node.index()]
    }
}

/// Turns an input into a score from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Response {
    /// The inputs that are 0 and 1 to the curve. They differ.
    pub range: (f32, f32),
    /// What becomes of the values between.
    pub curve: Curve,
}

/// A function from 0 to 1, on 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the manual has the formulas")]
pub enum Curve {
    Linear,
    Inverse,
    Quadratic,
    Exponential { steepness: f32 },
    Logistic { steepness: f32, at: f32 },
    Step { at: f32 },
}

/// How one of several scores is picked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picking {
    /// How many of the best take part in a draw.
    pub among: u32,
    /// How far ahead a rival must be, to count against the option that is running.
    pub margin: f32,
}

/// The values of some facts, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// Which are meant.
    pub mask: u64,
    /// Which of those are true.
    pub values: u64,
}

impl Facts {
    /// Those that are otherwise in `world`.
    #[inline]
    #[must_use]
    pub const fn unmet(self, world: u64) -> u64 {
        (world ^ self.values) & self.mask
    }

    /// `world`, once these are so.
    #[inline]
    #[must_use]
    pub const fn applied(self, world: u64) -> u64 {
        world & !self.mask | self.values
    }

    /// Those that both have, with the same value.
    #[inline]
    #[must_use]
    pub const fn shared(self, other: Self) -> u64 {
        self.mask & other.mask & !(self.values ^ other.values)
    }
}

/// An action, as a planner sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlannerStep {
    /// Its preconditions.
    pub needs: Facts,
    /// Its effects.
    pub gives: Facts,
    /// It is at least 1.
    pub cost: u32,
}

/// What a planner searches.
#[derive(Clone, Copy, Debug)]
pub struct Domain<'a> {
    /// The most urgent comes first.
    pub goals: &'a [Facts],
    /// One for each child of its node.
    pub steps: &'a [PlannerStep],
    /// The most worlds that one search expands.
    pub budget: u32,
}

impl Domain<'_> {
    /// The number of words that a planner keeps.
    pub const WORDS: u32 = 3;
}

/// A planner gave up on a goal, because its `budget` ran out before the search was over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BudgetSpent {
    /// The goal's place in the planner's `goals`, from 0.
    pub goal: usize,
    /// The planner's `budget`.
    pub budget: u32,
}

impl BudgetSpent {
    #[doc(hidden)]
    #[must_use]
    pub fn new(goal: usize, budget: u32) -> Self {
        Self { goal, budget }
    }
}

impl fmt::Display for BudgetSpent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "a planner spent its budget of {} on `goals[{}]`, which may still have a plan; give it a larger `budget`",
            self.budget, self.goal
        )
    }
}

impl core::error::Error for BudgetSpent {}

/// Adds one to the `word` in which a node counts.
#[inline]
pub fn count(cells: &mut impl CellsMut, word: u32) {
    cells.set(CellKind::Word, word, cells.get(CellKind::Word, word).saturating_add(1));
}
