//! The engine of compiled templates.

use std::any::Any;
use std::fmt::Debug;
use std::marker::PhantomData;

use fsm_core::{Cells, Input, StateId, Status, Wake};

use super::engine::{Engine, Fits};
use crate::caller::Link;
use crate::compiled::Copier;
use crate::labels::Labels;
use crate::machine::{Compiled, Outcome, Step, Variant};
use crate::{Context, HookError, Lent, PlaceError, Setup, Signal, TemplateOf, Undeliverable};

/// A compiled machine that can run in a `Runtime<F, E>`: its hooks take that context and that entity,
/// and it is `Send`. It is the bound for your own functions that are generic over machines.
pub trait Runnable<F: Context + ?Sized, E>:
    for<'r, 'a, 'b> Step<
        Lent<'r, 'a, 'b, F>,
        Entity: Fits<E>,
        Error: Debug + Send + Sync,
        Data: Send,
        StateData: Send,
    > + Send
    + 'static
{
}

impl<F: Context + ?Sized, E, M> Runnable<F, E> for M where
    M: for<'r, 'a, 'b> Step<
            Lent<'r, 'a, 'b, F>,
            Entity: Fits<E>,
            Error: Debug + Send + Sync,
            Data: Send,
            StateData: Send,
        > + Send
        + 'static
{
}

/// The engine of a compiled template.
pub(super) struct Native<M>(PhantomData<fn() -> M>);

impl<M> Native<M> {
    pub(super) const NEW: Self = Self(PhantomData);
}

impl<M> Clone for Native<M> {
    fn clone(&self) -> Self {
        Self::NEW
    }
}

/// The caller's own signal, or one that was made from its name.
pub(super) enum Resolved<'a, S> {
    Given(&'a S),
    Named(S),
}

impl<F: Context + ?Sized, E, M: Runnable<F, E>> Engine<F, E> for Native<M> {
    type Machine = M;
    type Entity = M::Entity;
    type Signal<'a> = Resolved<'a, M::Signal>;
    type Scratch = ();

    fn labels(&self) -> &dyn Labels {
        &TemplateOf::<M>::NEW
    }

    fn is(&self, _: &Self) -> bool {
        true
    }

    fn copier(&self) -> Option<Copier<M>> {
        M::COPIER
    }

    #[cfg(feature = "save")]
    fn archivist(&self) -> &dyn crate::save::Archivist<M> {
        &TemplateOf::<M>::NEW
    }

    fn scratch(&self) {}

    fn create(&self, data: Option<Box<dyn Any + Send>>, seed: u64) -> Option<M> {
        let (data, state_data) = *data?.downcast().ok()?;
        Some(Setup::<M>::new(data).build(state_data, seed))
    }

    fn place(
        &self,
        machine: &mut M,
        now: u64,
        states: &[(StateId, u64)],
    ) -> Result<(), PlaceError<StateId>> {
        TemplateOf::place(machine, now, states.iter().copied())
    }

    fn resolve<'a>(
        &self,
        signal: &'a dyn Signal,
    ) -> Result<Option<Self::Signal<'a>>, Undeliverable> {
        let given = signal.payload().and_then(<dyn Any>::downcast_ref).map(Resolved::Given);
        let resolved = given.or_else(|| M::Signal::from_name(signal.name()).map(Resolved::Named));
        resolved.map_or_else(|| refuse::<M>(signal).map_or(Ok(None), Err), |it| Ok(Some(it)))
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the pool's loop knows the input")]
    fn step(
        &self,
        machine: &mut M,
        (): &mut (),
        input: Input<'_, Self::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        link: Link<'_, M::Entity>,
    ) -> Outcome<HookError> {
        let input = input.map(|signal| match signal {
            Resolved::Given(signal) => *signal,
            Resolved::Named(signal) => signal,
        });
        let Outcome { acted, error } = machine.step(input, context, link);
        Outcome { acted, error: error.map(HookError::new) }
    }

    #[inline]
    fn status(machine: &M) -> Status {
        machine.instance().life.status()
    }

    fn leave_proof(machine: &mut M) {
        machine.instance_mut().life.leave_proof();
    }

    fn broken_invariant(&self, machine: &M) -> Option<usize> {
        M::broken_invariant(&machine.instance().cells)
    }

    #[inline]
    fn cells<'a>(&self, machine: &'a M) -> impl Cells + use<'a, M, F, E> {
        &machine.instance().cells
    }

    #[inline]
    fn has_hops(&self) -> bool {
        M::HAS_HOPS
    }

    #[inline]
    fn hop_wait(&self, machine: &M) -> Option<u64> {
        machine.hop_wait()
    }

    #[inline]
    fn hop(&self, machine: &mut M, now: u64) -> bool {
        machine.hop(now)
    }

    #[inline]
    fn wake(&self, machine: &M, now: u64) -> Wake {
        machine.wake(now)
    }

    fn age(&self, machine: &mut M, ticks: u64) {
        machine.age(ticks);
    }
}

/// What is wrong with a signal that `M` cannot take. A name that it never mentions is no mistake.
#[cold]
fn refuse<M: Compiled>(signal: &dyn Signal) -> Option<Undeliverable> {
    let (name, machine) = (signal.name(), M::NAME);
    let has_payload = M::Signal::NAMES.contains(&name);
    let problem = match signal.enum_name() {
        Some(other) => format!("`{name}` is a `{other}`, and the machine is a `{machine}`"),
        None if !has_payload => return None,
        None if signal.payload().is_some() => {
            format!("the payload of `{name}` is not that of `{machine}`")
        }
        None => format!("`{name}` has a payload in `{machine}`, which a name cannot give"),
    };
    Some(Undeliverable::new(format!("{problem}; send a `{machine}Signal`")))
}
