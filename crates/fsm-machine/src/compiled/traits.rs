//! What `fsm!` implements so that generic code can run a machine.

use core::task::Waker;

use fsm_core::{Buffer, Input, Shape, StateId, TransitionId, Wake};

use super::instance::{FixedCells, Instance};
use crate::call::{CallEnv, Outcome};
use crate::machine::Machine;
use crate::machine::variant::Variant;

/// The parts of a generated machine that need no context.
#[doc(hidden)]
pub trait Compiled: Machine {
    type Cells: FixedCells + Copy + Eq + core::hash::Hash + 'static;
    type Choices: Buffer + AsMut<[TransitionId]> + 'static;
    type Marks: Buffer + AsMut<[bool]> + 'static;
    /// Room for futures, or `()`.
    type Tasks: Default;

    /// Borrowing a constant makes another, which the compiler checks all over again. So this is a reference already.
    const SHAPE: &'static Shape<'static>;
    const CELLS: Self::Cells = FixedCells::UNUSED;
    /// The number of cells of each kind.
    const CELL_COUNTS: [u32; 5] = <Self::Cells>::COUNTS;
    #[cfg(feature = "std")]
    const COPIER: Option<crate::drive::copier::Copier<Self>>;
    #[cfg(feature = "std")]
    const CLONER: Option<fn(&Self) -> Self>;
    #[cfg(feature = "save")]
    const CODEC: Option<crate::save::data_codec::Codec<Self>>;
    /// The template's `tick_rate`.
    const TICK_RATE: Option<f64> = None;
    /// The word that holds the random generator.
    const RANDOM: Option<u32> = None;
    /// The ticks of each delay that is a Rust constant, in builds with the inspector.
    const CONSTANTS: &'static [(TransitionId, u64)] = &[];
    /// The conditions in `never`, in words.
    const NEVER: &'static [&'static str] = &[];
    /// Whether the build has proved them.
    const IS_PROVED: bool = true;
    /// Whether the crate that holds the `fsm!` is built with them.
    const HAS_DEBUG_ASSERTIONS: bool;
    /// Whether cancelling a machine runs a hook, or drops a state's data.
    const ACTS_ON_CANCEL: bool = false;
    /// By variable.
    const VARIABLE_NAMES: &'static [&'static str] = &[];
    /// The states that have each tag.
    const TAGS: &'static [(&'static str, &'static [StateId])] = &[];
    /// By node.
    const NODE_LABELS: &'static [&'static str] = &[];
    /// The template as SNBT, in which Rust is a string of its source.
    const SOURCE: &'static str;
    /// Describes the first piece of Rust in the template.
    const FIRST_RUST: Option<&'static str> = None;

    /// The states that have a `future`.
    const FUTURES: &'static [StateId] = &[];
    /// Each target of a jump, with a state that it may enter and that needs what only a transition can give it.
    const NEEDY_JUMPS: &'static [(StateId, StateId)] = &[];

    fn new(instance: Instance<Self::Cells, Self::Data, Self::StateData, Self::Tasks>) -> Self;

    fn instance(&self) -> &Instance<Self::Cells, Self::Data, Self::StateData, Self::Tasks>;

    fn instance_mut(
        &mut self,
    ) -> &mut Instance<Self::Cells, Self::Data, Self::StateData, Self::Tasks>;

    /// That of one of [`Self::FUTURES`].
    #[must_use]
    fn future(_: &Self::StateData, _place: usize) -> Option<&dyn Awaited<Self::Signal>> {
        None
    }

    /// The active leaf, if the template has no regions.
    #[inline]
    fn only_leaf(&self) -> Option<Self::State> {
        None
    }

    /// What it waits for, besides its futures.
    fn wake(&self, now: u64) -> Wake;

    fn age_cells(cells: &mut Self::Cells, ticks: u64);

    #[inline]
    fn age(&mut self, ticks: u64) {
        Self::age_cells(&mut self.instance_mut().cells, ticks);
    }

    /// Replaces the bits of each entity in its data, as far as `#[fsm(map_entities = …)]` finds those.
    #[inline]
    fn map_entities(&mut self, _map: &mut dyn FnMut(u64) -> u64) {}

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

    fn output<T>(value: T, error: Option<Self::Error>) -> Self::Output<T>;

    fn started(self, error: Option<Self::Error>) -> Self::Started;

    /// Drops the data of states that are not active, and finds an active one whose data only a
    /// signal could build.
    fn fit_data(_: &mut Self::StateData, _is_active: &dyn Fn(StateId) -> bool) -> Option<StateId> {
        None
    }
}

/// A state's future, whose output is the signal `S`.
#[doc(hidden)]
pub trait Awaited<S> {
    /// Whether it has yet to give its signal.
    fn is_pending(&self) -> bool;

    /// Whether polling it may get any further.
    fn is_woken(&self) -> bool;

    /// A number that is higher for one that was made later.
    fn serial(&self) -> u64;

    /// Has `waker` woken whenever this is.
    fn notify(&self, waker: &Waker);

    fn poll(&self) -> Option<S>;
}

/// A machine that `fsm!` generated, whatever its context. It is the bound for code that is generic over those.
pub trait CompiledMachine: Compiled {}

impl<M: Compiled> CompiledMachine for M {}

/// A generated machine whose hooks take the context `C`, and whose signals are `G`.
#[diagnostic::on_unimplemented(
    message = "the hooks of `{Self}` do not take the context `{C}`",
    note = "a machine runs with the type that follows `for` in its `fsm!`"
)]
#[doc(hidden)]
pub trait Step<C: ?Sized, G = <Self as Machine>::Signal>: Compiled {
    type Variants: Variant<Enum = G>;

    fn step(
        &mut self,
        input: Input<'_, G>,
        context: &mut C,
        env: CallEnv<'_, Self::Entity>,
    ) -> Outcome<Self::Error>;

    /// The way in for a signal that [is owned](Variant::is_owned).
    #[inline]
    fn step_owned(
        &mut self,
        signal: G,
        context: &mut C,
        env: CallEnv<'_, Self::Entity>,
    ) -> Outcome<Self::Error> {
        self.step(Input::Signal(&signal), context, env)
    }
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
