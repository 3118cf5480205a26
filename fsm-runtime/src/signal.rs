//! Signals, in the forms that a runtime takes.

use std::any::Any;

use smol_str::SmolStr;

use crate::machine::Variant;

/// Something to send to a machine: a name, a generated signal enum, or a [`Message`].
///
/// Any form reaches any machine. A compiled machine takes its own enum as it is, and everything
/// else by name. The functions of a loaded machine can read the payload, which for a generated enum
/// is the enum itself.
pub trait Signal {
    /// The signal's name.
    fn name(&self) -> &str;

    /// What it carries.
    fn payload(&self) -> Option<&dyn Any> {
        None
    }

    /// Whether its name says all that there is to it.
    #[doc(hidden)]
    fn is_bare(&self) -> bool {
        self.payload().is_none()
    }

    /// The signal in a form that can wait in the queue of requests.
    fn into_message(self) -> Message
    where
        Self: Sized,
    {
        Message { name: self.name().into(), payload: None }
    }
}

impl Signal for &str {
    fn name(&self) -> &str {
        self
    }
}

impl Signal for String {
    fn name(&self) -> &str {
        self
    }
}

impl Signal for &String {
    fn name(&self) -> &str {
        self
    }
}

impl<S: Variant + Any + Send> Signal for S {
    fn name(&self) -> &str {
        Variant::name(self)
    }

    fn payload(&self) -> Option<&dyn Any> {
        Some(self)
    }

    fn is_bare(&self) -> bool {
        !self.has_payload()
    }

    fn into_message(self) -> Message {
        let name = SmolStr::new_static(Variant::name(&self));
        Message { name, payload: self.has_payload().then(|| Box::new(self) as _) }
    }
}

/// A signal's name with a payload of any type, for the functions of a loaded machine.
#[derive(Debug)]
pub struct Message {
    name: SmolStr,
    payload: Option<Box<dyn Any + Send>>,
}

impl Message {
    /// The signal `name`, carrying `payload`.
    pub fn new(name: &str, payload: impl Any + Send) -> Self {
        Self { name: name.into(), payload: Some(Box::new(payload)) }
    }
}

impl Signal for Message {
    fn name(&self) -> &str {
        &self.name
    }

    fn payload(&self) -> Option<&dyn Any> {
        self.payload.as_deref().map(|payload| payload as _)
    }

    fn into_message(self) -> Message {
        self
    }
}
