//! Snapshots of a runtime's machines.

mod naming;
mod parts;
mod restore;
mod shelf;
mod snapshot;

pub(super) use self::shelf::Shelf;
pub(super) use self::snapshot::Encoder;
