//! The engine of compiled templates.

use std::any::Any;
use std::cell::Cell;
use std::fmt::Debug;

use fsm_core::{CellKind, CellsMut, Fields, Input, Life, SignalId, erased_in_debug};

use super::setup::Setup;
use super::template::TemplateOf;
use super::traits::{Compiled, Step};
use crate::call::{CallEnv, Outcome};
use crate::chart::labels::Labels;
use crate::drive::copier::Copier;
use crate::drive::engine::{Engine, RunsWith};
use crate::drive::writable::Writable;
use crate::hook::context::{Context, Lent};
use crate::hook::entity::Fits;
use crate::hook::error::HookError;
use crate::machine::variant::Variant;
use crate::signal::{Signal, Undeliverable, admit, private, refuse_surplus};

/// A compiled machine that can run in a `Runtime<F, E>`: its hooks take that context and that entity,
/// and it is `Send`. It is the bound for your own functions that are generic over machines.
pub trait Runnable<F: Context + ?Sized, E>: Steps<F, E> + WrittenFor<F> {}

impl<F: Context + ?Sized, E, M: Steps<F, E> + WrittenFor<F>> Runnable<F, E> for M {}

/// `fsm!` implements this once, for the one `F` that stands for the context if there is only one. The compiler infers a
/// runtime's `F` from that.
#[diagnostic::on_unimplemented(
    message = "the hooks of `{Self}` do not take the context `{F}`",
    note = "a machine runs with the type that follows `for` in its `fsm!`"
)]
#[doc(hidden)]
pub trait WrittenFor<F: ?Sized> {}

/// What any owner needs of a compiled machine.
#[doc(hidden)]
pub trait Steps<F: Context + ?Sized, E>:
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

impl<F: Context + ?Sized, E, M> Steps<F, E> for M where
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

impl<M: Compiled> Engine for TemplateOf<M> {
    type Scratch = ();

    fn scratch(&self) {}

    #[inline]
    fn life_mut(machine: &mut M) -> &mut Life {
        &mut machine.instance_mut().life
    }

    fn seed(&self, machine: &mut M, seed: u64) {
        if let Some(word) = M::RANDOM {
            machine.instance_mut().cells.set(CellKind::Word, word, seed);
        }
    }

    #[inline]
    fn group(&self, machine: &M) -> u16 {
        M::SHAPE
            .grouping
            .of_cells(erased_in_debug!(&machine.instance().cells, &dyn fsm_core::Cells))
    }

    fn age(&self, machine: &mut M, ticks: u64) {
        machine.age(ticks);
    }

    fn writable<'a>(&'a self, machine: &'a mut M) -> impl Writable {
        machine
    }
}

/// The caller's own signal, or one that was made from its name.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub enum Resolved<'a, S> {
    Given(&'a S),
    Named(S),
    /// One that was handed over, until the machine has it.
    Owned(Cell<Option<S>>),
}

impl<S> Resolved<'_, S> {
    #[inline]
    fn get(&self) -> &S {
        match self {
            Self::Given(signal) => signal,
            Self::Named(signal) => signal,
            Self::Owned(_) => unreachable!("it is only handed over to be stepped"),
        }
    }
}

/// `M`, once `Self` has been inferred. Asked any earlier whether a machine runs with a context, the compiler
/// answers no rather than waits, and `driver.tick(&mut world, &id)` would need its types spelt out.
pub trait OnceInferred<M> {
    type Same;
}

impl<F: ?Sized, M> OnceInferred<M> for F {
    type Same = M;
}

#[diagnostic::do_not_recommend]
impl<F: Context + ?Sized, E, M: Compiled> RunsWith<F, E> for TemplateOf<M>
where
    <F as OnceInferred<M>>::Same: Steps<F, E>,
{
    type Entity = M::Entity;
    type Signal<'a> = Resolved<'a, M::Signal>;

    fn is_same(&self, _: &Self) -> bool {
        true
    }

    fn copier(&self) -> Option<Copier<M>> {
        M::COPIER
    }

    #[cfg(feature = "save")]
    fn codec(&self) -> &dyn crate::save::codec::MachineCodec<M> {
        self
    }

    fn create(&self, data: Box<dyn Any + Send>, seed: u64) -> Option<M> {
        let (data, state_data) = unbox(data)?;
        Some(Setup::<M>::new(data).build(state_data, seed))
    }

    #[inline]
    fn resolve<'a>(
        &self,
        signal: &'a dyn Signal,
    ) -> Result<Option<Self::Signal<'a>>, Undeliverable> {
        if const { M::OwnSignal::HAS_OWNED } {
            let mut owned: Option<M::Signal> = None;
            signal.give_payload(&mut owned);
            match owned {
                Some(it) if Self::is_private::<M::OwnSignal>(&it) => {
                    return Err(private(M::OwnSignal::name(&it)));
                }
                Some(it) => return Ok(Some(Resolved::Owned(Some(it).into()))),
                None => {}
            }
        }
        let resolved = if let Some(payload) = signal.payload()
            && let Some(given) = payload.downcast_ref()
        {
            Resolved::Given(given)
        } else {
            let named = match admit_fields(signal, M::OwnSignal::NAMES, Self::TABLES) {
                Ok(Some((id, fields))) if const { !M::OwnSignal::FIELDS.is_empty() } => {
                    from_fields::<M>(signal, id, &fields)?
                }
                Ok(_) => M::OwnSignal::from_name(signal.name()),
                Err(problem) => return Err(problem),
            };
            let Some(named) = named else {
                let Some(problem) = refusal(signal, M::NAME, M::OwnSignal::NAMES) else {
                    return Ok(None);
                };
                return Err(problem);
            };
            Resolved::Named(named)
        };
        if const { !M::SHAPE.private.is_empty() }
            && Self::is_private::<M::OwnSignal>(resolved.get())
        {
            return Err(private(signal.name()));
        }
        Ok(Some(resolved))
    }

    fn signal_id(signal: &Self::Signal<'_>) -> SignalId {
        M::OwnSignal::id(signal.get())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(
        &self,
        machine: &mut M,
        (): &mut (),
        input: Input<'_, Self::Signal<'_>>,
        context: &mut Lent<'_, '_, '_, F>,
        env: CallEnv<'_, M::Entity>,
    ) -> Outcome<HookError> {
        let Outcome { acted, has_changed, error } = match input {
            Input::Signal(signal) if const { M::OwnSignal::HAS_OWNED } => match own::<M>(signal) {
                Ok(Some(signal)) => machine.step_owned(signal, context, env),
                Ok(None) => machine.step(input.map(Resolved::get), context, env),
                Err(problem) => return Outcome::refused(Some(HookError::displayed(problem))),
            },
            _ => machine.step(input.map(Resolved::get), context, env),
        };
        Outcome { acted, has_changed, error: error.map(HookError::new) }
    }
}

/// Machines with the same types of data share this.
#[inline]
fn unbox<T: Any>(data: Box<dyn Any + Send>) -> Option<T> {
    data.downcast().ok().map(|data| *data)
}

/// The signal, or else a copy, unless the machine can make do with borrowing it.
fn own<M: Compiled>(signal: &Resolved<'_, M::Signal>) -> Result<Option<M::Signal>, Undeliverable> {
    let shared = match signal {
        Resolved::Owned(signal) => return Ok(signal.take()),
        shared if M::OwnSignal::is_owned(shared.get()) => shared.get(),
        _ => return Ok(None),
    };
    M::OwnSignal::copy(shared).map(Some).ok_or_else(|| {
        let (machine, name) = (M::NAME, M::OwnSignal::name(shared));
        Undeliverable::new(format!(
            "`{machine}` takes the payload of `{name}`, but this one is shared and is not `Clone`; `emit` it to one machine"
        ))
    })
}

/// The signal with these fields, unless its payload is more than fields.
fn from_fields<M: Compiled>(
    signal: &dyn Signal,
    id: SignalId,
    fields: &Fields,
) -> Result<Option<M::Signal>, Undeliverable> {
    let built = M::OwnSignal::from_fields(id, fields);
    if let Some(built) = &built {
        let mut misfit = None;
        M::OwnSignal::each_field(built, &mut |place, value, _| {
            if misfit.is_none() && value.as_int().is_some() && value.bits() != fields[place] {
                misfit = Some(place);
            }
        });
        if let Some(place) = misfit {
            return Err(too_large(
                signal,
                M::OwnSignal::FIELDS[id.index()][place].0,
                fields[place],
            ));
        }
    }
    Ok(built)
}

/// The id and the fields of a signal that the template knows, if that is sent as a name and fields.
fn admit_fields(
    signal: &dyn Signal,
    signals: &[&str],
    labels: &dyn Labels,
) -> Result<Option<(SignalId, Fields)>, Undeliverable> {
    if signal.bare_name().is_some() {
        return Ok(None);
    }
    let id = signals.iter().position(|&name| name == signal.name()).map(SignalId::new);
    let mut has_fields = false;
    signal.each_field(&mut |_, _| has_fields = true);
    let Some(id) = id.filter(|_| has_fields && signal.enum_name().is_none()) else {
        return Ok(None);
    };
    refuse_surplus(signal, id, labels)?;
    Ok(Some((id, admit(signal, id, labels)?.unwrap_or_default())))
}

#[cold]
fn too_large(signal: &dyn Signal, field: &str, bits: u64) -> Undeliverable {
    let (name, value) = (signal.name(), bits.cast_signed());
    Undeliverable::new(format!("the field `{field}` of `{name}` cannot hold {value}"))
}

/// Says what is wrong with a signal that a machine cannot take. A name that it never mentions is no mistake.
#[cold]
fn refusal(signal: &dyn Signal, machine: &str, signals: &[&str]) -> Option<Undeliverable> {
    let name = signal.name();
    let has_payload = signals.contains(&name);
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
