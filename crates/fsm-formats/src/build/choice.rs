//! Building the options of a `utility` node or of a `choose`.

use super::fields::{Fields, names, whole};
use super::{Node, Transition};

/// An option, with its score.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Choice(pub(super) Fields);

impl Choice {
    /// An option of [`Node::utility`].
    pub fn run(node: impl Into<Node>) -> Self {
        Self(Fields::of("do", node.into()))
    }

    /// An option of [`Transition::choose`].
    pub fn to(state: impl Into<String>) -> Self {
        Self(Fields::of("to", state.into()))
    }

    /// The same with several states, which are in different regions.
    pub fn to_all(states: impl IntoIterator<Item: Into<String>>) -> Self {
        Self(Fields::of("to", names(states)))
    }

    /// An option of [`Transition::choose`] that goes nowhere.
    pub fn stay() -> Self {
        Self(Fields::of("internal", true))
    }

    /// Goes to a descendant without leaving the transition's state.
    pub fn internal(self) -> Self {
        Self(self.0.set("internal", true))
    }

    /// The constant factor of its score. The default is 1.
    pub fn weight(self, weight: f64) -> Self {
        Self(self.0.set("weight", weight))
    }

    /// Adds a factor to its score.
    pub fn score(self, consideration: impl Into<Consideration>) -> Self {
        Self(self.0.add("score", consideration.into()))
    }
}

/// An input through a curve, which is linear at first. A string converts into one.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Consideration(pub(super) Fields);

impl Consideration {
    /// Reads this input of the host.
    pub fn input(input: impl Into<String>) -> Self {
        Self(Fields::of("input", input.into()))
    }

    /// Takes the value of an expression, in place of an input.
    pub fn value(expression: impl Into<String>) -> Self {
        Self(Fields::of("value", expression.into()))
    }

    /// The inputs that count as 0 and as 1.
    pub fn range(self, from: f64, to: f64) -> Self {
        Self(self.0.set("range", vec![from.into(), to.into()]))
    }

    /// One of `linear`, `inverse`, `quadratic`, `exponential`, `logistic` and `step`.
    pub fn curve(self, name: impl Into<String>) -> Self {
        Self(self.0.set("curve", name.into()))
    }

    /// The steepness of an exponential or a logistic curve.
    pub fn steepness(self, steepness: f64) -> Self {
        Self(self.0.set("steepness", steepness))
    }

    /// The input at which a logistic or a step curve turns.
    pub fn at(self, input: f64) -> Self {
        Self(self.0.set("at", input))
    }
}

impl Transition {
    /// Adds targets to pick from, in place of `to`.
    pub fn choose(self, options: impl IntoIterator<Item = Choice>) -> Self {
        Self(self.0.extend("choose", options))
    }

    /// Draws one of this many of the best targets.
    pub fn among(self, count: u32) -> Self {
        Self(self.0.set("among", whole(count)))
    }
}

impl Node {
    /// Ticks the option with the best score. Each is made by [`Choice::run`].
    pub fn utility(options: impl IntoIterator<Item = Choice>) -> Self {
        Self(Fields::default().extend("utility", options))
    }
}
