//! Loaded machines in scenes.

use bevy_asset::AssetPath;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use fsm_runtime::save::{MachineSnapshot, SaveError};
use serde::{Deserialize, Serialize};

use super::body::{Body, Source};
use crate::scene::reflected::{SavedNotes, invalid};
use crate::signal::waiting::StartNow;
use crate::{GlobalMachine, Loaded, Reflected, StateMachine, Vocabulary};

/// A machine that was still waiting for its template has no snapshot.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Saved {
    asset: AssetPath<'static>,
    seed: Option<u64>,
    snapshot: Option<MachineSnapshot>,
}

impl<V: Vocabulary> Reflected for Loaded<V> {
    type Saved = Saved;

    fn type_path() -> &'static str {
        std::any::type_name::<V>()
    }

    fn save(body: &Body<V>, _: bool, notes: Option<SavedNotes>) -> Result<Saved, SaveError> {
        let too_early =
            |what| invalid(format!("{what} cannot be saved before its template has loaded"));
        if !body.vars.is_empty() {
            return Err(too_early("a machine with start values"));
        }
        let asset = body.template.path();
        let asset = asset.ok_or_else(|| invalid("this machine's template has no path"))?;
        let running = body.machine.as_ref().map(|machine| machine.snapshot(&asset.to_string()));
        let mut snapshot = running.transpose()?.or_else(|| body.saved.as_deref().cloned());
        if let Some(notes) = notes {
            let started = snapshot.as_mut();
            started
                .ok_or_else(|| too_early("a machine with a name, an owner or signals"))?
                .attach(&notes)?;
        }
        Ok(Saved { asset: asset.clone(), seed: body.seed, snapshot })
    }

    fn restore(
        Saved { asset, seed, snapshot }: Saved,
    ) -> Result<(Body<V>, Option<SavedNotes>), SaveError> {
        let notes = snapshot.as_ref().map(MachineSnapshot::attached).transpose()?.flatten();
        let mut body = Body::new(Source::Path(Box::new(asset)));
        (body.seed, body.saved) = (seed, snapshot.map(Box::new));
        Ok((body, notes))
    }
}

type Either<V> = AnyOf<(&'static StateMachine<Loaded<V>>, &'static GlobalMachine<Loaded<V>>)>;

/// A save is restored as soon as its template is there, even while the machines' schedule stands still.
pub(super) fn restore_saved<V: Vocabulary>(
    machines: Query<'_, '_, (Entity, Either<V>), Allow<Disabled>>,
    mut commands: Commands<'_, '_>,
) {
    for (entity, (local, global)) in machines {
        if local.or(global.map(|it| &it.0)).is_some_and(|it| it.body.saved.is_some()) {
            commands.trigger(StartNow::<Loaded<V>>::new(entity));
        }
    }
}
