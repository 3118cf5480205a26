//! What `fsm_vocabulary!` implements. `N` is a term's place in its vocabulary.

use super::arguments::Arguments;
use super::cx::VocabularyCx;

/// A type that `fsm_vocabulary!` declared.
#[doc(hidden)]
pub trait Declared: 'static {
    type Entity;
    type Error;
}

/// What a term takes.
#[doc(hidden)]
pub trait Term<const N: usize>: Declared {
    /// The arguments, as the game's own types.
    type Values: Send + Sync + 'static;

    fn values(arguments: &mut Arguments<'_>) -> Self::Values;
}

/// The function of a command, a predicate or an input.
#[diagnostic::on_unimplemented(
    message = "the functions of the vocabulary `{Self}` do not take the context `{C}`",
    note = "a machine or a runtime needs the type that follows `for` in `fsm_vocabulary!`"
)]
#[doc(hidden)]
pub trait Function<C: ?Sized, const N: usize>: Term<N> {
    type Output;

    fn call(cx: &mut VocabularyCx<'_, C, Self::Entity>, values: &Self::Values) -> Self::Output;
}
