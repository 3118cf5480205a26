//! Driving a generated machine that runs on its own.

use core::task::{Poll, Waker};

use fsm_core::{BudgetSpent, Cells, Input, Life, would_take};

use super::futures::{next_result, pending};
use super::instance::Instance;
use super::template::{Tables, TemplateOf};
use super::traits::{Awaited, Compiled, Step};
use super::view::MachineRef;
use crate::call::{CallEnv, Outcome};
use crate::chart::labels::Labels;
use crate::chart::place_error::PlaceError;
use crate::chart::variables::note_write;
use crate::drive::view::{fault_message, first_leaf};
use crate::machine::variables::write_all;
use crate::machine::variant::Variant;
use crate::machine::{id_of, state_of};
use crate::standalone::traits::{GoesTo, Receives, Standalone};
use crate::standalone::{self, NOW, Owner};

/// Runs one input.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn run_alone<M: Step<C, G>, C: ?Sized, G>(
    machine: &mut M,
    input: Input<'_, G>,
    context: &mut C,
    owner: Owner<'_, '_, M::Entity>,
) -> Outcome<M::Error> {
    call(
        machine,
        owner,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |machine, env| machine.step(input, context, env),
    )
}

/// # Panics
///
/// With debug assertions, if the machine faults or a planner gives up. The call has no result that
/// could say so.
#[cfg_attr(not(debug_assertions), inline(always))]
fn call<M: Compiled, T>(
    machine: &mut M,
    owner: Owner<'_, '_, M::Entity>,
    step: impl FnOnce(&mut M, CallEnv<'_, M::Entity>) -> T,
) -> T {
    let was_running = machine.instance().life.is_running();
    let (outcome, spent) =
        standalone::call(machine, |machine| &mut machine.instance_mut().life, owner, step);
    if M::HAS_DEBUG_ASSERTIONS && was_running {
        assert_sound_machine(machine, spent);
    }
    outcome
}

#[inline]
fn assert_sound_machine<M: Compiled>(machine: &M, spent: Option<BudgetSpent>) {
    let Instance { cells, life, .. } = machine.instance();
    assert_sound(M::NAME, TemplateOf::<M>::TABLES, cells, *life, M::broken_invariant(cells), spent);
}

#[inline]
fn assert_sound(
    name: &str,
    labels: &Tables,
    cells: &dyn Cells,
    life: Life,
    invariant: Option<usize>,
    spent: Option<BudgetSpent>,
) {
    if let Some(fault) = life.status().fault() {
        panic!("`{name}` {}", fault_message(fault, invariant, labels, cells));
    }
    if let Some(spent) = spent {
        panic!("`{name}`, in `{}`: {spent}", first_leaf(labels, cells));
    }
}

/// Sets the template's variables.
pub fn set_vars<M: Compiled>(machine: &mut M, vars: M::Vars) {
    if write_vars(machine, &vars) && M::HAS_DEBUG_ASSERTIONS {
        assert_sound_machine(machine, None);
    }
}

/// Sets them in a machine that has started, and tells whether that has stopped it.
pub(super) fn write_vars<M: Compiled>(machine: &mut M, vars: &M::Vars) -> bool {
    let Instance { cells, life, .. } = machine.instance_mut();
    write_all(*M::SHAPE, cells, vars);
    life.leave_proof();
    let is_broken = note_write(*M::SHAPE, cells, *life) && M::broken_invariant(cells).is_some();
    if is_broken {
        life.violate();
    }
    is_broken
}

/// Whether a transition would take a signal at once.
pub fn can<M: Step<C, G>, C: ?Sized, G>(machine: &mut M, signal: &G, context: &mut C) -> bool {
    !TemplateOf::<M>::is_private::<M::Variants>(signal)
        && would_take(
            machine,
            M::Variants::id(signal),
            |machine, cause, from| MachineRef::standalone(machine).by_id().listener(cause, from),
            |machine, transition| {
                run_alone(machine, Input::Guard(signal, transition), context, Owner::alone(None))
                    .acted
            },
        )
}

/// Sends a signal.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn emit<M: Step<C, G>, C: ?Sized, G>(
    machine: &mut M,
    signal: G,
    context: &mut C,
    owner: Owner<'_, '_, M::Entity>,
) -> M::Output<bool> {
    let Outcome { acted, error, .. } = send(machine, signal, context, owner);
    M::output(acted, error)
}

/// # Panics
///
/// With debug assertions, if the signal is private.
#[cfg_attr(not(debug_assertions), inline(always))]
fn send<M: Step<C, G>, C: ?Sized, G>(
    machine: &mut M,
    signal: G,
    context: &mut C,
    owner: Owner<'_, '_, M::Entity>,
) -> Outcome<M::Error> {
    // The constants spare most machines the code of these branches.
    if const { !M::SHAPE.private.is_empty() } && M::SHAPE.is_private(M::Variants::id(&signal)) {
        assert!(
            !M::HAS_DEBUG_ASSERTIONS,
            "`{}` is private, so only `{}` itself may raise it",
            M::Variants::name(&signal),
            M::NAME
        );
        return Outcome::refused(None);
    }
    if const { M::Variants::HAS_OWNED } {
        return call(machine, owner, |machine, env| machine.step_owned(signal, context, env));
    }
    run_alone(machine, Input::Signal(&signal), context, owner)
}

/// Sends a signal by its name.
pub fn emit_named<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    name: &str,
    context: &mut C,
    owner: Owner<'_, '_, M::Entity>,
) -> M::Output<bool> {
    match TemplateOf::<M>::NEW.signal(name) {
        Some(signal) => emit(machine, signal, context, owner),
        None => M::output(false, None),
    }
}

/// Advances by one tick.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn tick<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    context: &mut C,
    owner: Owner<'_, '_, M::Entity>,
) -> M::Output<()> {
    M::output((), machine.tick_for(context, owner).err())
}

/// Advances by that many ticks.
pub fn advance<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    ticks: u64,
    context: &mut C,
    owner: Owner<'_, '_, M::Entity>,
) -> M::Output<()> {
    M::output((), machine.advance_for(ticks, context, owner).err())
}

/// Cancels the machine.
#[inline]
pub fn cancel<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    context: &mut C,
    owner: Owner<'_, '_, M::Entity>,
) -> M::Output<bool> {
    let Outcome { acted, error, .. } = run_alone(machine, Input::Cancel, context, owner);
    M::output(acted, error)
}

/// Sends the machine to a state.
///
/// # Errors
///
/// If that would enter a state that needs what only a transition can give it.
pub fn go_to<M: Step<C>, C: ?Sized>(
    machine: &mut M,
    state: M::State,
    context: &mut C,
) -> Result<M::Output<bool>, PlaceError<M::State>> {
    machine.go_to_for(state, context, Owner::alone(None))
}

impl<M: Compiled + Step<C>, C: ?Sized> GoesTo<C, M::State> for M {
    type Result = Result<<M as crate::Machine>::Output<bool>, PlaceError<M::State>>;

    fn go_to_for(
        &mut self,
        state: M::State,
        context: &mut C,
        owner: Owner<'_, '_, <M as crate::Machine>::Entity>,
    ) -> Self::Result {
        <dyn Labels>::check_jump(TemplateOf::<M>::TABLES, id_of(state), &self.instance().cells)
            .map_err(|error| error.map(state_of))?;
        let Outcome { acted, error, .. } =
            run_alone(self, Input::GoTo(id_of(state)), context, owner);
        Ok(<M as Compiled>::output(acted, error))
    }
}

impl<M: Compiled + Step<C>, C: ?Sized> Standalone<C> for M {
    type Entity = M::Entity;
    type Error = M::Error;
    type Output<T> = M::Output<T>;

    fn output<T: Default>(result: Result<T, M::Error>) -> M::Output<T> {
        match result {
            Ok(value) => <M as Compiled>::output(value, None),
            Err(error) => <M as Compiled>::output(T::default(), Some(error)),
        }
    }

    #[inline]
    fn runs(&self) -> bool {
        self.instance().life.is_running()
    }

    fn is_woken(&self) -> bool {
        let Instance { cells, state_data, .. } = self.instance();
        pending::<M>(cells, state_data).any(Awaited::is_woken)
    }

    fn ticks_until_needed(&self) -> Option<u64> {
        self.wake(NOW).ticks()
    }

    fn skip(&mut self, ticks: u64) {
        self.age(ticks);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tick_for(
        &mut self,
        context: &mut C,
        owner: Owner<'_, '_, M::Entity>,
    ) -> Result<(), M::Error> {
        if self.instance().life.is_running() {
            self.age(1);
        }
        run_alone(self, Input::Tick, context, owner).error.map_or(Ok(()), Err)
    }

    fn cancel_for(
        &mut self,
        context: &mut C,
        owner: Owner<'_, '_, M::Entity>,
    ) -> Result<bool, M::Error> {
        run_alone(self, Input::Cancel, context, owner).into_result()
    }

    fn poll_futures(
        &mut self,
        waker: &Waker,
        context: &mut C,
    ) -> Poll<Option<Result<(), M::Error>>> {
        let Instance { cells, state_data, life, .. } = self.instance();
        let pending = pending::<M>(cells, state_data).filter(|_| life.is_running());
        if pending.inspect(|it| it.notify(waker)).count() == 0 {
            return Poll::Ready(None);
        }
        // A future that panics stops the machine, as a hook does.
        let result = call(self, Owner::alone(None), |machine, _| {
            next_result::<M>(&machine.instance().cells, &machine.instance().state_data)
        });
        let Some(signal) = result else { return Poll::Pending };
        Poll::Ready(Some(send(self, signal, context, Owner::alone(None)).into_result().map(drop)))
    }
}

impl<M: Compiled + Step<C, G> + Standalone<C>, C: ?Sized, G> Receives<C, G> for M
where
    M: Standalone<C, Entity = <M as crate::Machine>::Entity, Error = <M as crate::Machine>::Error>,
{
    fn emit_for(
        &mut self,
        signal: G,
        context: &mut C,
        owner: Owner<'_, '_, <M as crate::Machine>::Entity>,
    ) -> Result<bool, <M as crate::Machine>::Error> {
        send(self, signal, context, owner).into_result()
    }
}
