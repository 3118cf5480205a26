//! A vocabulary in a compiled machine.

use core::marker::PhantomData;

use fsm_core::Argument;

use super::arguments::Arguments;
use super::traits::{Function, Term};
use crate::compiled::run::{ListedOn, Run};
use crate::compiled::traits::Compiled;
use crate::machine::variant::Variant;

/// One use of a term, with the arguments that `fsm!` has read. Generated code keeps it in a `static`.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "users never hold one")]
pub struct TermUse<V: Term<N>, const N: usize> {
    #[cfg(feature = "std")]
    values: std::sync::OnceLock<V::Values>,
    vocabulary: PhantomData<fn() -> V>,
}

impl<V: Term<N>, const N: usize> TermUse<V, N> {
    #[must_use]
    #[expect(clippy::new_without_default, reason = "it is only for a `static`")]
    pub const fn new() -> Self {
        Self {
            #[cfg(feature = "std")]
            values: std::sync::OnceLock::new(),
            vocabulary: PhantomData,
        }
    }

    /// Values that own something are made once. The others are made here, where the optimiser sees constants.
    #[inline]
    #[cfg_attr(not(feature = "std"), expect(clippy::unused_self))]
    pub(super) fn with_values<R>(
        &self,
        arguments: &[Argument<'_>],
        run: impl FnOnce(&V::Values) -> R,
    ) -> R {
        let make = || V::values(&mut Arguments::new(arguments));
        #[cfg(feature = "std")]
        if core::mem::needs_drop::<V::Values>() {
            return run(self.values.get_or_init(make));
        }
        run(&make())
    }

    /// Runs a command, a predicate or an input whose state has been active for that many ticks.
    #[inline]
    pub fn call<M: Compiled<Entity = V::Entity>, C: ?Sized, S: Variant>(
        &self,
        arguments: &[Argument<'_>],
        (ticks, listed): (u64, ListedOn),
        run: &mut Run<'_, M, C, S::Enum>,
    ) -> V::Output
    where
        V: Function<C, N>,
    {
        self.with_values(arguments, |values| {
            run.cx(ticks, listed, ()).lend::<S, _>(|cx| V::call(cx, values))
        })
    }
}
