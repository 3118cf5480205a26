//! The results of the functions that `fsm!` binds to commands.

/// What a bound command may return: the same as in `Bindings`, with the template's error type.
#[diagnostic::on_unimplemented(
    message = "a command must return `()`, `bool` or a `Result` of the template's `error`, but this returns `{Self}`",
    note = "to return errors, add `error: YourType` beside `commands`"
)]
#[doc(hidden)]
pub trait Success<E> {
    fn into_result(self) -> Result<bool, E>;
}

impl<E> Success<E> for () {
    #[inline]
    fn into_result(self) -> Result<bool, E> {
        Ok(true)
    }
}

impl<E> Success<E> for bool {
    #[inline]
    fn into_result(self) -> Result<bool, E> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Success<E>, E> Success<E> for Result<T, E> {
    #[inline]
    fn into_result(self) -> Result<bool, E> {
        self?.into_result()
    }
}

#[diagnostic::do_not_recommend]
impl<E> Success<E> for super::run::Never {
    fn into_result(self) -> Result<bool, E> {
        self
    }
}

/// Runs a bound command, and gives its success and its error. An error counts as failing.
#[inline]
pub fn command<E, R: Success<E>>(run: impl FnOnce() -> R) -> (bool, Option<E>) {
    run().into_result().map_or_else(|error| (false, Some(error)), |success| (success, None))
}
