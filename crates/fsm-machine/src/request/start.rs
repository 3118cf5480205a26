//! The ways to say which template is meant, and how to start it.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{Hash, Hasher};

use fsm_core::Number;
use smol_str::SmolStr;

use super::handle::AnyMachine;

/// Which template is meant. It converts from a `uses` string, and from a machine's `TEMPLATE`.
#[derive(Clone, Debug)]
pub struct TemplateId(#[doc(hidden)] pub Template);

#[derive(Clone, Debug, Eq)]
#[doc(hidden)]
pub enum Template {
    Compiled(TypeId, &'static str),
    Uses(SmolStr),
}

impl Template {
    /// Its address, or the name of its type.
    #[must_use]
    pub fn name(&self) -> &str {
        match self {
            Self::Compiled(_, name) => name,
            Self::Uses(uses) => uses,
        }
    }

    #[inline]
    fn identity(&self) -> Result<TypeId, &str> {
        match self {
            Self::Compiled(machine, _) => Ok(*machine),
            Self::Uses(uses) => Err(uses),
        }
    }
}

impl PartialEq for Template {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Template {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.identity() {
            Ok(machine) => machine.hash(state),
            Err(uses) => uses.hash(state),
        }
    }
}

/// An address in the one spelling that the runtime keeps.
#[doc(hidden)]
#[must_use]
pub fn canonical(uses: &str) -> SmolStr {
    #[cfg(feature = "load")]
    if let Ok(address) = uses.parse::<fsm_formats::Address>() {
        return address.to_string().into();
    }
    uses.into()
}

impl TemplateId {
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn canonical(&self) -> Template {
        match &self.0 {
            Template::Uses(uses) => Template::Uses(canonical(uses)),
            compiled @ Template::Compiled(..) => compiled.clone(),
        }
    }
}

impl<S: AsRef<str> + ?Sized> From<&S> for TemplateId {
    fn from(uses: &S) -> Self {
        Self(Template::Uses(uses.as_ref().into()))
    }
}

/// Two spellings of one address are equal.
impl PartialEq for TemplateId {
    fn eq(&self, other: &Self) -> bool {
        self.canonical() == other.canonical()
    }
}

impl Eq for TemplateId {}

impl Hash for TemplateId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical().hash(state);
    }
}

impl fmt::Display for TemplateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// All that is needed to start a machine, whatever its type.
#[derive(Debug)]
pub struct StartRequest {
    #[doc(hidden)]
    pub template: TemplateId,
    #[doc(hidden)]
    pub seed: Option<u64>,
    #[doc(hidden)]
    pub states: Option<Vec<(SmolStr, u64)>>,
    /// Start values for the template's variables.
    #[doc(hidden)]
    pub vars: Vec<(SmolStr, Number)>,
    /// A compiled machine's `(Data, StateData)`.
    #[doc(hidden)]
    pub data: Option<Box<dyn Any + Send>>,
}

/// For an owner of your own that starts [children](crate::drive::Children).
impl StartRequest {
    /// Which template it is for.
    #[must_use]
    pub fn template(&self) -> &TemplateId {
        &self.template
    }

    /// The seed, if it gives one.
    #[must_use]
    pub fn given_seed(&self) -> Option<u64> {
        self.seed
    }

    /// The start values that it gives to variables.
    pub fn start_values(&self) -> impl Iterator<Item = (&str, Number)> {
        self.vars.iter().map(|(name, value)| (name.as_str(), *value))
    }

    /// Whether it gives the states to begin in.
    #[must_use]
    pub fn is_placed(&self) -> bool {
        self.states.is_some()
    }

    /// The same for another template, such as the compiled one that stands at its address.
    #[must_use]
    pub fn redirected(self, to: impl IntoMachine) -> Self {
        let Self { template, data, .. } = to.into_start_request();
        Self { template, data, ..self }
    }
}

impl StartRequest {
    pub(crate) fn new(template: impl Into<TemplateId>) -> Self {
        Self { template: template.into(), seed: None, states: None, vars: Vec::new(), data: None }
    }

    #[inline]
    pub(crate) fn compiled(data: Box<dyn Any + Send>, machine: TypeId, name: &'static str) -> Self {
        Self { data: Some(data), ..Self::new(TemplateId(Template::Compiled(machine, name))) }
    }

    #[inline]
    pub(crate) fn with(self, seed: Option<u64>, vars: Vec<(SmolStr, Number)>) -> Self {
        Self { seed, vars, ..self }
    }
}

/// What `init` starts: a `uses` string or a [`Uses`], or a compiled machine's `TEMPLATE`, [`Setup`](crate::Setup)
/// or [`Placed`](crate::Placed).
pub trait IntoMachine {
    /// The type of the [`Handle`](super::handle::Handle) that `init` gives.
    type Machine;

    #[doc(hidden)]
    fn into_start_request(self) -> StartRequest;
}

impl<S: AsRef<str> + ?Sized> IntoMachine for &S {
    type Machine = AnyMachine;

    fn into_start_request(self) -> StartRequest {
        StartRequest::new(self)
    }
}

/// A `uses` string, with a seed, start values or the states to begin in.
///
/// ```
/// use fsm_runtime::template::snbt;
/// use fsm_runtime::{Number, Runtime, Uses};
///
/// let text = "{ vars: { hp: 10 }, initial: idle, states: [
///     { name: idle, transitions: [{ if: 'hp <= 0', to: dead }] },
///     { name: dead, final: true },
/// ] }";
/// let mut runtime = Runtime::<()>::new();
/// runtime.set_template("game:fsm troll", snbt::parse("troll.snbt", text)?)?;
/// runtime.init("boss", Uses::new("game:fsm troll").var("hp", 99), &mut ())?;
/// assert_eq!(runtime.machine("boss")?.var("hp"), Some(Number::Int(99)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "this starts nothing by itself"]
pub struct Uses(StartRequest);

impl Uses {
    /// The template at this address.
    pub fn new(uses: &str) -> Self {
        Self(StartRequest::new(uses))
    }

    /// Seeds the generator that `chance` draws from, as [`Setup::seed`](crate::Setup::seed) does.
    pub fn seed(self, seed: u64) -> Self {
        Self(StartRequest { seed: Some(seed), ..self.0 })
    }

    /// Gives one of the template's `vars` another start value, within its range.
    pub fn var(mut self, name: &str, value: impl Into<Number>) -> Self {
        self.0.vars.push((name.into(), value.into()));
        self
    }

    /// Begins in these states without running hooks, as [`Setup::in_states`](crate::Setup::in_states) does.
    pub fn in_states<'a>(self, states: impl IntoIterator<Item = (&'a str, u64)>) -> Self {
        let states = states.into_iter().map(|(name, ticks)| (name.into(), ticks));
        Self(StartRequest { states: Some(states.collect()), ..self.0 })
    }
}

impl IntoMachine for Uses {
    type Machine = AnyMachine;

    fn into_start_request(self) -> StartRequest {
        self.0
    }
}
