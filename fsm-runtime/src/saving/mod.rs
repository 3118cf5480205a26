//! Snapshots of a runtime's machines.

mod children;
mod naming;
mod parts;
mod pool;
mod restore;
mod snapshot;
