//! All that a loaded machine remembers.

use std::ops::{Deref, DerefMut};

use fsm_core::Status;
use fsm_template::interpret::{self, Interpreter};

/// The interpreter's configuration, which it dereferences to, and what only bound functions touch.
#[derive(Debug)]
pub(crate) struct Configuration {
    cells: interpret::Configuration,
    #[cfg(feature = "behavior")]
    pub(crate) belongings: crate::behavior::Belongings,
}

impl Configuration {
    /// A machine that has not been started.
    pub(crate) fn new(interpreter: &Interpreter, seed: u64) -> Self {
        Self {
            cells: interpreter.configuration(seed),
            #[cfg(feature = "behavior")]
            belongings: crate::behavior::Belongings::default(),
        }
    }

    #[cfg_attr(not(feature = "behavior"), expect(unused_variables))]
    pub(crate) fn with_belongings_of(self, other: &Self) -> Self {
        Self {
            cells: self.cells,
            #[cfg(feature = "behavior")]
            belongings: other.belongings.clone(),
        }
    }

    #[inline]
    pub(crate) fn status_mut(&mut self) -> &mut Status {
        self.cells.status_mut()
    }
}

impl Clone for Configuration {
    fn clone(&self) -> Self {
        Self {
            cells: self.cells.clone(),
            #[cfg(feature = "behavior")]
            belongings: self.belongings.clone(),
        }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        #[cfg(feature = "behavior")]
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
