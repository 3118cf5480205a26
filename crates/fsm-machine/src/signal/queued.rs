//! A signal that waits to be delivered.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use fsm_core::Number;
use smol_str::SmolStr;

use super::handed::hand_over_if;
use super::{PayloadPlace, Signal};
use crate::machine::variant::Variant;

/// A signal that can wait in the queue of requests.
pub struct Queued {
    pub(super) name: SmolStr,
    pub(super) fields: Vec<(SmolStr, Number)>,
    pub(super) payload: Option<Payload>,
    pub(super) enum_name: Option<&'static str>,
    pub(super) is_opaque: bool,
    pub(super) methods: &'static PayloadMethods,
}

/// What can be done with a payload that is one of a compiled machine's signals.
pub(super) struct PayloadMethods {
    /// It gives nothing if a field is not `Clone`.
    copy: fn(&dyn Any) -> Option<Box<dyn Any + Send>>,
    map_entities: fn(&mut dyn Any, &mut dyn FnMut(u64) -> u64),
}

impl PayloadMethods {
    pub(super) const NONE: &Self = &Self { copy: |_| None, map_entities: |_, _| {} };

    pub(super) fn of<S: Variant<Enum: Any + Send>>() -> &'static Self {
        &Self {
            copy: |payload| Some(Box::new(S::copy(payload.downcast_ref()?)?)),
            map_entities: |payload, map| {
                if let Some(signal) = payload.downcast_mut() {
                    S::map_entities(signal, map);
                }
            },
        }
    }
}

pub(super) enum Payload {
    Owned(Box<dyn Any + Send>),
    Shared(Arc<dyn Any + Send + Sync>),
}

impl Queued {
    pub(super) fn new(name: SmolStr, payload: Option<Box<dyn Any + Send>>) -> Self {
        let payload = payload.map(Payload::Owned);
        Self {
            name,
            fields: Vec::new(),
            payload,
            enum_name: None,
            is_opaque: false,
            methods: PayloadMethods::NONE,
        }
    }

    /// All else of a generated enum's signal.
    pub(super) fn without_payload(signal: &dyn Signal, name: &'static str) -> Self {
        let mut fields = Vec::new();
        signal.each_field(&mut |name, value| fields.push((name.into(), value)));
        let (enum_name, is_opaque) = (signal.enum_name(), signal.is_opaque());
        Self { fields, enum_name, is_opaque, ..Self::new(SmolStr::new_static(name), None) }
    }

    pub(super) fn carry(&mut self, payload: Box<dyn Any + Send>, methods: &'static PayloadMethods) {
        (self.payload, self.methods) = (Some(Payload::Owned(payload)), methods);
    }

    /// Replaces the bits of each entity in its payload, as [`Driver::map_entities`](crate::drive::Driver::map_entities) does in data.
    pub fn map_entities(&mut self, map: &mut dyn FnMut(u64) -> u64) {
        if let Some(Payload::Owned(payload)) = &mut self.payload {
            (self.methods.map_entities)(&mut **payload, map);
        }
    }

    /// A signal as a recording holds it.
    #[doc(hidden)]
    #[must_use]
    pub fn from_parts(
        name: &str,
        fields: Vec<(SmolStr, Number)>,
        payload: Option<Box<dyn Any + Send>>,
        enum_name: Option<&'static str>,
        is_opaque: bool,
    ) -> Self {
        Self { fields, enum_name, is_opaque, ..Self::new(name.into(), payload) }
    }
}

impl Signal for Queued {
    fn name(&self) -> &str {
        &self.name
    }

    fn payload(&self) -> Option<&dyn Any> {
        self.payload.as_ref().map(|payload| match payload {
            Payload::Owned(payload) => &**payload as &dyn Any,
            Payload::Shared(payload) => &**payload,
        })
    }

    fn each_field(&self, tell: &mut dyn FnMut(&str, Number)) {
        self.fields.iter().for_each(|(name, value)| tell(name, *value));
    }

    fn bare_name(&self) -> Option<&str> {
        (self.fields.is_empty() && self.payload.is_none()).then(|| self.name())
    }

    fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    fn enum_name(&self) -> Option<&'static str> {
        self.enum_name
    }

    fn try_clone(&self) -> Option<Self> {
        let payload = match &self.payload {
            Some(Payload::Shared(payload)) => Some(Payload::Shared(Arc::clone(payload))),
            Some(Payload::Owned(payload)) => Some(Payload::Owned((self.methods.copy)(&**payload)?)),
            None => None,
        };
        Some(Self { name: self.name.clone(), fields: self.fields.clone(), payload, ..*self })
    }

    fn hand_over<T>(self, deliver: impl FnOnce(&dyn Signal) -> T) -> T {
        hand_over_if(matches!(self.payload, Some(Payload::Owned(_))), self, deliver)
    }

    fn move_payload(mut self, place: &mut dyn PayloadPlace) -> Option<Self> {
        self.payload = match self.payload.take() {
            Some(Payload::Owned(payload)) => Some(Payload::Owned(place.fill(payload)?)),
            other => other,
        };
        Some(self)
    }

    fn into_queued(self) -> Self {
        self
    }
}

impl fmt::Debug for Queued {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
