//! What the component of a loaded machine keeps.

use std::fmt;

use bevy_asset::{AssetId, AssetPath, AssetServer, Handle};
use fsm_runtime::Number;
use fsm_runtime::drive::Driver;

use super::asset::MachineTemplate;
use super::vocabulary::{Bound, Vocabulary};
use crate::component::Phase;

#[cfg(feature = "reflect")]
type Snapshot = fsm_runtime::save::MachineSnapshot;
#[cfg(not(feature = "reflect"))]
type Snapshot = std::convert::Infallible;

/// A machine, or what it is to be made of once its template has loaded.
pub struct Body<V: Vocabulary> {
    pub(super) template: Source,
    pub(super) machine: Option<Driver<Bound<V>>>,
    /// The last version of the template that it was offered.
    pub(super) version: Option<Bound<V>>,
    pub(super) seed: Option<u64>,
    /// Start values.
    pub(super) vars: Vec<(String, Number)>,
    /// What a scene has saved of it.
    pub(super) saved: Option<Box<Snapshot>>,
}

impl<V: Vocabulary> Body<V> {
    pub(super) fn new(template: Source) -> Self {
        Self { template, machine: None, version: None, seed: None, vars: Vec::new(), saved: None }
    }

    pub(super) fn set_start_value(&mut self, name: &str, value: Number) {
        self.vars.retain(|(earlier, _)| earlier != name);
        self.vars.push((name.to_owned(), value));
    }

    /// The machine that a scene has saved, or else one that is yet to start.
    #[cfg_attr(not(feature = "reflect"), expect(clippy::unnecessary_wraps))]
    pub(super) fn new_machine(
        &self,
        template: &Bound<V>,
    ) -> Result<(Driver<Bound<V>>, Phase), String> {
        #[cfg(feature = "reflect")]
        if let Some(saved) = &self.saved {
            let machine =
                template.restore(saved).map_err(|it| format!("its save does not fit: {it}"))?;
            return Ok((Driver::from_loaded(machine), Phase::Started));
        }
        let phase = if self.seed.is_some() { Phase::Seeded } else { Phase::Unseeded };
        Ok((Driver::loaded(template, self.seed.unwrap_or_default()), phase))
    }
}

impl<V: Vocabulary> Clone for Body<V> {
    fn clone(&self) -> Self {
        Self {
            template: self.template.clone(),
            machine: self.machine.clone(),
            version: self.version.clone(),
            seed: self.seed,
            vars: self.vars.clone(),
            saved: self.saved.clone(),
        }
    }
}

impl<V: Vocabulary> fmt::Debug for Body<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Body").field("template", &self.template).finish_non_exhaustive()
    }
}

/// Where a template comes from.
#[derive(Clone, Debug)]
pub(super) enum Source {
    Handle(Handle<MachineTemplate>),
    /// From a scene, until the asset server has been asked for it.
    #[cfg_attr(not(feature = "reflect"), expect(dead_code))]
    Path(Box<AssetPath<'static>>),
}

impl Source {
    /// Its asset, which begins to load if it has only been a path.
    pub(super) fn load(&mut self, server: &AssetServer) -> AssetId<MachineTemplate> {
        match self {
            Self::Handle(handle) => handle.id(),
            Self::Path(path) => {
                let handle = server.load(&**path);
                let asset = handle.id();
                *self = Self::Handle(handle);
                asset
            }
        }
    }

    pub(super) fn path(&self) -> Option<&AssetPath<'static>> {
        match self {
            Self::Handle(handle) => handle.path(),
            Self::Path(path) => Some(path),
        }
    }

    pub(super) fn is(&self, asset: AssetId<MachineTemplate>) -> bool {
        matches!(self, Self::Handle(handle) if handle.id() == asset)
    }
}
