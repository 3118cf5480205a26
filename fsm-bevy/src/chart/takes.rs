//! Which system parameter a chart runs with.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_runtime::drive::RunsWith;

use super::Chart;
use super::context::Params;

/// A chart whose hooks take the system parameter `P`.
#[diagnostic::on_unimplemented(
    message = "the hooks of `{Self}` do not take the system parameter `{P}`",
    note = "write `MachinePlugin::<Machine, Param>` for `fsm! {{ Machine for Param<'_, '_> {{ … }} }}`",
    note = "if the template has an `entity`, it must be Bevy's `Entity`"
)]
pub trait Takes<P: SystemParam + 'static>: Chart<Engine: RunsWith<Params<P>, Entity>> {}

#[diagnostic::do_not_recommend]
impl<P: SystemParam + 'static, C: Chart<Engine: RunsWith<Params<P>, Entity>>> Takes<P> for C {}
