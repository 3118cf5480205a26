//! Building a behavior.

use fsm_template::Value;

use super::fields::{Fields, whole};
use super::{Action, Condition, Delay, State, Template, Transition};

/// A node of a behavior. Its constructor is its kind, and a string converts into an action.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Node(pub(super) Fields);

impl Node {
    /// Runs a command, or raises a signal, on each of its ticks.
    pub fn action(action: impl Into<Action>) -> Self {
        Self(Fields::of("action", action.into()))
    }

    /// Starts the host's task, and polls it on every tick.
    pub fn task(task: impl Into<String>) -> Self {
        Self(Fields::of("task", task.into()))
    }

    /// Succeeds if this holds, and otherwise fails.
    pub fn condition(condition: impl Into<Condition>) -> Self {
        Self(Fields::of("condition", condition.into()))
    }

    /// Succeeds after a delay.
    pub fn wait(delay: impl Into<Delay>) -> Self {
        Self(Fields::of("wait", delay.into()))
    }

    /// Ticks its children in turn while they succeed.
    pub fn sequence(children: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::composite("sequence", children)
    }

    /// Ticks its children in turn while they fail.
    pub fn selector(children: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::composite("selector", children)
    }

    /// Ticks all of its children.
    pub fn parallel(children: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::composite("parallel", children)
    }

    /// Swaps success and failure.
    pub fn invert(child: impl Into<Self>) -> Self {
        Self(Fields::of("invert", child.into()))
    }

    /// Repeats its child, and succeeds when that fails.
    pub fn until_fail(child: impl Into<Self>) -> Self {
        Self(Fields::of("until_fail", child.into()))
    }

    /// Succeeds once its child has succeeded this often.
    pub fn repeat(times: u32, child: impl Into<Self>) -> Self {
        Self::around("repeat", whole(times), child)
    }

    /// Repeats its child, and fails when that does.
    pub fn repeat_forever(child: impl Into<Self>) -> Self {
        Self::around("repeat", "forever", child)
    }

    /// Interrupts its child after a delay, and fails.
    pub fn timeout(delay: impl Into<Delay>, child: impl Into<Self>) -> Self {
        Self::around("timeout", delay.into(), child)
    }

    /// Fails for a while after its child has succeeded.
    pub fn cooldown(delay: impl Into<Delay>, child: impl Into<Self>) -> Self {
        Self::around("cooldown", delay.into(), child)
    }

    /// A copy of one of the template's [subtrees](Template::subtree).
    pub fn subtree(name: impl Into<String>) -> Self {
        Self(Fields::of("subtree", name.into()))
    }

    /// Adds an argument for the `params` of that subtree.
    pub fn with(self, name: &str, argument: impl Into<Value>) -> Self {
        Self(self.0.declare("with", name, argument))
    }

    /// Adds to the `params` of a subtree one that has a default.
    pub fn param(self, name: &str, default: impl Into<Value>) -> Self {
        Self(self.0.extend("params", [Fields::of(name, default)]))
    }

    /// Adds to the `params` of a subtree one that each use has to give.
    pub fn required_param(self, name: &str) -> Self {
        Self(self.0.extend("params", [name]))
    }

    /// A label.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self(self.0.set("name", name.into()))
    }

    /// Makes a sequence or a selector begin with its first child on every tick.
    pub fn reactive(self) -> Self {
        Self(self.0.set("reactive", true))
    }

    /// How many children of a parallel node have to succeed.
    pub fn needs(self, count: u32) -> Self {
        Self(self.0.set("needs", whole(count)))
    }

    /// Adds what runs when an action or a task is stopped from outside.
    pub fn on_interrupt(self, action: impl Into<Action>) -> Self {
        Self(self.0.add("on_interrupt", action.into()))
    }

    /// Makes a utility node draw one of this many of its best options.
    pub fn among(self, count: u32) -> Self {
        Self(self.0.set("among", whole(count)))
    }

    /// How far a rival has to be ahead of the option that a utility node runs.
    pub fn margin(self, margin: f64) -> Self {
        Self(self.0.set("margin", margin))
    }

    fn composite(key: &str, children: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self(Fields::default().extend(key, children.into_iter().map(Into::<Self>::into)))
    }

    fn around(key: &str, value: impl Into<Value>, child: impl Into<Self>) -> Self {
        Self(Fields::of(key, value).set("do", child.into()))
    }
}

impl Template {
    /// Adds a node that behaviors can use by this name.
    pub fn subtree(self, name: impl Into<String>, node: impl Into<Node>) -> Self {
        Self(self.0.extend("subtrees", [node.into().name(name)]))
    }
}

impl State {
    /// The tree that is ticked while the state is active.
    pub fn behavior(self, root: impl Into<Node>) -> Self {
        Self(self.0.set("behavior", root.into()))
    }
}

impl Transition {
    /// Fires when its state's behavior succeeds.
    pub fn success() -> Self {
        Self(Fields::of("condition", "success"))
    }

    /// Fires when its state's behavior fails.
    pub fn failure() -> Self {
        Self(Fields::of("condition", "failure"))
    }
}
