//! Why a read or an edit fails.

use std::fmt;

use fsm_template::MAX_NESTING;

use super::address::Address;

/// Why an operation on [`Storage`](super::Storage) failed. It has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StorageError {
    /// The address matches nothing.
    #[non_exhaustive]
    NotFound {
        /// The address.
        address: Address,
        /// An address like it that does match something.
        nearest: Option<Address>,
    },
    /// One value was asked for, and the address matches several.
    #[non_exhaustive]
    Ambiguous {
        /// The address.
        address: Address,
        /// How many values it matches.
        matches: usize,
    },
    /// The value to write, or one that the address matches, does not suit the edit.
    #[non_exhaustive]
    WrongType {
        /// The address.
        address: Address,
        /// What the edit needs, such as "a list".
        expected: &'static str,
        /// What it met.
        found: &'static str,
    },
    /// A list is too short for an insertion.
    #[non_exhaustive]
    IndexOutOfRange {
        /// The address of the list.
        address: Address,
        /// Where the values were to go.
        index: isize,
        /// The length of the list.
        length: usize,
    },
    /// The edit would nest values deeper than [`MAX_NESTING`].
    #[non_exhaustive]
    TooDeep {
        /// The address.
        address: Address,
    },
    /// The copies for an address with many matches would be past
    /// [`MAX_VALUES`](fsm_template::MAX_VALUES) or [`MAX_INPUT_BYTES`](fsm_template::MAX_INPUT_BYTES).
    #[non_exhaustive]
    TooLarge {
        /// The address.
        address: Address,
    },
}

impl fmt::Display for StorageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound { address, nearest } => {
                write!(f, "there is nothing at `{address}`")?;
                nearest.iter().try_for_each(|nearest| write!(f, "; did you mean `{nearest}`?"))
            }
            Self::Ambiguous { address, matches } => {
                write!(f, "`{address}` matches {matches} values; narrow it to one")
            }
            Self::WrongType { address, expected, found } => {
                write!(f, "cannot edit `{address}`: expected {expected}, found {found}")
            }
            Self::IndexOutOfRange { address, index, length } => {
                write!(f, "cannot insert at {index} in `{address}`, whose length is {length}")
            }
            Self::TooDeep { address } => {
                write!(f, "the edit at `{address}` would nest values more than {MAX_NESTING} deep")
            }
            Self::TooLarge { address } => {
                write!(f, "`{address}` matches too many places to copy this value to each")
            }
        }
    }
}

impl std::error::Error for StorageError {}
