//! Loaded machines in scenes.

use bevy_asset::AssetPath;
use fsm_runtime::save::{MachineSnapshot, SaveError};
use serde::{Deserialize, Serialize};

use super::{Body, Loaded, Source, Vocabulary};
use crate::Reflected;
use crate::scene::reflected::SavedNotes;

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
        let too_early = |what| {
            SaveError::invalid(format!("{what} cannot be saved before its template has loaded"))
        };
        if !body.vars.is_empty() {
            return Err(too_early("a machine with start values"));
        }
        let asset = body.template.path();
        let asset =
            asset.ok_or_else(|| SaveError::invalid("this machine's template has no path"))?;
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
