//! The results of the functions that `fsm!` binds to commands.

use core::convert::Infallible;

use fsm_core::Progress;

/// What a bound command may return: the same as in `Bindings`, with the template's error type.
#[diagnostic::on_unimplemented(
    message = "a command must return `()`, `bool`, `Progress` or a `Result` of the template's `error`, but this returns `{Self}`",
    note = "to return errors, add `error: YourType` beside `commands`"
)]
#[doc(hidden)]
pub trait Success<E> {
    fn into_result(self) -> Result<Progress, E>;
}

impl<E> Success<E> for () {
    #[inline]
    fn into_result(self) -> Result<Progress, E> {
        Ok(Progress::Success)
    }
}

impl<E> Success<E> for bool {
    #[inline]
    fn into_result(self) -> Result<Progress, E> {
        Ok(self.into())
    }
}

impl<E> Success<E> for Progress {
    #[inline]
    fn into_result(self) -> Result<Progress, E> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Success<E>, E> Success<E> for Result<T, E> {
    #[inline]
    fn into_result(self) -> Result<Progress, E> {
        self?.into_result()
    }
}

#[diagnostic::do_not_recommend]
impl<E> Success<E> for super::hook_values::Never {
    fn into_result(self) -> Result<Progress, E> {
        self
    }
}

/// Runs a command of a vocabulary.
///
/// # Errors
///
/// The command's own.
#[inline]
pub fn attempt<E, R: Success<E>>(run: impl FnOnce() -> R) -> Result<Progress, E> {
    run().into_result()
}

/// What a command says in a vocabulary that has no `error`.
#[inline]
#[must_use]
pub fn infallible(Ok(progress): Result<Progress, Infallible>) -> Progress {
    progress
}

/// Runs a bound command or the action of a node, and gives what it says and its error. An error counts as failing.
#[inline]
pub fn command<E, R: Success<E>>(run: impl FnOnce() -> R) -> (Progress, Option<E>) {
    run()
        .into_result()
        .map_or_else(|error| (Progress::Failure, Some(error)), |success| (success, None))
}
