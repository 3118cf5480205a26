//! Why saving or restoring was refused.

use std::fmt::{self, Display};

/// Why saving or restoring was refused, and where.
#[derive(Clone, PartialEq, Eq)]
pub struct SaveError(Box<Parts>);

#[derive(Clone, PartialEq, Eq)]
struct Parts {
    problem: Problem,
    template: Option<String>,
    machine: Option<String>,
    /// The type of the data that it is about.
    data: Option<&'static str>,
}

/// What a [`SaveError`] is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// The runtime has no template of that name.
    UnknownTemplate,
    /// Several compiled templates have that name.
    AmbiguousTemplate,
    /// The template has no such state.
    UnknownState(String),
    /// A migration names a template, a state or a variable that the snapshot knows nothing of.
    #[non_exhaustive]
    NamesNothing {
        /// That name.
        name: String,
        /// One that the snapshot has, if any is near it.
        nearest: Option<String>,
    },
    /// The template's data is not `Serialize` and `DeserializeOwned`.
    NotPortable,
    /// The save has no data for the machine, or for this state, and only a hook could build it.
    MissingData(Option<String>),
    /// The save has data for the machine, or for this state, and the template has none there.
    UnwantedData(Option<String>),
    /// This condition in the template's `never` holds in the saved states.
    InvariantViolated(String),
    /// A value of yours could not be written or read, for this reason.
    Value(String),
    /// The save is damaged, contradicts itself or does not fit the template, for this reason.
    Invalid(String),
    /// A recording cannot be made or played, for this reason.
    Recording(String),
}

impl SaveError {
    /// What is wrong.
    #[must_use]
    pub fn problem(&self) -> &Problem {
        &self.0.problem
    }

    /// The template that it concerns, by its name in the save.
    #[must_use]
    pub fn template(&self) -> Option<&str> {
        self.0.template.as_deref()
    }

    #[doc(hidden)]
    pub fn invalid(reason: impl Display) -> Self {
        Problem::Invalid(reason.to_string()).into()
    }

    #[doc(hidden)]
    #[must_use]
    pub fn not_portable(data: Option<&'static str>) -> Self {
        let mut error = Self::from(Problem::NotPortable);
        error.0.data = data;
        error
    }

    #[doc(hidden)]
    #[must_use]
    pub fn in_template(mut self, template: &str) -> Self {
        self.0.template = Some(template.to_owned());
        self
    }

    #[doc(hidden)]
    #[must_use]
    pub fn in_machine(mut self, machine: &impl Display) -> Self {
        self.0.machine = Some(machine.to_string());
        self
    }
}

impl From<Problem> for SaveError {
    fn from(problem: Problem) -> Self {
        Self(Box::new(Parts { problem, template: None, machine: None, data: None }))
    }
}

impl Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Parts { problem, template, machine, data } = &*self.0;
        match (template, machine) {
            (Some(template), Some(machine)) => write!(f, "template `{template}`, {machine}: "),
            (Some(template), None) => write!(f, "template `{template}`: "),
            (None, Some(machine)) => write!(f, "{machine}: "),
            (None, None) => Ok(()),
        }?;
        data.iter().try_for_each(|data| write!(f, "cannot save a `{data}`: "))?;
        problem.fmt(f)
    }
}

// `unwrap` and `main` print errors with `Debug`, and the message is what names the fix.
impl fmt::Debug for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = |state: &Option<String>| {
            state.as_ref().map_or_else(|| "the machine".to_owned(), |state| format!("`{state}`"))
        };
        match self {
            Self::UnknownTemplate => f.write_str(
                "the runtime does not know it; call `register` or `set_template` first, or rename or \
                 drop it in a `Migration`",
            ),
            Self::AmbiguousTemplate => f.write_str(
                "several compiled templates have this name; give them addresses with `register_at`",
            ),
            Self::UnknownState(state) => {
                write!(f, "no state is named `{state}`; rename or drop it in a `Migration`")
            }
            Self::NamesNothing { name, nearest } => {
                write!(f, "the migration names `{name}`, which the save does not have; ")?;
                match nearest {
                    Some(nearest) => write!(f, "did you mean `{nearest}`?"),
                    None => f.write_str("if only some saves do, use `Migration::lenient`"),
                }
            }
            Self::NotPortable => f.write_str(
                "its data is not `Serialize` and `DeserializeOwned`; a generic machine needs those \
                 bounds in its header",
            ),
            Self::MissingData(state) => {
                write!(f, "the save has no data for {}, which has no default", owner(state))
            }
            Self::UnwantedData(state) => write!(
                f,
                "the save has data for {}, which has no place for it; drop it in a `Migration`",
                owner(state)
            ),
            Self::InvariantViolated(invariant) => write!(
                f,
                "[invariant-violated] its states break the template's `never`: `{invariant}`; rename or \
                 drop one in a `Migration`"
            ),
            Self::Value(reason) | Self::Invalid(reason) | Self::Recording(reason) => {
                f.write_str(reason)
            }
        }
    }
}

impl std::error::Error for SaveError {}
