//! Behavior trees, utility scores, planning and tasks. The manual describes them in `docs/behaviors.md`.

mod blackboard;
pub(crate) mod choice;
mod nodes;
pub(crate) mod plan;
mod search;
pub(crate) mod tasks;

pub use fsm_core::{BudgetSpent, NodeChange};

pub use self::blackboard::{Blackboard, FromNote, Note};
pub use self::choice::Reading;
pub(crate) use self::nodes::running_nodes;
pub use self::nodes::{NodeEvent, NodeInfo};
pub use crate::registry::NodeObservation;

/// What only generated code calls.
pub(crate) mod private {
    pub use super::choice::{read, weigh};
    pub use super::tasks::Tasks;
}
