//! Snapshots of a runtime's machines.

mod children;
mod naming;
mod partial;
mod pool;
mod restore;
mod snapshot;
