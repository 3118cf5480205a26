//! A layered graph, in which links join only neighbouring rows.

use super::geometry::Point;

/// The sides of a cell, and the ends of a link.
pub(super) const TOP: usize = 0;
pub(super) const BOTTOM: usize = 1;

pub(super) struct Grid {
    pub(super) cells: Vec<Cell>,
    pub(super) links: Vec<[Port; 2]>,
    /// The cells, from left to right.
    pub(super) rows: Vec<Vec<usize>>,
}

/// Room for a box, a label or a passing arrow.
pub(super) struct Cell {
    pub(super) row: usize,
    pub(super) x: i64,
    pub(super) size: Point,
    pub(super) is_box: bool,
    /// The links on each side.
    pub(super) links: [Vec<usize>; 2],
}

/// Where a link meets a cell.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub(super) cell: usize,
    /// From the cell's left.
    pub(super) offset: i64,
    /// Whether it may slide along the side of its box.
    pub(super) is_free: bool,
}

impl Grid {
    pub(super) fn new(rows: usize) -> Self {
        Self { cells: Vec::new(), links: Vec::new(), rows: vec![Vec::new(); rows] }
    }

    /// Gives the port in the middle of the new cell.
    pub(super) fn add(&mut self, row: usize, size: Point, is_box: bool) -> Port {
        let cell = self.cells.len();
        self.rows[row].push(cell);
        self.cells.push(Cell { row, x: 0, size, is_box, links: Default::default() });
        Port { cell, offset: size.x / 2, is_free: false }
    }

    pub(super) fn link(&mut self, upper: Port, lower: Port) -> usize {
        let link = self.links.len();
        self.cells[upper.cell].links[BOTTOM].push(link);
        self.cells[lower.cell].links[TOP].push(link);
        self.links.push([upper, lower]);
        link
    }

    /// The near and the far end of each link on one side of a cell.
    pub(super) fn ports(&self, cell: usize, side: usize) -> impl Iterator<Item = (Port, Port)> {
        let ends = move |&link: &usize| (self.links[link][1 - side], self.links[link][side]);
        self.cells[cell].links[side].iter().map(ends)
    }

    pub(super) fn x(&self, port: Port) -> i64 {
        self.cells[port.cell].x + port.offset
    }

    /// The rows in the order in which each can follow its neighbour on `side`.
    pub(super) fn sweep(&self, side: usize) -> impl Iterator<Item = usize> + use<> {
        let count = self.rows.len();
        (0..count).map(move |row| if side == TOP { row } else { count - 1 - row })
    }
}
