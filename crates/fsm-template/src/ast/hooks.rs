//! Conditions, actions, delays and the hooks in them, which transitions and behaviors share.

use std::sync::Arc;

use fsm_core::{SignalId, StateId};
use fsm_value::Span;

/// An option of a `choose`. Each is a transition of its own, and they follow each other. The first
/// is tried for all of them.
#[derive(Clone, Copy, Debug)]
pub struct Alternative {
    /// An index into [`Behaviors::choices`](super::Behaviors::choices).
    pub choice: usize,
    /// Its place among the options.
    pub place: usize,
}

/// A number of ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delay {
    /// Written as a number. It is at least 1.
    Fixed(u64),
    /// A Rust constant.
    Constant(HookId),
    /// An expression or a Rust function, read on entry.
    Computed(HookId),
}

/// A condition.
#[derive(Clone, Debug)]
pub enum Condition {
    /// A predicate, a command, an expression or Rust code.
    Hook(HookId),
    /// The opposite.
    Not(Box<Condition>),
    /// All of these, stopping at the first that fails.
    All(Vec<Condition>),
    /// Any of these, stopping at the first that holds.
    Any(Vec<Condition>),
    /// This state is active.
    In(StateId),
    /// Any of the states that have this tag is active.
    Tag(String, Arc<[StateId]>),
    /// A random draw passes, with this probability.
    Chance(f64),
    /// This option is picked.
    Chosen(Alternative),
    /// An error was reported.
    Broken,
}

/// The value of a hook key or of `action`, with nested lists flattened.
#[derive(Clone, Debug, Default)]
pub struct Actions {
    /// What to do, in order.
    pub list: Vec<Action>,
    /// Where the key was written.
    pub span: Span,
}

/// One thing to do.
#[derive(Clone, Debug)]
pub enum Action {
    /// Run a command or Rust code.
    Run(HookId),
    /// Assign an expression's value to a variable.
    Set(HookId),
    /// Queue a signal for this machine. The span is that of its name.
    Raise(SignalId, Span),
}

/// A command, a predicate, an expression or a piece of Rust, at one place in a template.
#[derive(Debug)]
pub struct Hook {
    /// What is asked of it.
    pub kind: HookKind,
    /// What was written.
    pub body: HookBody,
    /// Where it was written.
    pub span: Span,
    /// The state that it, or its transition, is listed on.
    pub state: StateId,
    /// The signal of its transition.
    pub signal: Option<SignalId>,
    /// Whether it is a delay that gives seconds.
    pub in_seconds: bool,
    /// For a task in Rust, the macro's number for what takes its result.
    pub then: Option<usize>,
}

/// What is asked of a [`Hook`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HookKind {
    /// To run, as a command.
    Action,
    /// Whether it holds, as a predicate.
    Predicate,
    /// Whether it succeeds, as a command.
    Command,
    /// A number of ticks, as a constant.
    Constant,
    /// A number of ticks, as a function.
    Delay,
    /// How far it has got, as a command that is a node of a behavior.
    Leaf,
    /// A number, for a score or an expression.
    Input,
    /// A future.
    Task,
}

/// What was written for a [`Hook`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum HookBody {
    /// Text for the host.
    Text(String),
    /// The macro's number for a piece of Rust.
    Code(usize),
    /// An index into [`Template::formulas`](super::Template::formulas).
    Expression(usize),
    /// An entry of `children`.
    Child {
        /// The name that the machine gets.
        name: String,
        /// Its template: an address as text, or Rust.
        uses: Box<HookBody>,
    },
    /// The name of a signal for the machine's owner.
    EmitOwner(String),
}

impl HookBody {
    /// The macro's number for the Rust in it.
    #[must_use]
    pub fn code(&self) -> Option<usize> {
        match self {
            &Self::Code(id) => Some(id),
            Self::Child { uses, .. } => uses.code(),
            Self::Text(_) | Self::Expression(_) | Self::EmitOwner(_) => None,
        }
    }
}

/// An index into [`Template::hooks`](super::Template::hooks).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HookId(pub usize);

impl Condition {
    /// Tells of each condition within this one that is not made of others.
    pub fn for_each_atom<'a>(&'a self, tell: &mut dyn FnMut(&'a Self)) {
        match self {
            Self::Not(inner) => inner.for_each_atom(tell),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.for_each_atom(tell);
                }
            }
            _ => tell(self),
        }
    }

    /// Tells of each predicate, command, expression and piece of Rust in it.
    pub fn for_each_hook(&self, tell: &mut dyn FnMut(HookId)) {
        self.for_each_atom(&mut |atom| {
            if let Self::Hook(hook) = *atom {
                tell(hook);
            }
        });
    }

    /// Tells of each state that it asks about with `in` or `tag`.
    pub fn for_each_state_asked(&self, tell: &mut dyn FnMut(StateId)) {
        self.for_each_atom(&mut |atom| match atom {
            Self::In(state) => tell(*state),
            Self::Tag(_, states) => states.iter().for_each(|&state| tell(state)),
            _ => {}
        });
    }

    /// Whether this, or any condition within it, is one that `test` accepts.
    pub fn mentions(&self, test: fn(&Self) -> bool) -> bool {
        match self {
            Self::Not(inner) => inner.mentions(test),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(|part| part.mentions(test)),
            _ => test(self),
        }
    }
}
