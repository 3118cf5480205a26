//! The system sets of every plugin.

use bevy_ecs::prelude::*;

/// The systems of every [`MachinePlugin`](crate::MachinePlugin) in a schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MachineSystems {
    /// All of the below. Order your systems before or after this.
    All,
    /// Templates that have loaded or changed are taken up, and your messages become signals.
    Prepare,
    /// Signals that were sent as messages are handled.
    Signals,
    /// Machines tick.
    Tick,
}
