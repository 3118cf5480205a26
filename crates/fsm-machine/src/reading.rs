//! What the function of an input may return.

/// What an input may return: a float, an integer, or a `bool` for 0 or 1.
#[diagnostic::on_unimplemented(
    message = "an input must be a number or a `bool`, but this is `{Self}`"
)]
pub trait Reading {
    /// The number that an expression or a curve gets.
    fn into_reading(self) -> f64;
}

macro_rules! impl_reading {
    ($($number:ty),*) => {$(
        impl Reading for $number {
            #[inline]
            #[allow(clippy::cast_lossless, clippy::cast_precision_loss)]
            fn into_reading(self) -> f64 {
                self as f64
            }
        }
    )*};
}

impl_reading!(f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl Reading for bool {
    #[inline]
    fn into_reading(self) -> f64 {
        self.into()
    }
}

/// Reads an input.
#[inline]
pub fn read<R: Reading>(input: impl FnOnce() -> R) -> f64 {
    input().into_reading()
}
