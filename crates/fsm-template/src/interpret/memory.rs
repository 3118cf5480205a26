//! A machine's cells, and the working space of a call.

use std::cell::Cell;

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

/// One of a machine's words. During a call they are shared, so that its hooks can read them too.
pub trait Word {
    /// Its value.
    fn get(&self) -> u64;
}

impl Word for u64 {
    #[inline]
    fn get(&self) -> u64 {
        *self
    }
}

impl Word for Cell<u64> {
    #[inline]
    fn get(&self) -> u64 {
        self.get()
    }
}

impl<W: Word> Cells for Words<&[W]> {
    #[inline]
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        self.words[self.bases.at(kind, index) as usize].get()
    }
}

impl fsm_core::CellsMut for Words<&[Cell<u64>]> {
    #[inline]
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        self.words[self.bases.at(kind, index) as usize].set(value);
    }
}

#[inline]
pub(super) fn shared(words: &mut [u64]) -> &[Cell<u64>] {
    Cell::from_mut(words).as_slice_of_cells()
}

impl Scratch {
    /// How much of it each call clears.
    #[must_use]
    pub fn marks(&self) -> usize {
        self.marks.len()
    }
}
