//! What `fsm!` implements for the types it generates.

pub(crate) mod variables;
pub(crate) mod variant;

use core::fmt::Debug;
use core::hash::Hash;

use fsm_core::StateId;

use self::variables::Variables;
use self::variant::Variant;

/// Keeps [`Machine`] and [`State`] to `fsm!`, so that they can gain items.
#[doc(hidden)]
pub trait Generated {}

/// A machine that `fsm!` generated. This names its types; its operations are inherent methods.
/// Nothing else may implement it.
pub trait Machine: Generated + Sized {
    /// The enum of its states.
    type State: State;
    /// The enum of its signals. Where payloads borrow for one call, it is that enum with `'static`.
    type Signal;
    /// What an owner of machines is sent for it. That is the same enum, or if `signals` names one of yours, a wrapper of that.
    type OwnSignal: Variant<Enum = Self::Signal>;
    /// The type of the template's `data`, or `()`.
    type Data;
    /// A struct with an `Option` for each state's `data`, or `()`.
    type StateData: Default;
    /// A struct with a field for each of the template's `vars`, or `()`.
    type Vars: Variables;
    /// The template's `entity`, or [`UndeclaredEntity`](crate::hook::entity::UndeclaredEntity).
    type Entity;
    /// The template's `error`, or [`Infallible`](core::convert::Infallible).
    type Error;
    /// What a call that gives a `T` returns: `Result<T, Self::Error>` if the template has an
    /// `error`, and otherwise `T`.
    type Output<T>;
    /// What starting returns: `Result<Self, StartError<…>>` if the template has an `error`, and
    /// otherwise `Self`.
    type Started;

    /// The name of the machine's type.
    const NAME: &'static str;
}

/// The enum of a generated machine's states. Nothing else may implement it.
pub trait State: Generated + Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// Every state, in document order.
    const ALL: &'static [Self];
    /// Every state's name as written in the template, in document order.
    const NAMES: &'static [&'static str];

    /// The state's place in [`Self::ALL`].
    fn index(self) -> usize;
}

#[inline]
pub(crate) fn id_of<S: State>(state: S) -> StateId {
    StateId::new(state.index() + 1)
}

/// The variant of a state.
#[inline]
#[must_use]
pub fn state_of<S: State>(id: StateId) -> S {
    S::ALL[id.index() - 1]
}

/// A state, for a call that takes any machine: its name, or a variant of a generated enum.
pub trait StateName {
    /// The name, as written in the template.
    fn state_name(&self) -> &str;
}

impl<S: State> StateName for S {
    fn state_name(&self) -> &str {
        S::NAMES[self.index()]
    }
}

impl StateName for &str {
    fn state_name(&self) -> &str {
        self
    }
}
