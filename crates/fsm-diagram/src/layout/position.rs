//! Moving cells sideways, in their order, so that links are short and straight.

use super::geometry::signed;
use super::grid::{BOTTOM, Grid, Port, TOP};
use super::measure::PORT_GAP;

const ROUNDS: usize = 12;

/// How far a box is moved just to straighten an arrow.
const NEAR: i64 = 40;

/// Something that would like to be at `x`, and needs `room` before the next.
struct Wish {
    x: i64,
    weight: i64,
    room: i64,
}

/// Leaves the leftmost cell at 0.
pub(super) fn align(grid: &mut Grid) {
    grid.cells.iter_mut().for_each(|cell| cell.x = -cell.size.x / 2);
    for side in [TOP, BOTTOM, TOP] {
        grid.sweep(side).for_each(|row| balance(grid, row, &[side]));
    }
    for side in [BOTTOM, TOP].into_iter().cycle().take(ROUNDS) {
        grid.sweep(side).for_each(|row| balance(grid, row, &[TOP, BOTTOM]));
    }
    for side in [BOTTOM, TOP] {
        grid.sweep(side).for_each(|row| straighten(grid, row, side));
    }
    let left = grid.cells.iter().map(|cell| cell.x).min().unwrap_or(0);
    grid.cells.iter_mut().for_each(|cell| cell.x -= left);
}

/// Slides the free ports on one side of a box towards their far ends, keeping them apart.
pub(super) fn spread_ports(grid: &mut Grid, cell: usize, side: usize, width: i64) {
    let wish = |(link, (near, far)): (usize, (Port, Port))| {
        let (towards, room) = (grid.x(far) - grid.cells[cell].x, PORT_GAP);
        let (x, weight) = if near.is_free { (towards, 1) } else { (near.offset, 10_000) };
        (x, link, Wish { x: x.min(width - PORT_GAP).max(PORT_GAP), weight, room })
    };
    let links = grid.cells[cell].links[side].iter().copied();
    let mut wishes: Vec<_> = links.zip(grid.ports(cell, side)).map(wish).collect();
    wishes.sort_by_key(|&(x, link, _)| (x, link));
    let (links, wishes): (Vec<_>, Vec<_>) = wishes.into_iter().map(|it| (it.1, it.2)).unzip();
    let (mut least, mut most) = (PORT_GAP, width - signed(links.len()) * PORT_GAP);
    for (link, x) in links.into_iter().zip(grant(&wishes)) {
        let port = &mut grid.links[link][1 - side];
        if port.is_free {
            port.offset = x.max(least).min(most);
        }
        (least, most) = (least + PORT_GAP, most + PORT_GAP);
    }
}

fn room(grid: &Grid, cell: usize) -> i64 {
    let cell = &grid.cells[cell];
    cell.size.x + if cell.is_box { 22 } else { 16 }
}

fn balance(grid: &mut Grid, row: usize, sides: &[usize]) {
    let wish = |&cell: &usize| {
        let (mut sum, mut weight) = (0, 0);
        for (near, far) in sides.iter().flat_map(|&side| grid.ports(cell, side)) {
            let pull = if grid.cells[cell].is_box || grid.cells[far.cell].is_box { 8 } else { 16 };
            (sum, weight) = (sum + pull * (grid.x(far) - near.offset), weight + pull);
        }
        // A cell with no links drifts to the middle, where it takes the least room.
        let x = sum.checked_div(weight).unwrap_or(-grid.cells[cell].size.x / 2);
        Wish { x, weight: weight.max(1), room: room(grid, cell) }
    };
    let wishes: Vec<_> = grid.rows[row].iter().map(wish).collect();
    grid.rows[row].iter().zip(grant(&wishes)).for_each(|(&cell, x)| grid.cells[cell].x = x);
}

/// Puts passing arrows, and boxes that are almost there, in line with what is on `side` of them.
fn straighten(grid: &mut Grid, row: usize, side: usize) {
    let count = grid.rows[row].len();
    for slot in (0..count).chain((0..count).rev()) {
        let cell = grid.rows[row][slot];
        let Some((near, far)) = grid.ports(cell, side).next() else { continue };
        let (this, other, x) =
            (&grid.cells[cell], &grid.cells[far.cell], grid.x(far) - near.offset);
        let is_only_link = this.links[side].len() == 1 && other.links[1 - side].len() == 1;
        if !this.is_box && !far.is_free || is_only_link && (x - this.x).abs() < NEAR {
            slide(grid, row, slot, x);
        }
    }
}

/// Once the ports are settled, takes the needless bends out of the arrows that leave them.
pub(super) fn smooth(grid: &mut Grid) {
    for row in 1..grid.rows.len() - 1 {
        for slot in 0..grid.rows[row].len() {
            let cell = grid.rows[row][slot];
            let [Some(above), Some(below)] =
                [TOP, BOTTOM].map(|side| grid.ports(cell, side).next())
            else {
                continue;
            };
            if grid.cells[cell].size.x == 0 && grid.x(below.1) != grid.x(below.0) {
                slide(grid, row, slot, grid.x(above.1));
            }
        }
    }
}

/// Moves a cell towards `x`, as far as its neighbours allow.
fn slide(grid: &mut Grid, row: usize, slot: usize, x: i64) {
    let (cells, cell) = (&grid.rows[row], grid.rows[row][slot]);
    let least = cells[..slot].last().map_or(x, |&it| grid.cells[it].x + room(grid, it));
    let most = cells.get(slot + 1).map_or(i64::MAX, |&it| grid.cells[it].x - room(grid, cell));
    grid.cells[cell].x = x.max(least).min(most);
}

/// The places nearest to the wishes that keep their order and room, by pooling adjacent
/// violators. O(wishes).
fn grant(wishes: &[Wish]) -> Vec<i64> {
    let offsets = wishes.iter().scan(0, |next, it| Some(std::mem::replace(next, *next + it.room)));
    let offsets: Vec<i64> = offsets.collect();
    let mut pools: Vec<(i64, i64, usize)> = Vec::new();
    for (wish, offset) in wishes.iter().zip(&offsets) {
        let (mut sum, mut weight, mut count) = ((wish.x - offset) * wish.weight, wish.weight, 1);
        while let Some(last) = pools.pop_if(|last| last.0 / last.1 > sum / weight) {
            (sum, weight, count) = (sum + last.0, weight + last.1, count + last.2);
        }
        pools.push((sum, weight, count));
    }
    let starts =
        pools.into_iter().flat_map(|(sum, weight, n)| std::iter::repeat_n(sum / weight, n));
    starts.zip(offsets).map(|(start, offset)| start + offset).collect()
}
