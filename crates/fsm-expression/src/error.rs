//! Why a text is no expression.

use std::ops::Range;

/// What is wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Its kind.
    pub mistake: Mistake,
    /// The bytes of the text that are at fault.
    pub range: Range<usize>,
    /// The cause.
    pub message: String,
    /// The fix, if there is an evident one.
    pub help: Option<&'static str>,
}

/// A kind of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// It does not parse, or sets what is no variable.
    Invalid,
    /// It is too long or too deep.
    TooLarge,
    /// The scope has no such name.
    UnknownName,
    /// There is no such function.
    UnknownFunction,
    /// An operand has the wrong type.
    TypeMismatch,
    /// A divisor of ints can be 0.
    DivisionByZero,
}

impl Error {
    pub(crate) fn new(mistake: Mistake, range: &Range<usize>, message: impl Into<String>) -> Self {
        Self { mistake, range: range.clone(), message: message.into(), help: None }
    }

    pub(crate) fn with_help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}
