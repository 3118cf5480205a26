//! A chart with behaviors as plain data, which the generator makes and the model runs.

/// A state's place in document order.
pub(crate) type Id = usize;

pub(crate) struct Chart {
    pub(crate) states: Vec<State>,
    pub(crate) subtrees: Vec<Node>,
}

pub(crate) struct State {
    pub(crate) name: &'static str,
    pub(crate) parent: Option<Id>,
    pub(crate) is_parallel: bool,
    pub(crate) behavior: Option<Node>,
    pub(crate) transitions: Vec<(Trigger, Effect)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trigger {
    On(&'static str),
    Success,
    Failure,
}

/// Targets are the state itself or its siblings.
pub(crate) enum Effect {
    To(Id),
    Choose(Choice, Vec<Id>),
    Stay,
    Pop,
}

#[derive(Clone)]
pub(crate) struct Node {
    /// It is in the node's name, and in the text of its hooks.
    pub(crate) number: u32,
    pub(crate) kind: Kind,
    pub(crate) children: Vec<Node>,
    pub(crate) is_subtree: bool,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Action,
    /// An action that raises `ping` when it is interrupted.
    Alarm,
    Raise,
    Condition,
    Chance,
    Wait(u64),
    Sequence {
        is_reactive: bool,
    },
    Selector {
        is_reactive: bool,
    },
    Parallel(usize),
    Invert,
    Repeat(Option<usize>),
    UntilFail,
    Timeout(u64),
    Cooldown(u64),
    /// With its margin, and a bit for each option that commits.
    Utility(Choice, f32, u8),
    Plan(Vec<Step>, Vec<u32>),
}

#[derive(Clone)]
pub(crate) struct Choice {
    /// Each option's weight and inputs.
    pub(crate) scores: Vec<(f32, Vec<u32>)>,
    pub(crate) among: Option<usize>,
}

pub(crate) const FACTS: u32 = 3;

/// No two plans cost the same, because costs are different powers of two.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) needs: Option<u32>,
    pub(crate) gives: u32,
    pub(crate) cost: u32,
}

impl Chart {
    pub(crate) fn children(&self, parent: Option<Id>) -> impl Iterator<Item = Id> {
        (0..self.states.len()).filter(move |&id| self.states[id].parent == parent)
    }
}
