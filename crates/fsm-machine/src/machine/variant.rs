//! What `fsm!` implements for a machine's signals.

use core::borrow::Borrow;

use fsm_core::{Fields, Number, SignalId, Type};

#[cfg(feature = "save")]
use crate::save::payload::PayloadData;

/// A machine's `…Signal` type: the enum of its signals, or a wrapper where that enum is the user's.
#[doc(hidden)]
pub trait Variant: Sized + Borrow<Self::Enum> + From<Self::Enum> + Into<Self::Enum> {
    type Enum;

    /// Every signal's name, by its id.
    const NAMES: &'static [&'static str];
    /// By signal, as far as any has some, the fields that expressions can read.
    const FIELDS: &'static [&'static [(&'static str, Type)]] = &[];
    /// Whether any signal [has a payload](Self::has_payload).
    const HAS_PAYLOADS: bool = false;
    /// Whether any signal [is owned](Self::is_owned).
    const HAS_OWNED: bool = false;

    fn name(signal: &Self::Enum) -> &'static str;

    #[inline]
    #[must_use]
    fn has_payload(_: &Self::Enum) -> bool {
        false
    }

    /// The signal with this name, unless it has a payload.
    fn from_name(name: &str) -> Option<Self::Enum>;

    /// Whether a hook takes its payload by value or by `&mut`, so that the machine cannot just borrow it.
    #[inline]
    #[must_use]
    fn is_owned(_: &Self::Enum) -> bool {
        false
    }

    /// A copy, if all its fields are `Clone`.
    #[must_use]
    fn copy(signal: &Self::Enum) -> Option<Self::Enum> {
        Self::copy_numbers(signal)
    }

    /// Replaces the bits of each entity in its payload.
    fn map_entities(_: &mut Self::Enum, _map: &mut dyn FnMut(u64) -> u64) {}

    /// Tells whether it has a payload that it knows how to write.
    #[cfg(feature = "save")]
    fn write_payload(_: &Self::Enum, _: &mut PayloadData) -> Result<bool, String> {
        Ok(false)
    }

    /// The signal with this name, if it has a payload.
    #[cfg(feature = "save")]
    fn read_payload(_name: &str, _: &PayloadData) -> Result<Option<Self::Enum>, String> {
        Ok(None)
    }

    /// A copy, if its payload is no more than its [`Self::FIELDS`].
    #[must_use]
    fn copy_numbers(signal: &Self::Enum) -> Option<Self::Enum> {
        let mut fields = Fields::default();
        Self::each_field(signal, &mut |place, _, bits| fields[place] = bits);
        Self::from_fields(Self::id(signal), &fields)
    }

    /// `fsm!` writes a quicker one for the machines that need it on every call. A variant that the template does not name
    /// has the id after the last.
    fn id(signal: &Self::Enum) -> SignalId {
        id_among(Self::NAMES, Self::name(signal))
    }

    /// Tells of each of its [`Self::FIELDS`], with its place, its value and its very bits.
    #[inline]
    fn each_field(_: &Self::Enum, _tell: &mut impl FnMut(usize, Number, u64)) {}

    /// A signal, unless it has a payload that is more than those.
    #[must_use]
    fn from_fields(signal: SignalId, _fields: &Fields) -> Option<Self::Enum> {
        Self::from_name(Self::NAMES.get(signal.index())?)
    }
}

/// The id of a name, or the one after the last.
fn id_among(names: &[&str], name: &str) -> SignalId {
    SignalId::new(names.iter().take_while(|&&it| it != name).count())
}

/// The type of a field that expressions can read.
#[doc(hidden)]
pub trait Primitive: Copy + Into<Number> {
    /// The type of its value in an expression.
    type Wide;

    fn widen(self) -> Self::Wide;

    /// As [`Number::bits`], but nothing is lost of a `u64`.
    fn bits(self) -> u64;

    fn with_bits(bits: u64) -> Self;
}

macro_rules! impl_ints {
    ($($int:ty),*) => {$(
        #[allow(clippy::cast_lossless, clippy::cast_possible_truncation, clippy::cast_possible_wrap, clippy::cast_sign_loss)]
        impl Primitive for $int {
            type Wide = i64;

            #[inline]
            fn widen(self) -> i64 {
                Number::from(self).bits().cast_signed()
            }

            #[inline]
            fn bits(self) -> u64 {
                self as u64
            }

            #[inline]
            fn with_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}

impl_ints!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

macro_rules! impl_floats {
    ($($float:ty),*) => {$(
        #[allow(clippy::cast_possible_truncation)]
        impl Primitive for $float {
            type Wide = f64;

            #[inline]
            fn widen(self) -> f64 {
                self.into()
            }

            #[inline]
            fn bits(self) -> u64 {
                self.widen().to_bits()
            }

            #[inline]
            fn with_bits(bits: u64) -> Self {
                f64::from_bits(bits) as Self
            }
        }
    )*};
}

impl_floats!(f32, f64);

impl Primitive for bool {
    type Wide = Self;

    #[inline]
    fn widen(self) -> Self {
        self
    }

    #[inline]
    fn bits(self) -> u64 {
        self.into()
    }

    #[inline]
    fn with_bits(bits: u64) -> Self {
        bits != 0
    }
}
