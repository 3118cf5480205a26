//! The arguments of a command or a predicate, parsed once when its template is loaded.

use std::fmt::Display;
use std::str::FromStr;

use fsm_template::binding::{exactly, parse_word, words};

/// The arguments that follow a command's name.
///
/// A `String` takes all of the text. A number or a `bool` takes one word, a tuple takes a word for
/// each of its [`FromStr`] members, and a `Vec` takes any number. Double quotes keep several words
/// together.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the arguments of a command",
    note = "take `&String` for all of the text, or a reference to a number, a `bool`, a tuple or a `Vec`"
)]
pub trait Args: Sized + Send + Sync + 'static {
    /// Parses the text after the name, which has been trimmed.
    ///
    /// # Errors
    ///
    /// Says what is wrong. The message is reported at the command's place in its template.
    fn parse(text: &str) -> Result<Self, String>;
}

impl Args for String {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

impl<T: FromStr<Err: Display> + Send + Sync + 'static> Args for Vec<T> {
    fn parse(text: &str) -> Result<Self, String> {
        words(text)?.into_iter().map(parse_word).collect()
    }
}

impl Args for () {
    fn parse(text: &str) -> Result<Self, String> {
        exactly(0, text).map(drop)
    }
}

macro_rules! tuple_args {
    ($(($($member:ident),+))*) => {$(
        impl<$($member: FromStr<Err: Display> + Send + Sync + 'static),+> Args for ($($member,)+) {
            fn parse(text: &str) -> Result<Self, String> {
                let mut words = exactly([$(stringify!($member)),+].len(), text)?.into_iter();
                Ok(($(parse_word::<$member>(words.next().unwrap_or_default())?,)+))
            }
        }
    )*};
}

tuple_args! {
    (A)
    (A, B)
    (A, B, C)
    (A, B, C, D)
    (A, B, C, D, E)
    (A, B, C, D, E, F)
}

macro_rules! single_args {
    ($($type:ty),*) => {$(
        impl Args for $type {
            fn parse(text: &str) -> Result<Self, String> {
                <(Self,)>::parse(text).map(|(only,)| only)
            }
        }
    )*};
}

single_args!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64);
