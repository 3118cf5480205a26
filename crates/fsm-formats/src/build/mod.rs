//! Templates written in Rust at run time.
//!
//! Each method sets the key that it is named for, and a [`Template`] converts into the [`Value`]
//! that the same SNBT parses to. So the same rules check it, when it is validated or loaded.
//!
//! Setting a key again replaces it, but children, transitions, actions, guards, allowed rules,
//! declarations, tags, deferrals, scores, facts, goals, parts and arguments add to what is there.
//!
//! ```
//! # use fsm_formats::build::{State, Template, Transition};
//! # use fsm_template::{Value, snbt};
//! # use fsm_prove::validate;
//! let lamp = Template::new("off")
//!     .state(State::new("off").transition(Transition::on("flip").to("on")))
//!     .state(State::new("on").on_enter("say lit").final_state());
//!
//! let text = r#"{ initial: off, states: [
//!     { name: off, transitions: [{ on: flip, to: on }] },
//!     { name: on, on_enter: "say lit", final: true },
//! ] }"#;
//! let lamp = Value::from(lamp);
//! assert_eq!(lamp, snbt::parse("lamp.snbt", text)?);
//! assert!(validate(&lamp).is_empty());
//! # Ok::<(), fsm_template::Diagnostic>(())
//! ```

mod action;
#[cfg(feature = "behavior")]
mod choice;
mod condition;
mod deferral;
mod delay;
mod fields;
mod invariant;
#[cfg(feature = "behavior")]
mod node;
mod part;
#[cfg(feature = "behavior")]
mod plan;
mod state;
mod template;
mod transition;
mod variable;

use fsm_template::Value;

pub use self::action::Action;
#[cfg(feature = "behavior")]
pub use self::choice::{Choice, Consideration};
pub use self::condition::Condition;
pub use self::deferral::Deferral;
pub use self::delay::Delay;
pub use self::invariant::Invariant;
#[cfg(feature = "behavior")]
pub use self::node::Node;
pub use self::part::Part;
#[cfg(feature = "behavior")]
pub use self::plan::{Fact, PlanStep};
pub use self::state::State;
pub use self::template::Template;
pub use self::transition::Transition;
pub use self::variable::Variable;

macro_rules! into_value {
    ($($builder:ty),*) => {$(
        impl From<$builder> for Value {
            fn from(builder: $builder) -> Self {
                builder.0.into()
            }
        }
    )*};
}

into_value!(Action, Condition, Deferral, Delay, Invariant, State, Template, Transition, Variable);
#[cfg(feature = "behavior")]
into_value!(Choice, Consideration, Fact, Node, PlanStep);

/// Converts a string into a builder, with this constructor.
macro_rules! from_text {
    ($($builder:ident::$constructor:ident),*) => {$(
        impl From<&str> for $builder {
            fn from(text: &str) -> Self {
                Self::$constructor(text)
            }
        }

        impl From<String> for $builder {
            fn from(text: String) -> Self {
                Self::$constructor(text)
            }
        }
    )*};
}

from_text!(Action::command, Condition::predicate, Deferral::new);
#[cfg(feature = "behavior")]
from_text!(Consideration::input, Fact::new, Node::action);
