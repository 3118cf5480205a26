//! Loaded machines in scenes.

use bevy_asset::AssetPath;
use fsm_runtime::save::MachineSnapshot;
use serde::{Deserialize, Serialize};

use super::{Body, Loaded, Source, Vocabulary};
use crate::Reflected;
use crate::family::saved::SavedFamily;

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

    fn save(body: &Body<V>, _: bool, family: Option<SavedFamily>) -> Result<Saved, String> {
        if !body.vars.is_empty() {
            return Err("a machine with start values cannot be saved before it has started".into());
        }
        let asset = body.template.path().ok_or("this machine's template has no path")?;
        let running = body.machine.as_ref().map(|machine| machine.snapshot(&asset.to_string()));
        let running = running.transpose().map_err(|error| error.to_string())?;
        let mut snapshot = running.or_else(|| body.saved.as_deref().cloned());
        if let Some(family) = family {
            let started = snapshot
                .as_mut()
                .ok_or("a child cannot be saved before its template has loaded")?;
            started.attach(&family).map_err(|error| error.to_string())?;
        }
        Ok(Saved { asset: asset.clone(), seed: body.seed, snapshot })
    }

    fn restore(
        Saved { asset, seed, snapshot }: Saved,
    ) -> Result<(Body<V>, Option<SavedFamily>), String> {
        let family = snapshot.as_ref().map(MachineSnapshot::attached).transpose();
        let family = family.map_err(|error| error.to_string())?.flatten();
        let mut body = Body::new(Source::Path(Box::new(asset)));
        (body.seed, body.saved) = (seed, snapshot.map(Box::new));
        Ok((body, family))
    }
}
