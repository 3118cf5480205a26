//! The arguments of a command or a predicate, parsed once when its template is loaded.

use std::fmt::Display;
use std::str::FromStr;

/// The arguments that follow a command's name.
///
/// A `String` takes all of the text. A number or a `bool` takes one word, a tuple takes a word for
/// each of its [`FromStr`] members, and a `Vec` takes any number. Double quotes keep several words
/// together.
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
        exactly::<0>(text).map(drop)
    }
}

macro_rules! tuple_args {
    ($(($($member:ident $word:ident),+))*) => {$(
        impl<$($member: FromStr<Err: Display> + Send + Sync + 'static),+> Args for ($($member,)+) {
            fn parse(text: &str) -> Result<Self, String> {
                let [$($word),+] = exactly(text)?;
                Ok(($(parse_word($word)?,)+))
            }
        }
    )*};
}

tuple_args! {
    (A first)
    (A first, B second)
    (A first, B second, C third)
    (A first, B second, C third, D fourth)
    (A first, B second, C third, D fourth, E fifth)
    (A first, B second, C third, D fourth, E fifth, F sixth)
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

fn parse_word<T: FromStr<Err: Display>>(word: &str) -> Result<T, String> {
    word.parse().map_err(|reason| format!("`{word}` does not fit: {reason}"))
}

fn exactly<const N: usize>(text: &str) -> Result<[&str; N], String> {
    let plural = if N == 1 { "" } else { "s" };
    let miscounted =
        |found: Vec<_>| format!("it takes {N} argument{plural}, but has {}", found.len());
    words(text)?.try_into().map_err(miscounted)
}

fn words(mut text: &str) -> Result<Vec<&str>, String> {
    let mut words = Vec::new();
    while !text.is_empty() {
        let (word, rest) = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').ok_or("a quote is not closed")?,
            None => text.split_once(char::is_whitespace).unwrap_or((text, "")),
        };
        words.push(word);
        text = rest.trim_start();
    }
    Ok(words)
}
