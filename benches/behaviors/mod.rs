//! The workloads that need the feature `behavior`. Other libraries are their only baselines.

pub(crate) mod plan;
pub(crate) mod tree;
