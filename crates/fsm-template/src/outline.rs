//! How much of a chart the prover wants.

use fsm_core::TransitionId;

/// How much of a state the prover sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    /// It has lost its transitions.
    Frozen,
    /// It is a region or in one, of which nothing is kept. Whatever would be read of that is guessed.
    Hidden,
    /// Its delays are guessed.
    Untimed,
    /// All of it.
    Timed,
}

/// A chart as the prover wants it. Its behaviors are lowered to what they might do.
#[derive(Clone, Copy, Debug)]
pub struct Outline<'a> {
    /// By state.
    pub states: &'a [Fidelity],
    /// By transition, whether it is there.
    pub tried: &'a [bool],
    /// By transition, whether one that is not there may win over it.
    pub contested: &'a [bool],
    /// One that is not there, and stands for all such. They matter only as `always` and kept signals are tried after them.
    pub stand_in: Option<TransitionId>,
}
