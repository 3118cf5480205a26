//! The fields of a generated machine.

use fsm_core::{CellKind, Cells, CellsMut, Life, Stamp, StateId};

use crate::machine::{State, id_of, state_of};

/// All that a generated machine remembers between calls.
#[derive(Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Instance<Cells, Data, StateData, Tasks> {
    pub cells: Cells,
    pub life: Life,
    pub data: Data,
    pub state_data: StateData,
    pub tasks: Tasks,
}

impl<C, D, S, T: Default> Instance<C, D, S, T> {
    #[inline]
    pub(crate) fn new(cells: C, life: Life, data: D, state_data: S) -> Self {
        Self { cells, life, data, state_data, tasks: T::default() }
    }
}

impl<C: Copy, D: Clone, S: Clone, T: Default> Clone for Instance<C, D, S, T> {
    #[inline]
    fn clone(&self) -> Self {
        Self::new(self.cells, self.life, self.data.clone(), self.state_data.clone())
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.cells, self.life, self.tasks) = (source.cells, source.life, T::default());
        self.data.clone_from(&source.data);
        self.state_data.clone_from(&source.state_data);
    }
}

/// A configuration with exactly the cells that its template needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct Packed<S, const L: usize, const M: usize, const C: usize, const W: usize, const F: usize>
{
    pub clocks: [Stamp; C],
    pub words: [[u8; 8]; W],
    pub lanes: [S; L],
    pub memos: [Option<S>; M],
    pub flags: [bool; F],
}

/// Cells whose type says how many they are.
#[doc(hidden)]
pub trait FixedCells: CellsMut {
    /// Cells that no state has been entered in.
    const UNUSED: Self;
    /// The number of cells of each kind.
    const COUNTS: [u32; 5];
}

impl<S: State, const L: usize, const M: usize, const C: usize, const W: usize, const F: usize>
    FixedCells for Packed<S, L, M, C, W, F>
{
    #[expect(clippy::cast_possible_truncation, reason = "lowering counts cells in a `u32`")]
    const COUNTS: [u32; 5] = [L as u32, M as u32, C as u32, W as u32, F as u32];
    const UNUSED: Self = Self {
        clocks: [Stamp::ZERO; C],
        words: [[0; 8]; W],
        lanes: [S::ALL[0]; L],
        memos: [None; M],
        flags: [false; F],
    };
}

impl<S: State, const L: usize, const M: usize, const C: usize, const W: usize, const F: usize> Cells
    for Packed<S, L, M, C, W, F>
{
    #[inline]
    fn get(&self, kind: CellKind, index: u32) -> u64 {
        let index = index as usize;
        match kind {
            CellKind::Lane => id_of(self.lanes[index]).0.into(),
            CellKind::Memo if const { M > 0 } => match self.memos[index] {
                Some(state) => id_of(state).0.into(),
                None => 0,
            },
            CellKind::Clock => self.clocks[index].tick(),
            CellKind::Word if const { W > 0 } => u64::from_le_bytes(self.words[index]),
            CellKind::Flag if const { F > 0 } => self.flags[index].into(),
            _ => no_such_cell(),
        }
    }
}

impl<S: State, const L: usize, const M: usize, const C: usize, const W: usize, const F: usize>
    CellsMut for Packed<S, L, M, C, W, F>
{
    #[inline]
    fn set(&mut self, kind: CellKind, index: u32, value: u64) {
        let index = index as usize;
        let id = StateId(u32::try_from(value).unwrap_or(u32::MAX));
        match kind {
            CellKind::Lane => self.lanes[index] = state_of(id),
            CellKind::Memo if const { M > 0 } => {
                self.memos[index] = if value == 0 { None } else { Some(state_of(id)) };
            }
            CellKind::Clock => self.clocks[index] = Stamp::at(value),
            CellKind::Word if const { W > 0 } => self.words[index] = value.to_le_bytes(),
            CellKind::Flag if const { F > 0 } => self.flags[index] = value != 0,
            _ => no_such_cell(),
        }
    }
}

/// A debug build makes no code for the kinds of cell that a machine lacks.
#[cold]
fn no_such_cell() -> ! {
    unreachable!("only cells that lowering has laid out are asked for")
}
