//! The lowered program, printed as Rust.

mod behavior;
mod formulas;
mod jumps;
mod notes;
mod routines;
mod step;
mod timetables;

pub(super) use self::routines::{Access, Printer};
