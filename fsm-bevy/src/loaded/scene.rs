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

/// In version 1, a machine that was still waiting for its template has no snapshot.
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

    fn save(body: &Body<V>, notes: &SavedNotes) -> Result<Saved, SaveError> {
        let asset = body.template.path();
        let asset = asset.ok_or_else(|| invalid("this machine's template has no path"))?;
        let name = &asset.to_string();
        let mut snapshot = match (&body.machine, &body.saved) {
            (Some(machine), _) if machine.has_started() => machine.snapshot(name)?,
            #[cfg(feature = "behavior")]
            (Some(machine), _) if !machine.view().blackboard().is_empty() => {
                return Err(invalid("a blackboard cannot be saved before its machine has started"));
            }
            (Some(machine), _) => MachineSnapshot::unstarted(name, machine.view().variables()),
            (None, None) => MachineSnapshot::unstarted(
                name,
                body.vars.iter().map(|(name, value)| (&**name, *value)),
            ),
            (None, Some(saved)) if body.vars.is_empty() => MachineSnapshot::clone(saved),
            (None, Some(_)) => {
                return Err(invalid(
                    "a variable that was set since the last load cannot be saved before the template has loaded",
                ));
            }
        };
        snapshot.attach(notes)?;
        Ok(Saved { asset: asset.clone(), seed: body.seed, snapshot: Some(snapshot) })
    }

    fn restore(Saved { asset, seed, snapshot }: Saved) -> Result<(Body<V>, SavedNotes), SaveError> {
        let attached = snapshot.as_ref().map(MachineSnapshot::attached).transpose()?;
        let notes: SavedNotes = attached.flatten().unwrap_or_default();
        let mut body = Body::new(Source::Path(Box::new(asset)));
        body.seed = seed;
        match snapshot {
            Some(start) if notes.unstarted.is_some() => {
                start.start_values().for_each(|(name, value)| body.set_start_value(name, value));
            }
            snapshot => body.saved = snapshot.map(Box::new),
        }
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
