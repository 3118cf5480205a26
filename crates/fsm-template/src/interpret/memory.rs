//! A machine's cells, and the working space of a call.

use fsm_core::{CellKind, Cells, TransitionId};

use super::code::Bases;

/// A machine's cells, read with the layout of its chart.
#[derive(Debug)]
pub struct Words<W> {
    pub(super) words: W,
    pub(super) bases: Bases,
}

/// Working space for calls into the machines of one chart. Reusing it saves allocating.
#[derive(Clone, Debug)]
pub struct Scratch {
    pub(super) choices: Box<[TransitionId]>,
    pub(super) marks: Box<[bool]>,
}

impl<W: AsRef<[u64]>> Cells for Words<W> {
    #[inline]
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.words.as_ref()[self.bases.at(kind, index) as usize]
    }
}

impl fsm_core::CellsMut for Words<&mut [u64]> {
    #[inline]
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        self.words[self.bases.at(kind, index) as usize] = value;
    }
}

impl Scratch {
    /// How much of it each call clears.
    #[must_use]
    pub fn marks(&self) -> usize {
        self.marks.len()
    }
}
