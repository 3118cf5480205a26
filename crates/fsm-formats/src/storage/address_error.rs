//! Why an address or a path cannot be read.

use std::fmt;

/// Why a text is not an [`Address`](crate::Address), a [`StorageId`](crate::StorageId) or an [`NbtPath`](crate::NbtPath).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AddressError {
    /// The text.
    pub text: String,
    /// The byte of the text at which it goes wrong.
    pub offset: usize,
    /// The cause, and the fix where one is known.
    pub cause: String,
}

impl AddressError {
    pub(super) fn new(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        Self { text: text.to_owned(), offset, cause: cause.into() }
    }

    pub(super) fn within(self, whole: &str, start: usize) -> Self {
        Self::new(whole, start + self.offset, self.cause)
    }
}

impl fmt::Display for AddressError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { text, offset, cause } = self;
        let column = text.char_indices().take_while(|(at, _)| at < offset).count() + 1;
        write!(f, "invalid address `{text}`, at column {column}: {cause}")
    }
}

impl std::error::Error for AddressError {}
