//! The arguments of a command or a predicate, once its text has been read.

macro_rules! arguments {
    ($($variant:ident($type:ident)),*) => {
        /// One argument. Both engines hand these to a vocabulary, which makes the game's own types of them.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Argument<'a> {
            $(#[doc = concat!("A `", stringify!($type), "`.")] $variant($type),)*
            /// Any word, or all of the text.
            Text(&'a str),
            /// One of a type's words, by its place among them.
            Word(usize),
        }

        $(impl FromArgument<'_> for $type {
            #[inline]
            fn from_argument(argument: Argument<'_>) -> Option<Self> {
                if let Argument::$variant(value) = argument { Some(value) } else { None }
            }
        })*
    };
}

arguments! {
    Bool(bool), Char(char), F32(f32), F64(f64),
    U8(u8), U16(u16), U32(u32), U64(u64), U128(u128), Usize(usize),
    I8(i8), I16(i16), I32(i32), I64(i64), I128(i128), Isize(isize)
}

/// What an [`Argument`] can hold.
pub trait FromArgument<'a>: Sized {
    /// The value, if it is of this type.
    fn from_argument(argument: Argument<'a>) -> Option<Self>;
}

impl<'a> FromArgument<'a> for &'a str {
    #[inline]
    fn from_argument(argument: Argument<'a>) -> Option<Self> {
        if let Argument::Text(text) = argument { Some(text) } else { None }
    }
}
