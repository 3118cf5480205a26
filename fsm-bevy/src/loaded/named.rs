//! The signals of loaded machines.

use std::any::Any;
use std::sync::Arc;

use fsm_runtime::Signal;

/// A signal by its name, for every loaded machine of an entity. It converts from a string.
#[derive(Clone, Debug)]
pub struct Named {
    name: String,
    payload: Option<Arc<dyn Any + Send + Sync>>,
}

impl Named {
    /// The signal with this name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), payload: None }
    }

    /// Adds a payload, which bound functions read with `cx.fsm.payload()`.
    #[must_use]
    pub fn with(self, payload: impl Any + Send + Sync) -> Self {
        Self { payload: Some(Arc::new(payload)), ..self }
    }
}

impl From<&str> for Named {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl Signal for Named {
    fn name(&self) -> &str {
        &self.name
    }

    fn payload(&self) -> Option<&dyn Any> {
        self.payload.as_deref().map(|payload| payload as _)
    }
}
