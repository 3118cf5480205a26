//! What a bound command may return.

use std::any::Any;
use std::fmt::Debug;

use fsm_core::Progress;

use crate::hook::error::HookError;

/// What a bound command may return: `()`, a `bool` for its success, a [`Progress`], or a `Result`. An error counts
/// as failing, and also reaches the caller. Nothing else may implement it.
#[diagnostic::on_unimplemented(
    message = "a command must return `()`, `bool`, `Progress` or a `Result` of one, but this returns `{Self}`"
)]
pub trait CommandResult {
    /// Whether the command succeeded. Outside a behavior, one that is running has not.
    #[doc(hidden)]
    fn into_result(self) -> Result<Progress, HookError>;
}

impl CommandResult for () {
    #[inline]
    fn into_result(self) -> Result<Progress, HookError> {
        Ok(Progress::Success)
    }
}

impl CommandResult for bool {
    #[inline]
    fn into_result(self) -> Result<Progress, HookError> {
        Ok(self.into())
    }
}

impl CommandResult for Progress {
    #[inline]
    fn into_result(self) -> Result<Progress, HookError> {
        Ok(self)
    }
}

impl<T: CommandResult, X: Any + Debug + Send + Sync> CommandResult for Result<T, X> {
    fn into_result(self) -> Result<Progress, HookError> {
        self.map_err(HookError::new)?.into_result()
    }
}
