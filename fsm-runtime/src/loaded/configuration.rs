//! All that a loaded machine remembers.

use std::ops::{Deref, DerefMut};

use fsm_core::Life;
use fsm_template::interpret::{self, Interpreter};

/// What only bound functions touch. Without behaviors it takes no room.
#[derive(Clone, Debug, Default)]
pub(crate) struct Belongings {
    #[cfg(feature = "behavior")]
    pub(crate) blackboard: crate::behavior::Blackboard,
    #[cfg(feature = "behavior")]
    pub(super) tasks: crate::behavior::tasks::Tasks,
}

/// The interpreter's configuration, which it dereferences to, and the machine's belongings.
#[derive(Debug)]
pub(crate) struct Configuration {
    cells: interpret::Configuration,
    pub(crate) belongings: Belongings,
}

impl Configuration {
    /// A machine that has not been started.
    pub(crate) fn new(interpreter: &Interpreter, seed: u64) -> Self {
        Self { cells: interpreter.configuration(seed), belongings: Belongings::default() }
    }

    pub(crate) fn with_belongings_of(self, other: &Self) -> Self {
        Self { cells: self.cells, belongings: other.belongings.clone() }
    }

    #[inline]
    pub(crate) fn life_mut(&mut self) -> &mut Life {
        self.cells.life_mut()
    }
}

impl Clone for Configuration {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), belongings: self.belongings.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.belongings.clone_from(&source.belongings);
    }
}

impl Deref for Configuration {
    type Target = interpret::Configuration;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.cells
    }
}

impl DerefMut for Configuration {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cells
    }
}
