//! Calling a chart's machines: its systems, the order of service, and what a call or a removal tells the world.

pub(crate) mod arrival;
pub(crate) mod dropped;
mod groups;
mod numbers;
mod order;
pub(crate) mod removal;
pub(crate) mod runner;
pub(crate) mod systems;
mod tables;
pub(crate) mod tick;
