//! Building the steps of a planner.

use std::ops::Not;

use fsm_template::Value;

use super::fields::{Fields, whole};
use super::{Condition, Node};

/// A step that [`Node::plan`] can take.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct PlanStep(pub(super) Fields);

impl PlanStep {
    /// A step that this node carries out.
    pub fn new(node: impl Into<Node>) -> Self {
        Self(Fields::of("do", node.into()))
    }

    /// Adds what has to hold before it.
    pub fn needs(self, fact: impl Into<Fact>) -> Self {
        Self(self.0.add("needs", fact.into()))
    }

    /// Adds what holds after it.
    pub fn gives(self, fact: impl Into<Fact>) -> Self {
        Self(self.0.add("gives", fact.into()))
    }

    /// Its cost. The default is 1.
    pub fn cost(self, cost: u32) -> Self {
        Self(self.0.set("cost", whole(cost)))
    }
}

/// That a fact is true, or with `!` that it is false. A string converts into one.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Fact(pub(super) Value);

impl Fact {
    /// The planner's [fact](Node::fact) of this name is true.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into().into())
    }
}

impl Not for Fact {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.get("not").cloned().unwrap_or_else(|| Fields::of("not", self).into()))
    }
}

impl Node {
    /// Runs the cheapest series of these steps that reaches a [goal](Self::goal).
    pub fn plan(steps: impl IntoIterator<Item = PlanStep>) -> Self {
        Self(Fields::default().extend("plan", steps))
    }

    /// Adds a fact to a planner.
    pub fn fact(self, name: impl Into<String>, when: impl Into<Condition>) -> Self {
        Self(self.0.extend("facts", [Fields::of("name", name.into()).set("when", when.into())]))
    }

    /// Adds a goal to a planner, which is less urgent than those before it.
    pub fn goal(self, facts: impl IntoIterator<Item: Into<Fact>>) -> Self {
        let facts: Vec<_> = facts.into_iter().map(|fact| fact.into().0).collect();
        Self(self.0.extend("goals", [facts]))
    }

    /// The most sets of facts that a planner's search expands.
    pub fn budget(self, count: u32) -> Self {
        Self(self.0.set("budget", whole(count)))
    }
}
