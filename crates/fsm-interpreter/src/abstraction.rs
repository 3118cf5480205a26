//! What the prover keeps of a machine, and what it is asked about the rest.

use std::ops::Range;

use fsm_expression::{Expression, Probe, Source};
use fsm_template::Fidelity;

/// How much of a variable is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tracking {
    /// Nothing.
    Free,
    /// How it compares with the constants that conditions hold it against. An assignment may give it any such value.
    Classes,
    /// Its value.
    Exact,
}

/// What the prover keeps of a chart that has been [lowered for it](fsm_template::lower_outline).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abstraction<'a> {
    /// By state.
    pub states: &'a [Fidelity],
    /// By variable.
    pub variables: &'a [Tracking],
    /// By signal, whether raising it matters.
    pub is_heard: &'a [bool],
    /// By signal, whether `defer` keeps it. If not, it only stops its climb.
    pub is_kept: &'a [bool],
    /// Whether clocks, inputs and fields have real values, so that any expression can be worked out.
    pub is_concrete: bool,
}

/// What the prover is asked, in place of something that is not kept.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Something about a hidden state, or an untimed one's delay.
    Hidden,
    /// Whether this signal stands for any that only moves hidden states.
    IsStandIn,
    /// Whether a hidden lane holds one of these states.
    In(u32, Range<u32>),
    /// A comparison of a field, or of an input, which here goes by its place in `reads`.
    Probe(Probe),
    /// Any other expression, or which class an assignment gives. It has what a script would say, if that is known.
    Expression(Option<bool>),
}

impl Tracking {
    /// Whether a part of a condition can be worked out from the variables that are kept.
    #[must_use]
    pub fn knows(all: &[Self], atom: &Expression) -> bool {
        if let Some(Probe { source: Source::Variable(variable), .. }) = atom.as_probe() {
            return all[variable] > Self::Free;
        }
        let mut is_exact = atom.is_closed() && !atom.reads_ticks();
        atom.for_each_variable(&mut |variable| is_exact &= all[variable] == Self::Exact);
        is_exact
    }
}
