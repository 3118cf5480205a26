//! Snapshots of a runtime's machines.

mod naming;
mod parts;
mod pool;
mod restore;
mod snapshot;
