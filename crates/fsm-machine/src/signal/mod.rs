//! Signals, in the forms that a runtime takes.

mod handed;
mod queued;
mod refusal;

use std::any::Any;
use std::borrow::Borrow;
use std::sync::Arc;

use fsm_core::{Fields, Number};
use smol_str::SmolStr;

pub use self::handed::{PayloadPlace, hand_over};
pub use self::queued::Queued;
use self::queued::{Payload, PayloadMethods};
pub use self::refusal::Undeliverable;
pub(crate) use self::refusal::{admit, private, refuse_surplus};
use crate::machine::variant::Variant;

/// Something to send to a machine: a name, a generated signal enum, or a [`NamedSignal`]. Nothing
/// else can implement it.
///
/// A compiled machine takes its own enum as it is, and everything else by name. What it can never take
/// that way is [`Undeliverable`]. The functions of a loaded machine can read the payload, which for a generated enum
/// is the enum itself.
pub trait Signal {
    /// The signal's name.
    fn name(&self) -> &str;

    /// What it carries.
    fn payload(&self) -> Option<&dyn Any> {
        None
    }

    /// Tells of each field that an expression could read.
    #[doc(hidden)]
    fn each_field(&self, _tell: &mut dyn FnMut(&str, Number)) {}

    /// Its name, if that is all there is to it. For most signals this one dynamic call is all the checking that they need.
    #[doc(hidden)]
    fn bare_name(&self) -> Option<&str> {
        Some(self.name())
    }

    /// Whether it carries more than the fields that an expression could read.
    #[doc(hidden)]
    fn is_opaque(&self) -> bool {
        self.payload().is_some()
    }

    /// The name of its type, if it is a generated enum.
    #[doc(hidden)]
    fn enum_name(&self) -> Option<&'static str> {
        None
    }

    /// A copy that can wait in a queue, unless its payload is not `Clone`.
    fn try_clone(&self) -> Option<Queued>;

    /// Whether a machine may want to own its payload.
    #[doc(hidden)]
    fn is_movable(&self) -> bool {
        false
    }

    /// Puts its payload in `place` if that is for its type, and otherwise gives itself back.
    #[doc(hidden)]
    fn move_payload(self, _place: &mut dyn PayloadPlace) -> Option<Self>
    where
        Self: Sized,
    {
        Some(self)
    }

    /// The same for a signal that has been [handed over](hand_over).
    #[doc(hidden)]
    fn give_payload(&self, _place: &mut dyn PayloadPlace) {}

    /// The same signal, in a form that can wait in a queue.
    fn into_queued(self) -> Queued
    where
        Self: Sized;
}

macro_rules! text_signals {
    ($($text:ty),*) => {$(
        impl Signal for $text {
            fn name(&self) -> &str {
                self
            }

            fn try_clone(&self) -> Option<Queued> {
                Some(Queued::new(self.name().into(), None))
            }

            fn into_queued(self) -> Queued {
                Queued::new(self.into(), None)
            }
        }
    )*};
}

text_signals!(&str, String, &String);

impl<S: Variant<Enum: Any + Send> + Any + Send> Signal for S {
    fn name(&self) -> &str {
        S::name(self.borrow())
    }

    fn payload(&self) -> Option<&dyn Any> {
        Some(<S as Borrow<S::Enum>>::borrow(self))
    }

    fn each_field(&self, tell: &mut dyn FnMut(&str, Number)) {
        S::each_field(self.borrow(), &mut |place, value, _| {
            tell(S::FIELDS[S::id(self.borrow()).index()][place].0, value);
        });
    }

    fn bare_name(&self) -> Option<&str> {
        (!S::has_payload(self.borrow())).then(|| S::name(self.borrow()))
    }

    fn is_opaque(&self) -> bool {
        S::has_payload(self.borrow())
            && (S::FIELDS.is_empty()
                || S::from_fields(S::id(self.borrow()), &Fields::default()).is_none())
    }

    fn enum_name(&self) -> Option<&'static str> {
        Some(std::any::type_name::<S::Enum>())
    }

    fn try_clone(&self) -> Option<Queued> {
        let is_named = S::NAMES.contains(&Signal::name(self));
        if is_named {
            Some(S::from(S::copy(self.borrow())?).into_queued())
        } else {
            Signal::name(self).try_clone()
        }
    }

    #[inline]
    fn is_movable(&self) -> bool {
        S::HAS_OWNED && S::is_owned(self.borrow())
    }

    fn move_payload(self, place: &mut dyn PayloadPlace) -> Option<Self> {
        let Some(place) = (place as &mut dyn Any).downcast_mut::<Option<S::Enum>>() else {
            return Some(self);
        };
        *place = Some(self.into());
        None
    }

    fn into_queued(self) -> Queued {
        let (name, enum_name) = (SmolStr::new_static(S::name(self.borrow())), self.enum_name());
        let mut fields = Vec::new();
        Signal::each_field(&self, &mut |name, value| fields.push((name.into(), value)));
        let (is_opaque, has_payload) = (self.is_opaque(), S::has_payload(self.borrow()));
        let payload = has_payload.then(|| Box::<S::Enum>::new(self.into()) as _);
        let methods = PayloadMethods::of::<S>();
        Queued { fields, enum_name, is_opaque, methods, ..Queued::new(name, payload) }
    }
}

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
