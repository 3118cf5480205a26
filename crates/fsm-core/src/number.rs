//! The values of variables, and the arithmetic on them that both engines share.

use core::fmt;

use crate::CellKind;

/// The type of a variable, a parameter or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// `bool`.
    Bool,
    /// `i64`.
    Int,
    /// `f64`.
    Float,
}

impl Type {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Bool, Self::Int, Self::Float];

    /// Its name in a template.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn with_article(self) -> &'static str {
        match self {
            Self::Bool => "a bool",
            Self::Int => "an int",
            Self::Float => "a float",
        }
    }

    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub const fn cell_kind(self) -> CellKind {
        if matches!(self, Self::Bool) { CellKind::Flag } else { CellKind::Word }
    }
}

/// The value of a variable or of a signal's field. It converts from `bool` and from Rust's numbers.
///
/// ```
/// # use fsm_core::Number;
/// assert_eq!(Number::from(3).as_int(), Some(3));
/// assert_eq!(Number::from(0.5).as_int(), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(f64),
}

impl Number {
    /// Its type.
    #[inline]
    #[must_use]
    pub const fn ty(self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
        }
    }

    /// The value of a `bool`.
    #[must_use]
    pub const fn as_bool(self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(value) } else { None }
    }

    /// The value of an `int`.
    #[must_use]
    pub const fn as_int(self) -> Option<i64> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    /// The value of a `float`, or of an `int` as one.
    #[must_use]
    pub const fn as_float(self) -> Option<f64> {
        match self {
            Self::Bool(_) => None,
            Self::Int(value) => Some(to_float(value)),
            Self::Float(value) => Some(value),
        }
    }

    /// The same value with this type, if it has that or is an `int` for a `float`.
    #[must_use]
    pub fn to_type(self, ty: Type) -> Option<Self> {
        if ty == Type::Float {
            self.as_float().map(Self::Float)
        } else {
            (self.ty() == ty).then_some(self)
        }
    }

    /// What a cell holds for it.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub const fn bits(self) -> u64 {
        match self {
            Self::Bool(value) => value as u64,
            Self::Int(value) => value.cast_unsigned(),
            Self::Float(value) => value.to_bits(),
        }
    }

    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub const fn from_bits(ty: Type, bits: u64) -> Self {
        match ty {
            Type::Bool => Self::Bool(bits != 0),
            Type::Int => Self::Int(bits.cast_signed()),
            Type::Float => Self::Float(f64::from_bits(bits)),
        }
    }
}

/// As a template would have it: a whole `float` keeps its `.0`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => fmt::Debug::fmt(value, f),
        }
    }
}

macro_rules! from_ints {
    ($($int:ty),*) => {$(
        /// One beyond `i64` saturates.
        impl From<$int> for Number {
            #[inline]
            fn from(value: $int) -> Self {
                Self::Int(i64::try_from(value).unwrap_or(i64::MAX))
            }
        }
    )*};
}

from_ints!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl From<bool> for Number {
    #[inline]
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f32> for Number {
    #[inline]
    fn from(value: f32) -> Self {
        Self::Float(value.into())
    }
}

impl From<f64> for Number {
    #[inline]
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

/// An int that meets a float.
#[inline]
#[must_use]
#[expect(clippy::cast_precision_loss, reason = "the language converts as `as` does")]
pub const fn to_float(value: i64) -> f64 {
    value as f64
}

/// A sum of ints, which saturates. That is so rare that a branch costs less than `saturating_add`.
#[inline]
#[must_use]
pub const fn add(a: i64, b: i64) -> i64 {
    if let Some(sum) = a.checked_add(b) { sum } else { limit(b > 0) }
}

/// A difference of ints, likewise.
#[inline]
#[must_use]
pub const fn subtract(a: i64, b: i64) -> i64 {
    if let Some(difference) = a.checked_sub(b) { difference } else { limit(b < 0) }
}

#[inline]
const fn limit(is_upper: bool) -> i64 {
    core::hint::cold_path();
    if is_upper { i64::MAX } else { i64::MIN }
}

/// A quotient of ints. The rules keep the divisor from being 0 in any machine that has started.
#[inline]
#[must_use]
pub const fn divide(a: i64, b: i64) -> i64 {
    if b == 0 { 0 } else { a.saturating_div(b) }
}

/// Its remainder.
#[inline]
#[must_use]
pub const fn remainder(a: i64, b: i64) -> i64 {
    if b == 0 { 0 } else { a.wrapping_rem(b) }
}

/// The greatest int that is not above a float. It saturates, and NaN gives 0.
#[inline]
#[must_use]
#[expect(clippy::cast_possible_truncation, reason = "the language converts as `as` does")]
pub const fn floor(value: f64) -> i64 {
    let whole = value as i64;
    if to_float(whole) > value { whole.saturating_sub(1) } else { whole }
}

/// The nearest int, with halves away from zero. It saturates, and NaN gives 0.
#[inline]
#[must_use]
#[expect(clippy::cast_possible_truncation, reason = "the language converts as `as` does")]
pub const fn round(value: f64) -> i64 {
    let whole = value as i64;
    let fraction = value - to_float(whole);
    whole.saturating_add((fraction >= 0.5) as i64 - (fraction <= -0.5) as i64)
}

/// As `f64::min`, which may give either of two zeros. This gives the first, on every platform.
#[inline]
#[must_use]
pub const fn min(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() { b } else { a }
}

/// The same for `f64::max`.
#[inline]
#[must_use]
pub const fn max(a: f64, b: f64) -> f64 {
    if b > a || a.is_nan() { b } else { a }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::{floor, round};

    #[test]
    #[expect(clippy::cast_possible_truncation)]
    fn floats_become_ints_as_in_std() {
        let edges = [
            0.0,
            0.499_999_999_999_999_94,
            0.5,
            1.0,
            2.5,
            4.5e15 + 0.5,
            9.3e18,
            f64::INFINITY,
            f64::NAN,
        ];
        for value in edges.into_iter().flat_map(|it| [it, -it]) {
            assert_eq!(
                (floor(value), round(value)),
                (value.floor() as i64, value.round() as i64),
                "{value}"
            );
        }
    }
}
