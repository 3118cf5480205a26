//! Building parts, and using them.

use fsm_template::Value;

use super::fields::Fields;
use super::{State, Template};

/// A state that is written once, for other states to [use](State::uses).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Part(Fields);

impl Part {
    /// A part with this state's name and keys.
    pub fn new(state: State) -> Self {
        Self(state.0)
    }

    /// Adds to `params` one that has a default.
    pub fn param(self, name: &str, default: impl Into<Value>) -> Self {
        Self(self.0.extend("params", [Fields::of(name, default)]))
    }

    /// Adds to `params` one that each use has to give.
    pub fn required_param(self, name: &str) -> Self {
        Self(self.0.extend("params", [name]))
    }

    /// Adds an input of the host's that its expressions can read.
    pub fn reads(self, input: impl Into<String>) -> Self {
        Self(self.0.extend("reads", [input.into()]))
    }
}

impl Template {
    /// A template that is a variant of this part, and so has its states. This sets `use`.
    pub fn variant_of(part: impl Into<String>) -> Self {
        Self(Fields::of("use", part.into()))
    }

    /// Adds to `parts`.
    pub fn part(self, Part(mut fields): Part) -> Self {
        let name = fields.take("name");
        Self(self.0.declare(
            "parts",
            name.as_ref().and_then(Value::as_str).unwrap_or_default(),
            fields,
        ))
    }

    /// Adds an address in the runtime's storage, whose parts and subtrees can then be used.
    pub fn import(self, address: impl Into<String>) -> Self {
        Self(self.0.extend("import", [address.into()]))
    }

    /// Adds an argument for the template's own `params`, or for the part that it is a variant of.
    pub fn with(self, name: &str, argument: impl Into<Value>) -> Self {
        Self(self.0.declare("with", name, argument))
    }
}

impl State {
    /// Sets `use`: the state gets the keys of this part.
    pub fn uses(self, part: impl Into<String>) -> Self {
        Self(self.0.set("use", part.into()))
    }

    /// Adds an argument for that part.
    pub fn with(self, name: &str, argument: impl Into<Value>) -> Self {
        Self(self.0.declare("with", name, argument))
    }
}
