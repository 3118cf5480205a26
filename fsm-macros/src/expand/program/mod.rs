//! The lowered program, printed as Rust.

mod behavior;
mod entries;
mod formulas;
mod jumps;
mod notes;
mod routines;
mod step;
mod timetables;

pub(super) use self::entries::entry_actions;
pub(super) use self::routines::{Access, Printer};
