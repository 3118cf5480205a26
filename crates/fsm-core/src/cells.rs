//! A machine's configuration, as numbered cells.

use crate::{Stamp, StateId};

/// The type of a cell. Each kind is numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CellKind {
    /// The innermost active state of the template, or of one region: a leaf or a parallel state.
    Lane,
    /// A lane's value that was put aside, for history or the stack. It may be empty.
    Memo,
    /// A [`Stamp`].
    Clock,
    /// A 64-bit number.
    Word,
    /// A boolean.
    Flag,
}

/// Uniform access to a configuration, for all that is not on the hot path.
///
/// A state reads as its id, an empty memo as 0, and a flag as 0 or 1. Cells that are not in use
/// hold their initial value, so two configurations that mean the same are equal.
pub trait Cells {
    /// Reads a cell.
    fn get(&self, kind: CellKind, index: u32) -> u64;

    /// Reads a lane or a memo.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "these cells only hold ids")]
    fn state(&self, kind: CellKind, index: u32) -> StateId {
        StateId(self.get(kind, index) as u32)
    }

    /// Reads a clock.
    #[inline]
    fn clock(&self, index: u32) -> Stamp {
        Stamp::at(self.get(CellKind::Clock, index))
    }
}

/// A configuration that can be written.
pub trait CellsMut: Cells {
    /// Writes a cell.
    fn set(&mut self, kind: CellKind, index: u32, value: u64);
}

impl<C: Cells + ?Sized> Cells for &C {
    #[inline]
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        (**self).get(kind, index)
    }
}
