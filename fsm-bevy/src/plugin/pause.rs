//! Pausing machines.

use std::any::TypeId;

use bevy_ecs::prelude::*;

use crate::Chart;

/// While this resource is there, the machines that it names stand still, and their signals wait for them.
///
/// ```
/// # use {bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// # fsm! { Menu for () { initial: Shut, states: [{ name: Shut, final: true }] } }
/// fn pause(mut commands: Commands) {
///     commands.insert_resource(MachinePause::all().except::<Menu>());
/// }
///
/// fn resume(mut commands: Commands) {
///     commands.remove_resource::<MachinePause>();
/// }
/// ```
#[derive(Resource, Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct MachinePause {
    /// Whether the charts that are not listed are paused.
    others: bool,
    /// The last entry for a chart counts.
    charts: Vec<(TypeId, bool)>,
}

impl MachinePause {
    /// Pauses every chart.
    pub fn all() -> Self {
        Self { others: true, charts: Vec::new() }
    }

    /// Pauses one.
    pub fn of<C: Chart>() -> Self {
        Self { others: false, charts: Vec::new() }.and::<C>()
    }

    /// Pauses this one too.
    pub fn and<C: Chart>(mut self) -> Self {
        self.charts.push((TypeId::of::<C>(), true));
        self
    }

    /// Lets this one run.
    pub fn except<C: Chart>(mut self) -> Self {
        self.charts.push((TypeId::of::<C>(), false));
        self
    }

    /// Whether it pauses a chart.
    #[must_use]
    pub fn holds<C: Chart>(&self) -> bool {
        let listed = self.charts.iter().rfind(|(chart, _)| *chart == TypeId::of::<C>());
        listed.map_or(self.others, |&(_, is_paused)| is_paused)
    }
}
