//! A machine's cells, and the working space of a call.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use fsm_core::{CellKind, Cells, TransitionId};

/// Where each kind of cell begins among a machine's words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bases(pub(crate) [u32; 5]);

impl Bases {
    #[inline]
    pub(crate) fn at(&self, kind: CellKind, index: u32) -> u32 {
        match kind {
            CellKind::Lane => index,
            _ => self.0[kind as usize] + index,
        }
    }
}

/// A machine's words. A flat machine has only a lane and a clock, and needs no allocation.
#[derive(Debug)]
pub(crate) enum Storage {
    Inline([u64; Self::INLINE]),
    Heap(Box<[u64]>),
}

impl Storage {
    pub(crate) const INLINE: usize = 2;

    pub(crate) fn new(count: usize, mut words: impl Iterator<Item = u64>) -> Self {
        if count > Self::INLINE {
            return Self::Heap(words.collect());
        }
        Self::Inline(std::array::from_fn(|_| words.next().unwrap_or(0)))
    }

    /// Asks memory for them. It delivers far sooner to an owner that does so for its machines in a row.
    #[inline]
    pub(crate) fn fetch(&self) {
        if let Self::Heap(words) = self {
            std::hint::black_box(words[0]);
        }
    }
}

impl Deref for Storage {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Inline(words) => words,
            Self::Heap(words) => words,
        }
    }
}

impl DerefMut for Storage {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Inline(words) => words,
            Self::Heap(words) => words,
        }
    }
}

impl Clone for Storage {
    fn clone(&self) -> Self {
        Self::new(self.len(), self.iter().copied())
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        match (self, source) {
            (Self::Inline(words), Self::Inline(source)) => *words = *source,
            (Self::Heap(words), Self::Heap(source)) => words.clone_from(source),
            (this, _) => *this = source.clone(),
        }
    }
}

/// A machine's cells, read with the layout of its chart.
#[derive(Debug)]
pub struct Words<W> {
    pub(crate) words: W,
    pub(crate) bases: Bases,
}

/// Working space for calls into the machines of one chart. Reusing it saves allocating.
#[derive(Clone, Debug)]
pub struct Scratch {
    pub(crate) choices: Box<[TransitionId]>,
    pub(crate) marks: Box<[bool]>,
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
pub(crate) fn shared(words: &mut [u64]) -> &[Cell<u64>] {
    Cell::from_mut(words).as_slice_of_cells()
}

impl Scratch {
    /// How much of it each call clears.
    #[must_use]
    pub fn marks(&self) -> usize {
        self.marks.len()
    }
}
