//! Keeping messages until the machines have read them, however long their schedule stands still.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bevy_app::{App, Last};
use bevy_ecs::message::{MessageCursor, MessageRegistry};
use bevy_ecs::prelude::*;

use crate::{Broadcast, Emit, lock};

/// For each chart whose signals are `S`, whether it has read its messages since the oldest were last dropped.
#[derive(Resource)]
struct Readers<S>(Vec<Arc<AtomicBool>>, PhantomData<fn() -> S>);

/// Gives the flag that a chart sets when it has read.
pub(crate) fn add_reader<S: Send + Sync + 'static>(app: &mut App) -> Arc<AtomicBool> {
    if !app.world().contains_resource::<Readers<S>>() {
        take_over::<Emit<S>>(app.world_mut());
        take_over::<Broadcast<S>>(app.world_mut());
        app.insert_resource(Readers::<S>(Vec::new(), PhantomData))
            .add_systems(Last, drop_oldest::<S>.ambiguous_with_all());
    }
    let has_read = Arc::default();
    app.world_mut().resource_mut::<Readers<S>>().0.push(Arc::clone(&has_read));
    has_read
}

/// Bevy would drop each after two frames.
fn take_over<M: Message>(world: &mut World) {
    let written = world.remove_resource::<Messages<M>>();
    MessageRegistry::deregister_messages::<M>(world);
    world.insert_resource(written.unwrap_or_default());
}

fn drop_oldest<S: Send + Sync + 'static>(
    readers: Res<'_, Readers<S>>,
    mut emits: ResMut<'_, Messages<Emit<S>>>,
    mut broadcasts: ResMut<'_, Messages<Broadcast<S>>>,
) {
    if readers.0.iter().all(|has_read| has_read.load(Relaxed)) {
        readers.0.iter().for_each(|has_read| has_read.store(false, Relaxed));
        emits.update();
        broadcasts.update();
    }
}

/// A system that turns the game's messages into signals. Its clones share their place among those.
pub(crate) fn forwarder<M: Message, S: Send + Sync + 'static>(
    convert: fn(&M) -> Option<Emit<S>>,
) -> impl Fn(Res<'_, Messages<M>>, MessageWriter<'_, Emit<S>>) + Clone {
    let cursor = Arc::new(Mutex::new(MessageCursor::default()));
    move |yours, mut ours| _ = ours.write_batch(lock(&cursor).read(&yours).filter_map(convert))
}
