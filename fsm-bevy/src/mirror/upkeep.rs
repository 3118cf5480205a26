//! Putting state components right for machines that were written over, even while their schedule stands still.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use super::Occasion;
use super::show::{Shown, clear, show};
use crate::component::global::MachineComponent;
use crate::plugin::settings::Settings;
use crate::rollback::under_way::RollingBack;
use crate::{Chart, GlobalMachine, StateMachine};

type Written<'w, 's, C, O> = Query<
    'w,
    's,
    (Entity, &'static mut O, Option<&'static Shown<C>>),
    (Changed<O>, Allow<Disabled>),
>;

type Emptied<C> =
    (With<Shown<C>>, Without<StateMachine<C>>, Without<GlobalMachine<C>>, Allow<Disabled>);

pub(crate) fn show_written<C: Chart, O: MachineComponent<C>>(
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

pub(crate) fn end_rollback<C: Chart>(world: &mut World) {
    if !world.resource::<Settings<C>>().mirrors.is_empty() {
        let results = [
            world.run_system_cached(show_written::<C, StateMachine<C>>),
            world.run_system_cached(show_written::<C, GlobalMachine<C>>),
            world.run_system_cached(clear_emptied::<C>),
        ];
        for result in results {
            result.expect("the plugin has added all that they need");
        }
    }
}
