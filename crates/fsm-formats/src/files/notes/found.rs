//! A template that has been found in a file.

use fsm_template::Value;

use super::region::Region;
use crate::storage::Address;

/// One template in some [`Contents`](crate::files::Contents).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found<'a> {
    /// It has none if it is the whole file.
    pub address: Option<Address>,
    /// The template, not yet checked.
    pub value: &'a Value,
}

impl Found<'_> {
    pub(in crate::files) fn region(&self) -> Region {
        self.address.as_ref().map(Region::of).unwrap_or_default()
    }
}
