//! What Bevy's `EntityCloner` does with a machine.

use bevy_ecs::entity::{ComponentCloneCtx, MapEntities, SourceComponent};

use super::StateMachine;
use crate::Chart;

/// A machine that is not `Clone` can be moved, and is left out of a clone.
pub(super) fn clone_or_move<C: Chart>(
    source: &SourceComponent<'_>,
    context: &mut ComponentCloneCtx<'_, '_>,
) {
    if context.moving() {
        take_and_insert::<C>(context);
    } else if let Some(clone) = source.read().and_then(StateMachine::<C>::try_clone) {
        context.write_target_component(clone);
    }
}

/// Bevy would remove it together with the other components, which cancels it.
fn take_and_insert<C: Chart>(context: &mut ComponentCloneCtx<'_, '_>) {
    let (source, target) = (context.source(), context.target());
    context.queue_deferred(move |world, mut mapper| {
        let source = world.get_entity_mut(source).ok();
        let Some(mut machine) = source.and_then(|mut it| it.take::<StateMachine<C>>()) else {
            return;
        };
        machine.map_entities(&mut mapper);
        if let Ok(mut target) = world.get_entity_mut(target) {
            target.insert(machine);
        }
    });
}
