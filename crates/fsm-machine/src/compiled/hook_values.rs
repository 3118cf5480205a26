//! The types that a template's Rust may give, as actions' results, data and delays.

/// Names `!`, the type of a hook that is only `todo!()`, on stable Rust.
pub(super) type Never = <fn() -> ! as Function>::Output;

#[doc(hidden)]
pub trait Function {
    type Output;
}

impl<T> Function for fn() -> T {
    type Output = T;
}

/// What an action may return in a template that has an `error`.
#[diagnostic::on_unimplemented(
    message = "an action must return `()` or a `Result` of `()` and the template's `error`, but this returns `{Self}`",
    note = "end it with `;` to ignore the value, or with `?; Ok(())` to convert the error"
)]
#[doc(hidden)]
pub trait ActionResult<E> {
    fn into_error(self) -> Option<E>;
}

impl<E> ActionResult<E> for () {
    #[inline]
    fn into_error(self) -> Option<E> {
        None
    }
}

impl<E> ActionResult<E> for Result<(), E> {
    #[inline]
    fn into_error(self) -> Option<E> {
        self.err()
    }
}

#[diagnostic::do_not_recommend]
impl<E> ActionResult<E> for Never {
    fn into_error(self) -> Option<E> {
        self
    }
}

/// Runs an action that may fail.
#[inline]
pub fn act<E, R: ActionResult<E>>(action: impl FnOnce() -> R) -> Option<E> {
    action().into_error()
}

/// `data` that needs no value.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `Default`, and this data can be needed without a value",
    note = "give it one: `data: {Self} = …`",
    note = "or give `data: |cx| …` to every transition into its state; a start, a history or a delay is a way in too"
)]
pub trait DefaultValue {
    /// Its default.
    fn default_value() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultValue for T {
    #[inline]
    fn default_value() -> Self {
        Self::default()
    }
}

/// A type that a delay can have.
#[diagnostic::on_unimplemented(message = "a delay must be an integer, but this is `{Self}`")]
#[doc(hidden)]
pub trait Ticks {
    fn into_ticks(self) -> u64;
}

macro_rules! impl_ticks {
    ($($integer:ty),*) => {$(
        impl Ticks for $integer {
            #[inline]
            fn into_ticks(self) -> u64 {
                u64::try_from(self.max(1)).unwrap_or(u64::MAX)
            }
        }
    )*};
}

impl_ticks!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

#[diagnostic::do_not_recommend]
impl Ticks for Never {
    fn into_ticks(self) -> u64 {
        self
    }
}

/// Refuses a constant delay that is not an integer.
pub const fn integer<T: Ticks>(delay: T) -> T {
    delay
}

/// Reads a delay. One of 0 or less acts as 1.
#[inline]
pub fn ticks<T: Ticks>(delay: impl FnOnce() -> T) -> u64 {
    delay().into_ticks()
}

/// A type that a delay in seconds can have.
#[diagnostic::on_unimplemented(
    message = "`seconds` must be an `f32`, an `f64` or a `Duration`, but this is `{Self}`"
)]
#[doc(hidden)]
pub trait Seconds {
    fn into_seconds(self) -> f64;
}

impl Seconds for f32 {
    fn into_seconds(self) -> f64 {
        self.into()
    }
}

impl Seconds for f64 {
    fn into_seconds(self) -> f64 {
        self
    }
}

impl Seconds for core::time::Duration {
    fn into_seconds(self) -> f64 {
        self.as_secs_f64()
    }
}

/// Reads a delay in seconds.
#[inline]
pub fn seconds<T: Seconds>(delay: impl FnOnce() -> T, tick_rate: f64) -> u64 {
    fsm_core::seconds_to_ticks(delay().into_seconds(), tick_rate)
}

/// A state's data, or a signal's payload, where lowering has shown that it is there.
///
/// # Panics
///
/// If lowering is wrong.
#[inline]
pub fn alive<T>(data: Option<T>) -> T {
    data.expect("lowering has shown that it is there")
}
