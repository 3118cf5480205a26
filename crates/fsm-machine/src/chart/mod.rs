//! A chart's states, transitions, nodes and variables as users know them: by name, whatever the engine.

pub(crate) mod labels;
pub(crate) mod nodes;
pub(crate) mod place_error;
#[cfg(feature = "std")]
mod targets;
pub(crate) mod variables;
