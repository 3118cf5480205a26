//! What compiled and loaded machines have in common when they run on their own.

use core::task::{Poll, Waker};

use super::call::Owner;

/// A machine that runs on its own with the context `C`: one from `fsm!`, or a `LoadedMachine`. Nothing else may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine whose hooks take the context `{C}`"
)]
pub trait Standalone<C: ?Sized> {
    /// The entity that its hooks are given.
    type Entity;
    /// The error of an action.
    type Error;
    /// What a call that gives a `T` returns: that, or a `Result` of it.
    type Output<T>;

    #[doc(hidden)]
    fn output<T: Default>(result: Result<T, Self::Error>) -> Self::Output<T>;

    #[doc(hidden)]
    fn runs(&self) -> bool;

    /// Whether the next tick would poll one of its futures.
    #[doc(hidden)]
    fn is_woken(&self) -> bool {
        false
    }

    /// The ticks until one can do anything else, if one ever can.
    #[doc(hidden)]
    fn ticks_until_needed(&self) -> Option<u64>;

    /// Lets fewer ticks than that go by.
    #[doc(hidden)]
    fn skip(&mut self, ticks: u64);

    #[doc(hidden)]
    fn tick_for(
        &mut self,
        context: &mut C,
        owner: Owner<'_, '_, Self::Entity>,
    ) -> Result<(), Self::Error>;

    #[doc(hidden)]
    fn cancel_for(
        &mut self,
        context: &mut C,
        owner: Owner<'_, '_, Self::Entity>,
    ) -> Result<bool, Self::Error>;

    /// Handles the result of one of its futures. As for a stream, `None` is that it has none to wait for.
    #[doc(hidden)]
    fn poll_futures(&mut self, _: &Waker, _: &mut C) -> Poll<Option<Result<(), Self::Error>>> {
        Poll::Ready(None)
    }

    /// Runs that many ticks, and gives the first error.
    #[doc(hidden)]
    fn advance_for(
        &mut self,
        ticks: u64,
        context: &mut C,
        owner: Owner<'_, '_, Self::Entity>,
    ) -> Result<(), Self::Error> {
        run_ticks(self, ticks, context, owner, Self::is_woken)
    }
}

/// Runs that many ticks, and skips those on which a machine only waits, unless it `needs_next`.
pub(super) fn run_ticks<M: Standalone<C> + ?Sized, C: ?Sized>(
    machine: &mut M,
    mut ticks: u64,
    context: &mut C,
    mut owner: Owner<'_, '_, M::Entity>,
    needs_next: fn(&M) -> bool,
) -> Result<(), M::Error> {
    let mut result = Ok(());
    while ticks > 0 && machine.runs() {
        let next = if needs_next(machine) { Some(1) } else { machine.ticks_until_needed() };
        let idle = next.map_or(ticks, |next| ticks.min(next - 1));
        machine.skip(idle);
        if idle == ticks {
            break;
        }
        result = result.and(machine.tick_for(context, owner.reborrow()));
        ticks -= idle + 1;
    }
    result
}

/// A [`Standalone`] machine that can be sent an `S`. Nothing else may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine that takes the signals `{S}` and the context `{C}`"
)]
pub trait Receives<C: ?Sized, S>: Standalone<C> {
    #[doc(hidden)]
    fn emit_for(
        &mut self,
        signal: S,
        context: &mut C,
        owner: Owner<'_, '_, Self::Entity>,
    ) -> Result<bool, Self::Error>;
}

/// A [`Standalone`] machine that can be sent to a state that an `S` names. Nothing else may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine with the states `{S}` and the context `{C}`"
)]
pub trait GoesTo<C: ?Sized, S>: Standalone<C> {
    /// What its own `go_to` returns.
    type Result;

    #[doc(hidden)]
    fn go_to_for(
        &mut self,
        state: S,
        context: &mut C,
        owner: Owner<'_, '_, Self::Entity>,
    ) -> Self::Result;
}
