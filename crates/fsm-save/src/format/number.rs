//! The value of a variable or of a field. It is saved as text, since formats may round a float, lose its `.0` or have no
//! infinity.

use fsm_core::Number;
use serde::{Deserialize, Serialize};

use super::versioned::Field;

/// What stands before the bits of a NaN, in hexadecimal. Checksums depend on them.
const NAN: &str = "NaN:";

/// Two are equal if they have the same type and the same bits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[doc(hidden)]
pub struct SavedNumber(pub Number);

impl Field for SavedNumber {}

impl PartialEq for SavedNumber {
    fn eq(&self, other: &Self) -> bool {
        (self.0.ty(), self.0.bits()) == (other.0.ty(), other.0.bits())
    }
}

impl Eq for SavedNumber {}

impl From<SavedNumber> for String {
    fn from(SavedNumber(number): SavedNumber) -> Self {
        match number {
            Number::Float(value) if value.is_nan() => format!("{NAN}{:x}", number.bits()),
            _ => number.to_string(),
        }
    }
}

impl TryFrom<String> for SavedNumber {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let nan = || {
            let value = f64::from_bits(u64::from_str_radix(text.strip_prefix(NAN)?, 16).ok()?);
            value.is_nan().then_some(value)
        };
        let number = (text.parse().ok().map(Number::Bool))
            .or_else(|| text.parse().ok().map(Number::Int))
            .or_else(|| text.parse().ok().or_else(nan).map(Number::Float));
        number.map(Self).ok_or_else(|| format!("`{text}` is neither a number nor a bool"))
    }
}

/// A field of a kept signal. In a compiled machine it may be a `u64` that no int can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[doc(hidden)]
pub enum KeptNumber {
    Plain(SavedNumber),
    Large(u64),
}

impl Field for KeptNumber {}

impl From<KeptNumber> for String {
    fn from(number: KeptNumber) -> Self {
        match number {
            KeptNumber::Plain(number) => number.into(),
            KeptNumber::Large(value) => value.to_string(),
        }
    }
}

impl TryFrom<String> for KeptNumber {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.parse::<u64>() {
            Ok(value) if i64::try_from(value).is_err() => Ok(Self::Large(value)),
            _ => text.try_into().map(Self::Plain),
        }
    }
}
