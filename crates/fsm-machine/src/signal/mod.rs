//! Signals, in the forms that a runtime takes.

mod handed;
mod named;
mod queued;
mod undeliverable;

use std::any::Any;
use std::borrow::Borrow;

use fsm_core::{Fields, Number};

pub use self::handed::hand_over;
use self::handed::hand_over_if;
pub use self::named::NamedSignal;
use self::queued::PayloadMethods;
pub use self::queued::Queued;
pub use self::undeliverable::Undeliverable;
pub(crate) use self::undeliverable::{admit, private, refuse_surplus};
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

    /// As [`hand_over`].
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hand_over<T>(self, deliver: impl FnOnce(&dyn Signal) -> T) -> T
    where
        Self: Sized,
    {
        deliver(&self)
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
        if const { !S::FIELDS.is_empty() } {
            S::each_field(self.borrow(), &mut |place, value, _| {
                tell(S::FIELDS[S::id(self.borrow()).index()][place].0, value);
            });
        }
    }

    fn bare_name(&self) -> Option<&str> {
        if S::has_payload(self.borrow()) { None } else { Some(S::name(self.borrow())) }
    }

    fn is_opaque(&self) -> bool {
        (const { S::HAS_PAYLOADS })
            && S::has_payload(self.borrow())
            && (S::FIELDS.is_empty()
                || S::from_fields(S::id(self.borrow()), &Fields::default()).is_none())
    }

    fn enum_name(&self) -> Option<&'static str> {
        Some(std::any::type_name::<S::Enum>())
    }

    fn try_clone(&self) -> Option<Queued> {
        if const { !S::HAS_PAYLOADS } {
            Some(Queued::without_payload(self, S::name(self.borrow())))
        } else if S::NAMES.contains(&Signal::name(self)) {
            Some(S::from(S::copy(self.borrow())?).into_queued())
        } else {
            Signal::name(self).try_clone()
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hand_over<T>(self, deliver: impl FnOnce(&dyn Signal) -> T) -> T {
        if const { S::HAS_OWNED } {
            hand_over_if(S::is_owned(self.borrow()), self, deliver)
        } else {
            deliver(&self)
        }
    }

    fn move_payload(self, place: &mut dyn PayloadPlace) -> Option<Self> {
        let Some(place) = (place as &mut dyn Any).downcast_mut::<Option<S::Enum>>() else {
            return Some(self);
        };
        *place = Some(self.into());
        None
    }

    fn into_queued(self) -> Queued {
        let mut queued = Queued::without_payload(&self, S::name(self.borrow()));
        if const { S::HAS_PAYLOADS } && S::has_payload(self.borrow()) {
            queued.carry(Box::<S::Enum>::new(self.into()), PayloadMethods::of::<S>());
        }
        queued
    }
}

/// Where a machine wants a payload put: an `Option` of its enum.
#[doc(hidden)]
pub trait PayloadPlace: Any {
    /// Gives the payload back if it has another type.
    fn fill(&mut self, payload: Box<dyn Any + Send>) -> Option<Box<dyn Any + Send>>;
}

impl<S: Any> PayloadPlace for Option<S> {
    fn fill(&mut self, payload: Box<dyn Any + Send>) -> Option<Box<dyn Any + Send>> {
        payload.downcast().map(|payload| *self = Some(*payload)).err()
    }
}
