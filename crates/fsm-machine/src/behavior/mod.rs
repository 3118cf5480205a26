//! What both engines call for scores, plans and tasks, and the blackboard of a loaded machine.

pub(crate) mod blackboard;
pub(crate) mod choice;
pub(crate) mod plan;
mod search;
pub(crate) mod tasks;

pub use self::blackboard::{Blackboard, FromNote, Note};
