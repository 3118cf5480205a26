//! Moving running machines onto a new version of their template.

mod children;
mod options;
mod planner;
mod refusal;

pub use self::options::{Orphans, Reload};
pub use self::planner::{Carried, Moved, ReloadPlanner};
pub use self::refusal::Refusal;
