//! The page that shows, steps and edits machines.

pub(crate) mod catalog;
mod game;
mod inspection;
mod machines;
mod pace;

use std::sync::{Mutex, PoisonError};

use bevy_app::{App, First, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::SystemParam;
use fsm_inspector::{Attachment, Inspector};

use self::game::Inspected;
use self::machines::{ChartMachines, InspectedChart};
use crate::chart::takes::Takes;
use crate::plugin::sets::MachineSystems;

pub use self::inspection::{Inspection, inspector_is_paused};

/// Serves a page that shows the machines of every [`MachinePlugin`](crate::MachinePlugin), added
/// before or after it, and prints its address to standard error.
///
/// If it cannot listen, or a file cannot be edited, it logs why, and there is no [`Inspection`].
#[derive(Debug, Default)]
pub struct InspectorPlugin(Inspector);

impl InspectorPlugin {
    /// With a port, or with files to edit. A template goes by its asset path.
    #[must_use]
    pub fn new(inspector: Inspector) -> Self {
        Self(inspector)
    }
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        let attachment = match self.0.clone().attach() {
            Ok(attachment) => attachment,
            Err(error) => return log::error!("the fsm inspector cannot start: {error}"),
        };
        eprintln!("fsm inspector: {}", attachment.url());
        // The machines' own schedules may not run for a long while.
        app.insert_resource(Inspection::new(&attachment))
            .add_systems(First, serve.ambiguous_with_all());
        let mut state = app.world_mut().get_resource_or_init::<InspectorState>();
        state.attachment = Some(Mutex::new(attachment));
        for schedule in state.schedules.clone() {
            add_gate(app, schedule);
        }
    }
}

/// Where the plugins meet, whichever comes first.
#[derive(Resource, Default)]
struct InspectorState {
    charts: Vec<Box<dyn InspectedChart>>,
    schedules: Vec<InternedScheduleLabel>,
    /// The lock only makes it `Sync`.
    attachment: Option<Mutex<Attachment>>,
}

/// Makes a chart known to the inspector, in case there is one.
pub(crate) fn enlist<C: Takes<P>, P: SystemParam + 'static>(
    app: &mut App,
    schedule: InternedScheduleLabel,
) {
    let machines = ChartMachines::<C, P>::new(app.world_mut());
    let mut state = app.world_mut().get_resource_or_init::<InspectorState>();
    state.charts.push(Box::new(machines));
    if !state.schedules.contains(&schedule) {
        state.schedules.push(schedule);
        if state.attachment.is_some() {
            add_gate(app, schedule);
        }
    }
}

fn add_gate(app: &mut App, schedule: InternedScheduleLabel) {
    use MachineSystems::{All, Tick};
    let lane = app.world_mut().resource_mut::<Inspection>().pace.add_lane();
    let gate = move |world: &mut World| {
        serve(world);
        if let Some(mut inspection) = world.get_resource_mut::<Inspection>() {
            inspection.pace.admit(lane);
        }
    };
    let is_open = move |it: Option<Res<'_, Inspection>>| it.is_none_or(|it| it.pace.is_open(lane));
    app.add_systems(schedule, gate.before(Tick).in_set(All).ambiguous_with_all())
        .configure_sets(schedule, Tick.run_if(is_open));
}

fn serve(world: &mut World) {
    world.try_resource_scope(|world, mut state: Mut<'_, InspectorState>| {
        let InspectorState { charts, attachment, .. } = &mut *state;
        let attachment = attachment.as_mut()?.get_mut().unwrap_or_else(PoisonError::into_inner);
        let now = world.get_resource::<Inspection>()?.pace.now;
        let may_tick = attachment.serve(&mut Inspected { world, charts, now });
        world.get_resource_mut::<Inspection>()?.pace.follow(attachment.is_paused(), may_tick);
        Some(())
    });
}
