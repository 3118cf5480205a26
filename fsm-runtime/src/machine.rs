//! What `fsm!` implements for the types it generates.

use core::fmt::Debug;
use core::hash::Hash;

use fsm_core::{CellsMut, Input, Shape, StateId, TransitionId, Wake};

use crate::caller::Link;
use crate::compiled::Instance;

/// Keeps [`Machine`] and [`State`] to `fsm!`, so that they can gain items.
#[doc(hidden)]
pub trait Generated {}

/// A machine that `fsm!` generated. This names its types; its operations are inherent methods.
/// Nothing else may implement it.
pub trait Machine: Generated + Sized {
    /// The enum of its states.
    type State: State;
    /// The enum of its signals.
    type Signal;
    /// The type of the template's `data`, or `()`.
    type Data;
    /// A struct with an `Option` for each state's `data`, or `()`.
    type StateData: Default;
    /// The template's `entity`, or [`UndeclaredEntity`](crate::UndeclaredEntity).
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

#[inline]
pub(crate) fn state_of<S: State>(id: StateId) -> S {
    S::ALL[id.index() - 1]
}

/// The enum of a generated machine's signals.
#[doc(hidden)]
pub trait Variant: Sized {
    /// Every signal's name, by its id.
    const NAMES: &'static [&'static str];

    fn name(&self) -> &'static str;

    fn has_payload(&self) -> bool;

    /// The signal with this name, unless it has a payload.
    fn from_name(name: &str) -> Option<Self>;
}

/// The parts of a generated machine that need no context.
#[doc(hidden)]
pub trait Compiled: Machine<Signal: Variant> {
    type Cells: CellsMut;
    type Choices: AsMut<[TransitionId]>;
    type Marks: AsMut<[bool]>;
    /// Room for futures, or `()`.
    type Tasks: Default;

    const SHAPE: Shape<'static>;
    const CELLS: Self::Cells;
    /// The number of cells of each kind.
    const CELL_COUNTS: [u32; 5];
    const CHOICES: Self::Choices;
    const MARKS: Self::Marks;
    /// Whether any state only waits and then moves on, with no hook on the way.
    const HAS_HOPS: bool = false;
    #[cfg(feature = "registry")]
    const COPIER: Option<crate::compiled::Copier<Self>>;
    #[cfg(feature = "save")]
    const CODEC: Option<crate::save::Codec<Self>>;
    /// The template's `tick_rate`.
    const TICK_RATE: Option<f64> = None;
    /// The word that holds the random generator.
    const RANDOM: Option<u32>;
    /// The ticks of each delay that is a Rust constant, in builds with the inspector.
    const CONSTANTS: &'static [(TransitionId, u64)] = &[];
    /// The conditions in `never`, in words.
    const NEVER: &'static [&'static str] = &[];
    /// Whether the build has proved them.
    const IS_PROVED: bool = true;
    /// Whether the crate that holds the `fsm!` is built with them.
    const HAS_DEBUG_ASSERTIONS: bool;
    /// By node.
    const NODE_LABELS: &'static [&'static str] = &[];
    /// The template as SNBT, in which Rust is a string of its source.
    const SOURCE: &'static str;
    /// Describes the first piece of Rust in the template.
    const FIRST_RUST: Option<&'static str>;

    fn new(instance: Instance<Self::Cells, Self::Data, Self::StateData, Self::Tasks>) -> Self;

    fn instance(&self) -> &Instance<Self::Cells, Self::Data, Self::StateData, Self::Tasks>;

    fn instance_mut(
        &mut self,
    ) -> &mut Instance<Self::Cells, Self::Data, Self::StateData, Self::Tasks>;

    fn first_leaf(&self) -> Self::State;

    fn wake(&self, now: u64) -> Wake;

    fn age(&mut self, ticks: u64);

    /// The first type of `data` that keeps it from being saved.
    #[cfg(feature = "save")]
    #[must_use]
    fn unsavable_data() -> Option<&'static str> {
        None
    }

    /// The first condition in `never` that holds, by its index.
    #[inline]
    #[must_use]
    fn broken_invariant(_: &Self::Cells) -> Option<usize> {
        None
    }

    /// The ticks that the state waits, if it is such a hop.
    #[inline]
    fn hop_wait(&self) -> Option<u64> {
        None
    }

    /// Moves on if the state is a hop, and tells whether it was.
    #[inline]
    fn hop(&mut self, _now: u64) -> bool {
        false
    }

    fn output<T>(value: T, error: Option<Self::Error>) -> Self::Output<T>;

    fn started(self, error: Option<Self::Error>) -> Self::Started;

    /// Drops the data of states that are not active, and finds an active one whose data only a
    /// signal could build.
    fn fit_data(_: &mut Self::StateData, _is_active: &dyn Fn(StateId) -> bool) -> Option<StateId> {
        None
    }
}

/// A generated machine whose hooks take the context `C`.
#[diagnostic::on_unimplemented(
    message = "the hooks of `{Self}` do not take the context `{C}`",
    note = "a machine runs with the type that follows `for` in its `fsm!`"
)]
#[doc(hidden)]
pub trait Step<C: ?Sized>: Compiled {
    fn step(
        &mut self,
        input: Input<'_, Self::Signal>,
        context: &mut C,
        link: Link<'_, Self::Entity>,
    ) -> Outcome<Self::Error>;
}

/// A generated machine that can start without being given its `data`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` needs its `data` to start",
    note = "use `with_data(…)`, implement `Default` for the data, or write `data: Type = value`"
)]
#[doc(hidden)]
pub trait DefaultData: Compiled {
    fn default_data() -> Self::Data;
}

/// `Default`, with an error message that is about a machine's `data`.
#[diagnostic::on_unimplemented(
    message = "this machine needs a `{Self}` to start",
    note = "use `with_data(…)`, implement `Default` for the data, or write `data: Type = value`"
)]
#[doc(hidden)]
pub trait HasDefault: Default {}

#[diagnostic::do_not_recommend]
impl<T: Default> HasDefault for T {}

/// The result of one call into a machine.
#[derive(Debug)]
pub struct Outcome<E> {
    /// Whether a transition fired, or the machine was cancelled.
    pub acted: bool,
    /// The first error that an action returned.
    pub error: Option<E>,
}
