//! The error of a call into a machine, whatever its type.

use std::any::Any;
use std::fmt;
use std::fmt::{Debug, Display};

/// An error that an action returned.
///
/// A machine that is in no runtime has no other way to tell of trouble, so there it can also be a
/// [`Fault`](fsm_core::Fault), an [`Undeliverable`](crate::signal::Undeliverable) signal or a planner's `BudgetSpent`.
pub struct HookError(Box<dyn AnyError>);

trait AnyError: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> AnyError for T {}

/// An error that is not an action's, with its message.
struct Explained(Box<dyn AnyError>, String);

impl HookError {
    pub(crate) fn new(error: impl Any + Debug + Send + Sync) -> Self {
        Self(Box::new(error))
    }

    #[cold]
    pub(crate) fn explained(error: impl Any + Debug + Send + Sync, message: &dyn Display) -> Self {
        Self::new(Explained(Box::new(error), message.to_string()))
    }

    /// An error of an owner of your own, which shows as it displays.
    pub fn displayed(error: impl Any + Debug + Display + Send + Sync) -> Self {
        let message = error.to_string();
        Self::explained(error, &message)
    }

    /// The error, if it is a `T`.
    #[must_use]
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        let error = self.explanation().map_or(&*self.0, |Explained(error, _)| &**error);
        (error as &dyn Any).downcast_ref()
    }

    /// The error by value, if it is a `T`.
    #[must_use]
    pub fn downcast<T: Any>(self) -> Option<T> {
        let error = (self.0 as Box<dyn Any>).downcast::<Explained>();
        error.map_or_else(|error| error, |it| it.0 as _).downcast().ok().map(|error| *error)
    }

    fn explanation(&self) -> Option<&Explained> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

impl Debug for Explained {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl Debug for HookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for HookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lead = if self.explanation().is_some() { "" } else { "an action failed: " };
        write!(f, "{lead}{self:?}")
    }
}

impl std::error::Error for HookError {}
