//! The host's reads and writes of variables, in either engine.

use core::fmt;

use fsm_core::{CellKind, Cells, CellsMut, Life, Number, Shape, Type};

use super::labels::Labels;

/// Why a variable cannot be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VarError {
    /// The template's own `vars` have no such name. Those of its states cannot be set from outside.
    Unknown,
    /// The variable has this type, and the value another.
    WrongType(Type),
}

impl fmt::Display for VarError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("the template's own `vars` have no such variable"),
            Self::WrongType(ty) => write!(f, "the variable takes {}", ty.with_article()),
        }
    }
}

impl core::error::Error for VarError {}

/// Notes that the host has written to a machine that has started. Tells whether that is at rest, so that its `never` has to
/// hold now. Otherwise the next call begins by trying `always`.
#[inline]
pub(crate) fn note_write(
    shape: Shape<'_>,
    cells: &mut (impl CellsMut + ?Sized),
    life: Life,
) -> bool {
    match shape.unsettled {
        Some(flag) if life.is_running() => {
            cells.set(CellKind::Flag, flag, 1);
            false
        }
        _ => life.is_running(),
    }
}

#[doc(hidden)]
impl dyn Labels + '_ {
    /// A variable of the template or of an active state.
    pub fn read_variable(&self, cells: &dyn Cells, name: &str) -> Option<Number> {
        self.view(cells).variable(|index| self.variable_name(index) == name)
    }

    /// Whether an active state has a tag.
    pub fn has_tag(&self, cells: &dyn Cells, tag: &str) -> bool {
        self.tagged(tag).iter().any(|&state| self.view(cells).is_active(state))
    }
}
