//! How a machine gets somewhere.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use fsm_core::{Number, Type};

use crate::visible::visible;

/// The most steps that a message shows.
const SHOWN: usize = 24;

/// What to do to a machine that has just started, with every condition failing and every input 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// What else has to go its way, if the steps alone do not get there.
    pub caveat: Option<Caveat>,
    /// By signal, what a script gives for its fields, if it has any.
    payloads: BTreeMap<String, String>,
}

/// One thing to do to a machine. It displays as a line of a script for `fsm run`, without the fields that
/// [`Trace::line`] adds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// From now on, the predicate or command with this text passes.
    Set(String),
    /// From now on it fails.
    Unset(String),
    /// Send this signal, with 0 or `false` in each of its fields.
    Emit(String),
    /// Run this many ticks.
    Tick(u64),
    /// Send this signal, with these values in its fields.
    EmitWith(String, Vec<(String, Given)>),
    /// From now on, the input with this name has this value.
    Input(String, Given),
}

/// A value in a [`Step`]. It is never NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Given(pub Number);

impl Eq for Given {}

/// Why a [`Trace`] is no script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Caveat {
    /// A name or a condition is blank or has a line break, which a script cannot hold.
    Unwritable,
    /// A delay is given by Rust, or is too long to count, and has to fall due at the right time.
    UnknownDelay,
    /// A `chance` or a `random` has to come out one way.
    Chance,
    /// A behavior, or a `choose`, has to go one way.
    Behavior,
    /// A condition has to pass while the machine starts.
    AtStart,
    /// An action has to change a condition before the call returns.
    ChangingCondition,
    /// An expression has to have a value that was not worked out, so there may be no such way at all.
    Expression,
}

impl Trace {
    /// These steps.
    #[doc(hidden)]
    #[must_use]
    pub fn new(steps: Vec<Step>, caveat: Option<Caveat>) -> Self {
        Self { steps, caveat, payloads: BTreeMap::new() }
    }

    /// Notes the fields of a signal, since a script has to give them all.
    #[doc(hidden)]
    pub fn declare(&mut self, signal: &str, fields: &[(&str, Type)]) {
        if fields.is_empty() || self.payloads.contains_key(signal) {
            return;
        }
        let zero = |ty| match ty {
            Type::Bool => "false",
            Type::Int => "0",
            Type::Float => "0.0",
        };
        let fields: Vec<_> =
            fields.iter().map(|&(name, ty)| format!("{name}: {}", zero(ty))).collect();
        self.payloads.insert(signal.to_owned(), fields.join(", "));
    }

    /// One of its steps as a line of a script, with the fields of a signal.
    #[must_use]
    pub fn line(&self, step: &Step) -> String {
        match step {
            Step::Emit(signal) if let Some(fields) = self.payloads.get(signal) => {
                format!("{step} {{{fields}}}")
            }
            _ => step.to_string(),
        }
    }

    /// The lines that make `fsm run` follow it, unless it has a caveat.
    #[must_use]
    pub fn script(&self) -> Option<Vec<String>> {
        self.caveat.is_none().then(|| self.steps.iter().map(|step| self.line(step)).collect())
    }

    /// The number of signals and ticks.
    #[must_use]
    pub fn length(&self) -> u64 {
        let length = |step: &Step| match step {
            Step::Set(_) | Step::Unset(_) | Step::Input(..) => 0,
            Step::Emit(_) | Step::EmitWith(..) => 1,
            Step::Tick(count) => *count,
        };
        self.steps.iter().map(length).sum()
    }
}

impl Step {
    #[doc(hidden)]
    #[must_use]
    pub fn is_writable(&self) -> bool {
        match self {
            Self::Set(text)
            | Self::Unset(text)
            | Self::Emit(text)
            | Self::EmitWith(text, _)
            | Self::Input(text, _) => !text.trim().is_empty() && !text.contains(['\n', '\r']),
            Self::Tick(_) => true,
        }
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set(text) => write!(f, "set {text}"),
            Self::Unset(text) => write!(f, "unset {text}"),
            Self::Emit(signal) => write!(f, "emit {signal}"),
            Self::EmitWith(signal, fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|(name, Given(value))| format!("{name}: {value}")).collect();
                write!(f, "emit {signal} {{{}}}", fields.join(", "))
            }
            Self::Input(name, Given(value)) => write!(f, "set {name} = {value}"),
            Self::Tick(1) => f.write_str("tick"),
            Self::Tick(count) => write!(f, "tick {count}"),
        }
    }
}

impl Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unwritable => "a script cannot hold one of these texts",
            Self::UnknownDelay => "this depends on the length of a delay",
            Self::Chance => "this depends on `chance`",
            Self::Behavior => "this depends on what a `behavior` or a `choose` does",
            Self::AtStart => "this depends on a condition passing as the machine starts",
            Self::ChangingCondition => "this depends on an action changing a condition",
            Self::Expression => "this depends on the value of an expression",
        })
    }
}

/// The end of a sentence, such as "after `emit Hit`, `tick 20`".
impl Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown =
            self.steps.iter().take(SHOWN).map(|step| format!("`{}`", visible(&self.line(step))));
        match self.steps.len() {
            0 => f.write_str("from the start"),
            _ => write!(f, "after {}", shown.collect::<Vec<_>>().join(", ")),
        }?;
        if self.steps.len() > SHOWN {
            write!(f, " and {} more steps", self.steps.len() - SHOWN)?;
        }
        self.caveat.iter().try_for_each(|caveat| write!(f, " ({caveat})"))
    }
}
