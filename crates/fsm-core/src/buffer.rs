//! The arrays that a compiled machine's call keeps on its stack.

use crate::TransitionId;

/// An array whose length lowering gives.
pub trait Buffer {
    /// What it holds when a call begins.
    const EMPTY: Self;
}

impl<const N: usize> Buffer for [TransitionId; N] {
    const EMPTY: Self = [TransitionId(0); N];
}

impl<const N: usize> Buffer for [bool; N] {
    const EMPTY: Self = [false; N];
}
