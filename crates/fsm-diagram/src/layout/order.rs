//! Ordering each row so that few links cross, by the barycentre heuristic.

use super::geometry::signed;
use super::grid::{BOTTOM, Grid, Port, TOP};

const SWEEPS: usize = 8;

/// The heuristic depends on where it starts, so a small grid gets several tries.
const MAX_TRIES: usize = 24;
const CELLS_FOR_TRIES: usize = 20_000;

/// While ordering, every cell is this wide.
const SLOT: i64 = 1024;

pub(super) fn untangle(grid: &mut Grid) {
    let mut best = (usize::MAX, Vec::new());
    for attempt in 0..(CELLS_FOR_TRIES / grid.cells.len().max(1)).clamp(1, MAX_TRIES) {
        shuffle(grid, attempt);
        for side in [TOP, BOTTOM].into_iter().cycle().take(SWEEPS) {
            grid.sweep(side).for_each(|row| sort(grid, row, side));
            let count = grid.rows.iter().map(|row| crossings(grid, row)).sum();
            if count < best.0 {
                best = (count, grid.rows.clone());
            }
            if count == 0 {
                return;
            }
        }
    }
    grid.rows = best.1;
}

/// Leaves the first attempt in document order.
fn shuffle(grid: &mut Grid, attempt: usize) {
    for row in 0..grid.rows.len() {
        grid.rows[row].sort_by_key(|&cell| (cell + 1) * (cell + 7) * attempt % 101);
        number(grid, row);
    }
}

fn sort(grid: &mut Grid, row: usize, side: usize) {
    let centre = |cell| {
        let places = grid.ports(cell, side).map(|(_, far)| place(grid, far));
        places.sum::<i64>().checked_div(signed(grid.cells[cell].links[side].len()))
    };
    let linked = grid.rows[row].iter().enumerate();
    let linked = linked.filter_map(|(slot, &cell)| Some((slot, (centre(cell)?, cell))));
    let (slots, mut cells): (Vec<_>, Vec<_>) = linked.unzip();
    cells.sort_by_key(|&(centre, _)| centre);
    slots.into_iter().zip(cells).for_each(|(slot, (_, cell))| grid.rows[row][slot] = cell);
    number(grid, row);
}

fn number(grid: &mut Grid, row: usize) {
    grid.rows[row].iter().zip(0..).for_each(|(&cell, slot)| grid.cells[cell].x = slot * SLOT);
}

fn place(grid: &Grid, port: Port) -> i64 {
    let cell = &grid.cells[port.cell];
    cell.x + port.offset * (SLOT - 1) / cell.size.x.max(1)
}

/// Among the links below a row.
fn crossings(grid: &Grid, row: &[usize]) -> usize {
    let links = row.iter().flat_map(|&cell| grid.ports(cell, BOTTOM));
    let mut links: Vec<_> =
        links.map(|(near, far)| (place(grid, near), place(grid, far))).collect();
    links.sort_unstable();
    let mut passed = Vec::new();
    let crossed = links.into_iter().map(|(_, far)| {
        let at = passed.partition_point(|&other| other <= far);
        passed.insert(at, far);
        passed.len() - 1 - at
    });
    crossed.sum()
}
