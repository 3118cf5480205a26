//! What `fsm!` implements for a machine's `vars`.

use core::fmt;

use fsm_core::{Cells, CellsMut, Number, Shape, StateId};

/// The struct of a generated machine's variables, or `()`.
#[doc(hidden)]
pub trait Variables: Copy + Default + fmt::Debug + Send + Sync + 'static {
    /// `bits` gives those of the variable with an index.
    fn from_bits(bits: impl Fn(usize) -> u64) -> Self;

    /// The value of the one with this index.
    fn get(&self, index: usize) -> Option<Number>;
}

impl Variables for () {
    fn from_bits(_: impl Fn(usize) -> u64) {}

    fn get(&self, _: usize) -> Option<Number> {
        None
    }
}

/// The template's variables come first in the table.
#[inline]
pub(crate) fn read_all<V: Variables>(shape: Shape<'_>, cells: &(impl Cells + ?Sized)) -> V {
    V::from_bits(|index| shape.variables[index].get(cells).bits())
}

#[inline]
pub(crate) fn write_all(shape: Shape<'_>, cells: &mut impl CellsMut, values: &impl Variables) {
    for (index, variable) in shape.variables_of(StateId::ROOT) {
        values.get(index).map(|value| variable.set(cells, value));
    }
}
