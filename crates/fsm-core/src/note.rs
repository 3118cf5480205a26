//! What a machine tells the inspector about why it does what it does.

use crate::{NodeId, Progress, TransitionId};

/// One thing that a machine has found out. Only builds with the inspector tell of these.
///
/// They come in the order of evaluation: what a [`Subject::Part`] has read, then its result, and after all its parts the whole
/// subject. So whoever has the template can tell which part each is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// The [bits](crate::Number::bits) of a value that was read.
    Read(Operand, u64),
    /// The result of a test.
    Tested(Subject, bool),
    /// What a node has said after its tick.
    Said(NodeId, Progress),
}

/// What has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The variable with this index.
    Variable(usize),
    /// The signal's field at this place.
    Field(usize),
    /// The input at this place in `reads`.
    Input(usize),
    /// The ticks since the state was entered.
    Ticks,
    /// The float that a score's next curve is given.
    Consideration,
}

/// What has been tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    /// A condition that is not made of others, or whether the next option of a choice is the one that was picked.
    Part,
    /// A transition's guard.
    Guard(TransitionId),
    /// A transition's `becomes`.
    Sample(TransitionId),
    /// A node's condition, its choice or its facts.
    Node(NodeId),
}
