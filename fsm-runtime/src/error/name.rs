//! How errors name a machine.

use std::fmt;
use std::fmt::{Debug, Display};

/// A machine's place in the registries.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MachineName<E = ()> {
    /// Its entity, unless it is global.
    pub entity: Option<E>,
    /// Its name.
    pub name: String,
}

impl<E: Debug> Display for MachineName<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.entity {
            Some(entity) => write!(f, "machine `{}` of entity {entity:?}", self.name),
            None => write!(f, "global machine `{}`", self.name),
        }
    }
}
