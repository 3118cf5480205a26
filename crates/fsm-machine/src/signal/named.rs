//! A signal that is put together at run time.

use std::any::Any;
use std::sync::Arc;

use fsm_core::Number;
use smol_str::SmolStr;

use super::Signal;
use super::queued::{Payload, PayloadMethods, Queued};

/// A signal's name, its fields, and perhaps a payload of any type for the functions of a loaded machine. It
/// converts from a string.
///
/// ```
/// use fsm_runtime::{NamedSignal, Runtime, fsm};
///
/// fsm! {
///     Vase for () {
///         signals: [Hit { damage: i64 }],
///         initial: Whole,
///         states: [
///             { name: Whole, transitions: [{ on: Hit, if: "damage > 2", to: Broken }] },
///             { name: Broken, final: true },
///         ],
///     }
/// }
///
/// let mut runtime = Runtime::<()>::new();
/// runtime.init("vase", Vase::TEMPLATE, &mut ())?;
/// assert!(runtime.emit("vase", NamedSignal::new("Hit").with_field("damage", 3), &mut ())?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NamedSignal {
    name: SmolStr,
    fields: Vec<(SmolStr, Number)>,
    payload: Option<Arc<dyn Any + Send + Sync>>,
}

impl NamedSignal {
    /// The signal with this name.
    #[must_use]
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), fields: Vec::new(), payload: None }
    }

    /// Gives a value to one of the fields that the template's `signals` declares, in either engine.
    #[must_use]
    pub fn with_field(mut self, name: &str, value: impl Into<Number>) -> Self {
        self.fields.retain(|(earlier, _)| earlier != name);
        self.fields.push((name.into(), value.into()));
        self
    }

    /// Adds a payload, which bound functions read with `cx.fsm.payload::<T>()`.
    #[must_use]
    pub fn with_payload<T: Any + Send + Sync>(self, payload: T) -> Self {
        Self { payload: Some(Arc::new(payload)), ..self }
    }
}

impl<S: AsRef<str> + ?Sized> From<&S> for NamedSignal {
    fn from(name: &S) -> Self {
        Self::new(name.as_ref())
    }
}

impl Signal for NamedSignal {
    fn name(&self) -> &str {
        &self.name
    }

    fn payload(&self) -> Option<&dyn Any> {
        self.payload.as_deref().map(|payload| payload as _)
    }

    fn each_field(&self, tell: &mut dyn FnMut(&str, Number)) {
        self.fields.iter().for_each(|(name, value)| tell(name, *value));
    }

    fn bare_name(&self) -> Option<&str> {
        (self.fields.is_empty() && self.payload.is_none()).then(|| self.name())
    }

    fn try_clone(&self) -> Option<Queued> {
        Some(self.clone().into_queued())
    }

    fn into_queued(self) -> Queued {
        Queued {
            is_opaque: self.is_opaque(),
            name: self.name,
            fields: self.fields,
            payload: self.payload.map(Payload::Shared),
            enum_name: None,
            methods: PayloadMethods::NONE,
        }
    }
}
