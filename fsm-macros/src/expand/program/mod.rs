//! The lowered program, printed as Rust.

mod behavior;
mod branches;
mod conditions;
mod entries;
mod formulas;
mod jumps;
mod notes;
mod printer;
mod routines;
mod step;
mod timetables;

pub(super) use self::entries::entry_actions;
pub(super) use self::printer::{Access, Printer};
