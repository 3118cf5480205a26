//! Putting state components right for machines that were written over, even while their schedule stands still.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use bevy_app::{App, Last};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use super::Occasion;
use super::show::{Shown, clear, show};
use crate::cached::run_cached;
use crate::component::global::MachineComponent;
use crate::plugin::settings::Settings;
use crate::request::charts::Charts;
use crate::rollback::under_way::RollingBack;
use crate::{Chart, GlobalMachine, MachineSystems, StateMachine};

type Written<'w, 's, C, O> = Query<
    'w,
    's,
    (Entity, &'static mut O, Option<&'static Shown<C>>),
    (Changed<O>, Allow<Disabled>),
>;

type Emptied<C> =
    (With<Shown<C>>, Without<StateMachine<C>>, Without<GlobalMachine<C>>, Allow<Disabled>);

/// Only a chart that has state components compiles these systems.
pub(crate) fn install<C: Chart>(app: &mut App) {
    let systems = (show_written::<C, StateMachine<C>>, show_written::<C, GlobalMachine<C>>);
    app.add_systems(Last, systems.after(MachineSystems::All).ambiguous_with_all());
    app.world_mut().resource_mut::<Charts>().show_restored.push(show_restored::<C>);
}

fn show_written<C: Chart, O: MachineComponent<C>>(
    mut written: Written<'_, '_, C, O>,
    settings: Res<'_, Settings<C>>,
    rollback: Option<Res<'_, RollingBack>>,
    mut commands: Commands<'_, '_>,
) {
    for (entity, mut component, shown) in &mut written {
        let occasion =
            Occasion::Restore(rollback.as_ref().map_or(component.last_changed(), |it| it.since));
        let machine = component.bypass_change_detection().machine();
        let known = machine.notes.as_ref().and_then(|it| it.mirrored.as_ref());
        if known.is_some() && known == shown.map(|it| &it.0) {
            continue;
        }
        machine.forget_mirrored();
        match machine.mirror_news(&settings.mirrors) {
            Some(applying) => commands
                .queue(move |world: &mut World| show::<C>(world, entity, &applying, occasion)),
            None => commands.queue(move |world: &mut World| clear::<C>(world, entity)),
        }
    }
}

fn clear_emptied<C: Chart>(
    emptied: Query<'_, '_, Entity, Emptied<C>>,
    mut commands: Commands<'_, '_>,
) {
    for entity in emptied {
        commands.queue(move |world: &mut World| clear::<C>(world, entity));
    }
}

fn show_restored<C: Chart>(world: &mut World) {
    let results = [
        run_cached(world, show_written::<C, StateMachine<C>>, ()),
        run_cached(world, show_written::<C, GlobalMachine<C>>, ()),
        run_cached(world, clear_emptied::<C>, ()),
    ];
    for result in results {
        result.expect("the plugin has added all that they need");
    }
}
