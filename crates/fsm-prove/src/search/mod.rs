//! Going every way that a slice can, with an oracle in place of the game. That gives a graph.

pub(crate) mod call;
pub(crate) mod configurations;
pub(crate) mod explore;
pub(crate) mod graph;
mod lists;
pub(crate) mod oracle;
pub(crate) mod plan;
pub(crate) mod zone;
