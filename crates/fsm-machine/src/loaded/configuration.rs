//! All that a loaded machine remembers.

use std::ops::{Deref, DerefMut};

use fsm_core::Life;
use fsm_interpreter::Interpreter;

/// What only bound functions touch. Without behaviors it takes no room.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadedData {
    #[cfg(feature = "behavior")]
    pub(crate) blackboard: crate::behavior::blackboard::Blackboard,
    #[cfg(feature = "behavior")]
    pub(crate) tasks: crate::behavior::tasks::Tasks,
}

/// The interpreter's configuration, which it dereferences to, and the machine's data.
#[derive(Debug)]
#[doc(hidden)]
pub struct Configuration {
    pub(super) cells: fsm_interpreter::Configuration,
    pub(crate) data: LoadedData,
}

impl Configuration {
    /// A machine that has not been started.
    pub(crate) fn new(interpreter: &Interpreter, seed: u64) -> Self {
        Self { cells: interpreter.configuration(seed), data: LoadedData::default() }
    }

    pub(crate) fn with_data_of(self, other: &Self) -> Self {
        Self { cells: self.cells, data: other.data.clone() }
    }

    #[inline]
    pub(crate) fn life_mut(&mut self) -> &mut Life {
        self.cells.life_mut()
    }
}

impl Clone for Configuration {
    fn clone(&self) -> Self {
        Self { cells: self.cells.clone(), data: self.data.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.data.clone_from(&source.data);
    }
}

impl Deref for Configuration {
    type Target = fsm_interpreter::Configuration;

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
