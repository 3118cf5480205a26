//! What an embedded machine needs of either engine.

use fsm_core::{CellKind, Cells, CellsMut, Input, Shape, StateId, Status, View, Wake};

use crate::machine::{Compiled, Outcome};
use crate::registry::{Fits, Runnable};
use crate::standalone::{self, Visit};
use crate::{Context, HookError, Lent, State};

/// The parts of a machine that need no context.
#[expect(missing_docs, reason = "each is the method of that name in either engine")]
pub trait Guest {
    /// What keeps the shape alive while the machine is borrowed for a step.
    type Chart;

    fn chart(&self) -> Self::Chart;

    fn shape(chart: &Self::Chart) -> Shape<'_>;

    fn look<T>(&self, now: u64, ask: impl FnOnce(View<'_, dyn Cells + '_>) -> T) -> T;

    fn state_name(&self, state: StateId) -> &str;

    fn status(&self) -> Status;

    fn wake(&self, now: u64) -> Wake;

    fn hop_wait(&self) -> Option<u64>;

    fn hop(&mut self, now: u64) -> bool;

    fn seed(&mut self, seed: u64);
}

/// A machine that takes the context `F`, the entities `E` and the signals `S`.
#[diagnostic::on_unimplemented(
    message = "the hooks of `{Self}` do not take the context `{F}`",
    note = "a machine runs with the type that follows `for` in its `fsm!`"
)]
pub trait Guided<F: Context + ?Sized, E, S>: Guest {
    /// Runs one input.
    fn step(
        &mut self,
        input: Input<'_, S>,
        context: &mut Lent<'_, '_, '_, F>,
        visit: Visit<'_, '_, E>,
    ) -> Outcome<HookError>;
}

impl<M: Compiled> Guest for M {
    type Chart = ();

    fn chart(&self) {}

    fn shape((): &()) -> Shape<'_> {
        M::SHAPE
    }

    #[inline]
    fn look<T>(&self, now: u64, ask: impl FnOnce(View<'_, dyn Cells + '_>) -> T) -> T {
        ask(View { shape: M::SHAPE, cells: &self.instance().cells, now })
    }

    fn state_name(&self, state: StateId) -> &str {
        M::State::NAMES[state.index() - 1]
    }

    #[inline]
    fn status(&self) -> Status {
        self.instance().life.status()
    }

    #[inline]
    fn wake(&self, now: u64) -> Wake {
        Compiled::wake(self, now)
    }

    #[inline]
    fn hop_wait(&self) -> Option<u64> {
        Compiled::hop_wait(self)
    }

    #[inline]
    fn hop(&mut self, now: u64) -> bool {
        Compiled::hop(self, now)
    }

    fn seed(&mut self, seed: u64) {
        if let Some(word) = M::RANDOM {
            self.instance_mut().cells.set(CellKind::Word, word, seed);
        }
    }
}

#[diagnostic::do_not_recommend]
impl<F: Context + ?Sized, E, M: Runnable<F, E>> Guided<F, E, M::Signal> for M {
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "callers know the input")]
    fn step(
        &mut self,
        input: Input<'_, M::Signal>,
        context: &mut Lent<'_, '_, '_, F>,
        Visit { now, entity, observer }: Visit<'_, '_, E>,
    ) -> Outcome<HookError> {
        let (Outcome { acted, error }, spent) = standalone::call(
            self,
            |machine| &mut machine.instance_mut().life,
            Visit { now, entity: entity.and_then(Fits::from_runtime), observer },
            #[inline(always)]
            |machine, link| crate::machine::Step::step(machine, input, context, link),
        );
        Outcome {
            acted,
            error: error.map(HookError::new).or_else(|| spent.map(HookError::displayed)),
        }
    }
}
