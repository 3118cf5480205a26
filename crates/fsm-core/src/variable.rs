//! Reading and writing variables from outside a machine's program.

use crate::{CellKind, Cells, CellsMut, Number, Shape, StateId, Type, max, min};

/// A variable of the template or of a state.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// The state that declares it.
    pub owner: StateId,
    /// Its flag if it is a bool, and otherwise its word.
    pub cell: u32,
    /// Its first value, which also tells its type.
    pub start: Number,
    /// Its least and its greatest value.
    pub range: Option<(Number, Number)>,
}

impl Variable {
    /// Its type.
    #[inline]
    #[must_use]
    pub const fn ty(&self) -> Type {
        self.start.ty()
    }

    /// Its value, which only means anything while its state is active or paused.
    #[inline]
    pub fn get(&self, cells: &(impl Cells + ?Sized)) -> Number {
        Number::from_bits(self.ty(), cells.get(self.ty().cell_kind(), self.cell))
    }

    /// Assigns a value as the language does: within the range, and not at all if it is NaN. One of a type that cannot be
    /// converted changes nothing, and gives false.
    #[inline]
    pub fn set(&self, cells: &mut (impl CellsMut + ?Sized), value: Number) -> bool {
        let value = match (value.to_type(self.ty()), self.range) {
            (None, _) => return false,
            (Some(Number::Float(value)), _) if value.is_nan() => return true,
            (Some(Number::Int(value)), Some((Number::Int(low), Number::Int(high)))) => {
                value.max(low).min(high).into()
            }
            (Some(Number::Float(value)), Some((Number::Float(low), Number::Float(high)))) => {
                min(max(value, low), high).into()
            }
            (Some(value), _) => value,
        };
        cells.set(self.ty().cell_kind(), self.cell, value.bits());
        true
    }
}

impl<'a> Shape<'a> {
    /// The variables that a state declares, each after its index.
    #[inline]
    pub fn variables_of(
        self,
        owner: StateId,
    ) -> impl Iterator<Item = (usize, &'a Variable)> + Clone {
        let first = self.variables.partition_point(|it| it.owner < owner);
        (first..).zip(&self.variables[first..]).take_while(move |(_, it)| it.owner == owner)
    }

    /// Gives a state's variables their start values.
    #[inline]
    pub fn start_variables(self, owner: StateId, cells: &mut (impl CellsMut + ?Sized)) {
        for (_, variable) in self.variables_of(owner) {
            variable.set(cells, variable.start);
        }
    }

    /// Whether the host has set a variable since `always` was last tried.
    #[inline]
    pub fn is_unsettled(self, cells: &(impl Cells + ?Sized)) -> bool {
        self.unsettled.is_some_and(|flag| cells.get(CellKind::Flag, flag) != 0)
    }
}
