//! Cells, directions, the shapes of attacks, and the level's map.

use serde::{Deserialize, Serialize};

/// `#` is a wall, `@` the hero, `*` a rune, and a letter an enemy.
const LEVEL: &str = include_str!("../assets/level.txt");

/// Every cell of the level, with its character.
pub(crate) fn level() -> impl Iterator<Item = (Point, char)> {
    let rows = (0..).zip(LEVEL.lines());
    rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, tile)| (Point { x, y }, tile)))
}

/// A cell, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub(crate) x: i16,
    pub(crate) y: i16,
}

impl Point {
    /// The next cell in that direction.
    #[must_use]
    pub fn step(self, direction: Direction) -> Self {
        let (x, y) = direction.offset();
        Self { x: self.x + x, y: self.y + y }
    }

    /// Whether the cell is inside the level and no wall.
    #[must_use]
    pub fn is_floor(self) -> bool {
        let (Ok(x), Ok(y)) = (usize::try_from(self.x), usize::try_from(self.y)) else {
            return false;
        };
        LEVEL.lines().nth(y).and_then(|row| row.chars().nth(x)).is_some_and(|tile| tile != '#')
    }

    pub(crate) fn distance(self, other: Self) -> f32 {
        f32::from(self.x - other.x).hypot(f32::from(self.y - other.y))
    }

    /// How many steps it takes to share a row or a column with `other`.
    pub(crate) fn steps_out_of_line(self, other: Self) -> i16 {
        (self.x - other.x).abs().min((self.y - other.y).abs())
    }

    pub(crate) fn direction_to(self, other: Self) -> Direction {
        Direction::along(other.x - self.x, other.y - self.y)
    }
}

/// A direction on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction that is closest to this offset.
    pub(crate) fn along(x: i16, y: i16) -> Self {
        match (x.abs() >= y.abs(), x > 0, y > 0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Down,
            (false, _, false) => Self::Up,
        }
    }

    fn offset(self) -> (i16, i16) {
        match self {
            Self::Up => (0, -1),
            Self::Down => (0, 1),
            Self::Left => (-1, 0),
            Self::Right => (1, 0),
        }
    }
}

/// The cells that an attack covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shape {
    Arc,
    Line,
    Ring,
    Blast,
}

impl Shape {
    pub(crate) fn covers(self, origin: Point, facing: Direction, cell: Point) -> bool {
        let (x, y) = (cell.x - origin.x, cell.y - origin.y);
        let (forward_x, forward_y) = facing.offset();
        let ahead = x * forward_x + y * forward_y;
        let aside = (x * forward_y - y * forward_x).abs();
        match self {
            _ if cell == origin => false,
            Self::Arc => ahead == 1 && aside <= 1,
            Self::Line => (1..=5).contains(&ahead) && aside == 0,
            Self::Ring => ahead.abs() <= 1 && aside <= 1,
            Self::Blast => origin.distance(cell) < 2.5,
        }
    }
}
