//! The behaviors of a template, after reading. Each use of a subtree has a copy of its nodes.

use fsm_core::{
    Domain, Facts, NodeId, Picking, PlannerStep, Progress, Response, StateId, TreeKind,
};
use fsm_value::Span;

use super::{Action, Actions, Condition, Delay, HookId};

/// All that a template has of trees, utility and planning.
#[derive(Debug, Default)]
pub struct Behaviors {
    /// By [`NodeId`]: state by state, and a parent before its children.
    pub nodes: Vec<Node>,
    /// Those of `utility` nodes and of transitions.
    pub choices: Vec<Choice>,
    /// Those of `plan` nodes.
    pub planners: Vec<Planner>,
}

/// A node of a behavior.
#[derive(Debug)]
pub struct Node {
    /// What it does.
    pub kind: Kind,
    /// The state whose behavior it is in.
    pub owner: StateId,
    /// The number of its ancestors.
    pub depth: u32,
    /// Its children, in order.
    pub children: Vec<NodeId>,
    /// Its `name`.
    pub name: Option<String>,
    /// Where its kind was written.
    pub span: Span,
    /// What it may say, which the rules work out.
    pub can: Outcomes,
    /// Where the use was written, if it is the root of a use of a subtree.
    pub used_at: Option<Span>,
}

impl Node {
    /// Where it stands among its siblings. For a subtree that is the use, not the definition.
    #[must_use]
    pub fn place(&self) -> &Span {
        self.used_at.as_ref().unwrap_or(&self.span)
    }

    /// Its action, and then those of its `on_interrupt`.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let own = if let Kind::Action(action, _) = &self.kind { Some(action) } else { None };
        own.into_iter().chain(self.on_interrupt())
    }

    /// The actions of its `on_interrupt`.
    #[must_use]
    pub fn on_interrupt(&self) -> &[Action] {
        if let Kind::Action(_, on_interrupt) = &self.kind { &on_interrupt.list } else { &[] }
    }

    /// Its delay, if it has one.
    #[must_use]
    pub fn delay(&self) -> Option<Delay> {
        match self.kind {
            Kind::Timeout(delay) | Kind::Cooldown(delay) | Kind::Wait(delay) => Some(delay),
            _ => None,
        }
    }
}

/// What a [`Node`] does.
#[derive(Debug)]
pub enum Kind {
    /// A sequence or a selector: it ticks its children in turn, while they say `goes_on`.
    Series {
        /// Success for a sequence, and failure for a selector.
        goes_on: Progress,
        /// Whether it begins with its first child on every tick.
        is_reactive: bool,
    },
    /// It ticks all of its children, until this many have succeeded or too many have failed.
    Parallel(u64),
    /// It swaps success and failure.
    Invert,
    /// It waits for this many successes, or for ever.
    Repeat(Option<u64>),
    /// It succeeds once its child fails.
    UntilFail,
    /// It interrupts its child after a delay.
    Timeout(Delay),
    /// It fails for a while after its child has succeeded.
    Cooldown(Delay),
    /// It succeeds after a delay.
    Wait(Delay),
    /// It succeeds if this holds.
    Condition(Condition),
    /// An action or a task, and its `on_interrupt`.
    Action(Action, Actions),
    /// It runs the child that this one of [`Behaviors::choices`] picks.
    Utility(usize),
    /// It runs the children that this one of [`Behaviors::planners`] lines up.
    Plan(usize),
    /// An error was reported.
    Broken,
}

impl Kind {
    /// What it is, without its particulars.
    #[must_use]
    pub fn tag(&self) -> TreeKind {
        match *self {
            Self::Series { goes_on: Progress::Success, is_reactive: false } => TreeKind::Sequence,
            Self::Series { goes_on: Progress::Success, .. } => TreeKind::ReactiveSequence,
            Self::Series { is_reactive: false, .. } => TreeKind::Selector,
            Self::Series { .. } => TreeKind::ReactiveSelector,
            Self::Parallel(_) => TreeKind::Parallel,
            Self::Invert => TreeKind::Invert,
            Self::Repeat(_) => TreeKind::Repeat,
            Self::UntilFail => TreeKind::UntilFail,
            Self::Timeout(_) => TreeKind::Timeout,
            Self::Cooldown(_) => TreeKind::Cooldown,
            Self::Wait(_) => TreeKind::Wait,
            Self::Condition(_) | Self::Broken => TreeKind::Condition,
            Self::Action(..) => TreeKind::Action,
            Self::Utility(_) => TreeKind::Utility,
            Self::Plan(_) => TreeKind::Plan,
        }
    }
}

/// What a node may say.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "one for each `Progress`")]
pub struct Outcomes {
    pub succeed: bool,
    pub fail: bool,
    pub run: bool,
}

impl Outcomes {
    /// Anything.
    pub const ALL: Self = Self { succeed: true, fail: true, run: true };

    /// Whether this is among them.
    #[must_use]
    pub fn has(self, progress: Progress) -> bool {
        match progress {
            Progress::Success => self.succeed,
            Progress::Failure => self.fail,
            Progress::Running => self.run,
        }
    }
}

/// A choice between the children of a node, or between the targets of a transition.
#[derive(Debug)]
pub struct Choice {
    /// One for each.
    pub scores: Vec<Score>,
    /// How they are compared.
    pub picking: Picking,
    /// The state that it is listed on.
    pub owner: StateId,
}

impl Choice {
    /// Whether it uses the random generator.
    #[must_use]
    pub fn draws(&self) -> bool {
        self.picking.among > 1
    }

    /// Whether every score may be 0 at once.
    #[must_use]
    pub fn may_decline(&self) -> bool {
        self.scores.iter().all(|score| score.weight == 0.0 || !score.considerations.is_empty())
    }
}

/// A product.
#[derive(Debug)]
pub struct Score {
    /// Its constant factor.
    pub weight: f32,
    /// Each input, and what is made of it.
    pub considerations: Vec<(HookId, Response)>,
    /// Whether its option, once it is running, is kept until it ends.
    pub commits: bool,
    /// Where its option was written.
    pub span: Span,
}

/// The facts, goals and actions of a `plan`.
#[derive(Debug, Default)]
pub struct Planner {
    /// The name of each fact, and how it is sensed.
    pub facts: Vec<(String, Condition)>,
    /// The most urgent comes first.
    pub goals: Vec<Facts>,
    /// Where each goal was written.
    pub goal_spans: Vec<Span>,
    /// One for each child of its node.
    pub steps: Vec<PlannerStep>,
    /// The most worlds that one search expands.
    pub budget: u32,
}

impl Planner {
    /// What it searches.
    #[must_use]
    pub fn domain(&self) -> Domain<'_> {
        Domain { goals: &self.goals, steps: &self.steps, budget: self.budget }
    }
}

impl Behaviors {
    /// Whether the template uses none of this.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.choices.is_empty()
    }

    /// A node.
    #[must_use]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// The nodes of a state's behavior.
    pub fn of(&self, state: StateId) -> impl Iterator<Item = (NodeId, &Node)> {
        let first = self.nodes.partition_point(|node| node.owner < state);
        let rest = (first..).map(NodeId::new).zip(&self.nodes[first..]);
        rest.take_while(move |(_, node)| node.owner == state)
    }
}
