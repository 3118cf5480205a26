//! The error of an action, whatever its type.

use std::any::Any;
use std::fmt::{self, Debug};

/// An error that an action returned.
pub struct HookError(Box<dyn AnyError>);

trait AnyError: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> AnyError for T {}

impl HookError {
    pub(crate) fn new(error: impl Any + Debug + Send + Sync) -> Self {
        Self(Box::new(error))
    }

    /// The error, if it is a `T`.
    #[must_use]
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The error by value, if it is a `T`.
    #[must_use]
    pub fn downcast<T: Any>(self) -> Option<T> {
        (self.0 as Box<dyn Any>).downcast().ok().map(|error| *error)
    }
}

impl Debug for HookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for HookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an action failed: {self:?}")
    }
}

impl std::error::Error for HookError {}
