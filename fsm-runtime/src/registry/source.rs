//! The ways to say which template is meant, and how to start it.

use std::any::{Any, TypeId};
use std::fmt;
use std::hash::{Hash, Hasher};

use smol_str::SmolStr;

use super::AnyMachine;
use crate::machine::{Compiled, DefaultData, State};
use crate::{Machine, Placed, Setup, TemplateOf};

/// Which template is meant. It converts from a `uses` string, and from a machine's `TEMPLATE`.
#[derive(Clone, Debug)]
pub struct TemplateId(pub(crate) Template);

#[derive(Clone, Debug, Eq)]
pub(crate) enum Template {
    Compiled(TypeId, &'static str),
    Uses(SmolStr),
}

impl Template {
    /// Its address, or the name of its type.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Compiled(_, name) => name,
            Self::Uses(uses) => uses,
        }
    }

    fn identity(&self) -> Result<TypeId, &str> {
        match self {
            Self::Compiled(machine, _) => Ok(*machine),
            Self::Uses(uses) => Err(uses),
        }
    }
}

impl PartialEq for Template {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Template {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// An address in the one spelling that the runtime keeps.
pub(super) fn canonical(uses: &str) -> SmolStr {
    #[cfg(feature = "load")]
    if let Ok(address) = uses.parse::<fsm_formats::Address>() {
        return address.to_string().into();
    }
    uses.into()
}

impl TemplateId {
    pub(super) fn canonical(&self) -> Template {
        match &self.0 {
            Template::Uses(uses) => Template::Uses(canonical(uses)),
            compiled @ Template::Compiled(..) => compiled.clone(),
        }
    }
}

impl<M: Machine + 'static> From<TemplateOf<M>> for TemplateId {
    fn from(_: TemplateOf<M>) -> Self {
        Self(Template::Compiled(TypeId::of::<M>(), M::NAME))
    }
}

impl<S: AsRef<str> + ?Sized> From<&S> for TemplateId {
    fn from(uses: &S) -> Self {
        Self(Template::Uses(uses.as_ref().into()))
    }
}

impl fmt::Display for TemplateId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// All that is needed to start a machine, whatever its type.
#[derive(Debug)]
pub struct Order {
    pub(crate) template: TemplateId,
    pub(crate) seed: Option<u64>,
    pub(crate) states: Option<Vec<(SmolStr, u64)>>,
    /// A compiled machine's `(Data, StateData)`.
    pub(crate) data: Option<Box<dyn Any + Send>>,
}

impl Order {
    fn new(template: impl Into<TemplateId>) -> Self {
        Self { template: template.into(), seed: None, states: None, data: None }
    }
}

/// What `init` starts: a `uses` string or a [`Uses`], or a compiled machine's `TEMPLATE`, [`Setup`]
/// or [`Placed`].
pub trait IntoMachine {
    /// The type of the [`Handle`](crate::Handle) that `init` gives.
    type Machine;

    #[doc(hidden)]
    fn into_order(self) -> Order;
}

impl<S: AsRef<str> + ?Sized> IntoMachine for &S {
    type Machine = AnyMachine;

    fn into_order(self) -> Order {
        Order::new(self)
    }
}

impl<M: DefaultData<Data: Send, StateData: Send> + 'static> IntoMachine for TemplateOf<M> {
    type Machine = M;

    fn into_order(self) -> Order {
        Setup::<M>::new(M::default_data()).into_order()
    }
}

impl<M: Compiled<Data: Send, StateData: Send> + 'static> IntoMachine for Setup<M> {
    type Machine = M;

    fn into_order(self) -> Order {
        Order { states: None, ..self.in_states([]).into_order() }
    }
}

impl<M, S> IntoMachine for Placed<M, S>
where
    M: Compiled<Data: Send, StateData: Send> + 'static,
    S: AsRef<[(M::State, u64)]>,
{
    type Machine = M;

    fn into_order(self) -> Order {
        let by_name =
            |&(state, ticks): &(M::State, u64)| (M::State::NAMES[state.index()].into(), ticks);
        Order {
            seed: self.setup.seed,
            states: Some(self.states.as_ref().iter().map(by_name).collect()),
            data: Some(Box::new((self.setup.data, self.state_data))),
            ..Order::new(TemplateOf::<M>::NEW)
        }
    }
}

/// A `uses` string, with a seed or the states to begin in.
#[derive(Debug)]
#[must_use = "this starts nothing by itself"]
pub struct Uses(Order);

impl Uses {
    /// The template at this address.
    pub fn new(uses: &str) -> Self {
        Self(Order::new(uses))
    }

    /// Seeds the generator that `chance` draws from, as [`Setup::seed`] does.
    pub fn seed(self, seed: u64) -> Self {
        Self(Order { seed: Some(seed), ..self.0 })
    }

    /// Begins in these states without running hooks, as [`Setup::in_states`] does.
    pub fn in_states<'a>(self, states: impl IntoIterator<Item = (&'a str, u64)>) -> Self {
        let states = states.into_iter().map(|(name, ticks)| (name.into(), ticks));
        Self(Order { states: Some(states.collect()), ..self.0 })
    }
}

impl IntoMachine for Uses {
    type Machine = AnyMachine;

    fn into_order(self) -> Order {
        self.0
    }
}
