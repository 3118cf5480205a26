//! Binding a vocabulary's templates, and choosing the version of each that machines run.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};

use bevy_app::{App, Last};
use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, LoadState};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use fsm_runtime::template::{Diagnostics, Value};
use fsm_runtime::{LoadedTemplate, Reload};

use super::Loaded;
#[cfg(feature = "inspect")]
use super::inspect::versions::TemplateVersions;
use super::shared_edits::SharedEdits;
use super::vocabulary::{Bindings, Bound, Vocabulary};
use crate::MachineTemplate;
use crate::mirror::Mirror;
use crate::plugin::settings::Settings;

type Id = AssetId<MachineTemplate>;

/// A vocabulary's templates. Each is bound when a machine first needs it, since it may well be
/// meant for another vocabulary.
#[derive(Resource)]
pub(super) struct Library<V: Vocabulary> {
    bindings: Bindings<V>,
    pub(super) reload: Reload,
    /// What stands in for `reload` at one asset's next change.
    pub(super) renaming: Option<(Id, Reload)>,
    /// The versions that machines run.
    pub(super) bound: HashMap<Id, Version<V>>,
    /// Newer ones, which wait for other templates that share their edit.
    held: HashMap<Id, Version<V>>,
    /// The assets that have not changed since binding them was tried.
    pub(super) tried: HashSet<Id>,
}

pub(super) struct Version<V: Vocabulary> {
    pub(super) template: Bound<V>,
    asset: MachineTemplate,
}

pub(super) fn install<V: Vocabulary>(app: &mut App) {
    let mut bindings = Bindings::<V>::new();
    V::bind(&mut bindings);
    let (renaming, bound, held, tried) = Default::default();
    app.insert_resource(Library::<V> {
        bindings,
        reload: V::reload(),
        renaming,
        bound,
        held,
        tried,
    });
    app.init_resource::<SharedEdits>();
    #[cfg(feature = "inspect")]
    app.init_resource::<TemplateVersions<V>>();
    // The machines' own schedule may run too rarely to see every message.
    app.add_systems(Last, notice::<V>);
}

fn notice<V: Vocabulary>(
    mut events: MessageReader<'_, '_, AssetEvent<MachineTemplate>>,
    mut library: ResMut<'_, Library<V>>,
    mut edits: ResMut<'_, SharedEdits>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            library.tried.remove(id);
        }
        if let AssetEvent::Removed { id } = event {
            library.bound.remove(id);
            library.held.remove(id);
            edits.withdraw((TypeId::of::<V>(), *id));
        }
    }
}

impl<V: Vocabulary> Library<V> {
    /// Binds a value as the next version of an asset.
    pub(super) fn bind(
        &self,
        (id, asset): (Id, &MachineTemplate),
        value: &Value,
    ) -> Result<Bound<V>, Diagnostics> {
        let new = LoadedTemplate::new(value, self.bindings.clone().functions(&asset.functions))?;
        if let Some(old) = self.bound.get(&id) {
            self.reload.vet(old.template.diagnostics(), new.diagnostics())?;
        }
        Ok(new)
    }
}

/// The library, and all that keeping it up to date takes.
#[derive(SystemParam)]
#[expect(missing_debug_implementations, reason = "it has no public name")]
pub struct Templates<'w, V: Vocabulary> {
    pub(super) library: ResMut<'w, Library<V>>,
    pub(super) server: Res<'w, AssetServer>,
    edits: ResMut<'w, SharedEdits>,
    assets: Res<'w, Assets<MachineTemplate>>,
    settings: Res<'w, Settings<Loaded<V>>>,
    time: Option<Res<'w, Time<Fixed>>>,
    #[cfg(feature = "inspect")]
    versions: ResMut<'w, TemplateVersions<V>>,
    #[cfg(feature = "inspect")]
    inspection: Option<Res<'w, crate::Inspection>>,
}

impl<V: Vocabulary> Templates<'_, V> {
    /// The version that an asset's machines should run, once there is one.
    pub(super) fn get(&mut self, id: Id) -> Option<Bound<V>> {
        if !self.library.bound.contains_key(&id)
            && let Some(version) = self.try_binding(id)
        {
            self.adopt(id, version);
        }
        self.library.bound.get(&id).map(|version| version.template.clone())
    }

    /// Why [`get`](Self::get) has no version of an asset, unless that is still loading.
    pub(super) fn failure(&self, id: Id) -> Option<String> {
        match self.server.load_state(id) {
            LoadState::Failed(error) => Some(error.to_string()),
            LoadState::Loading => None,
            _ => (self.library.tried.contains(&id))
                .then(|| format!("the template `{}` is refused", self.name(id))),
        }
    }

    /// Takes up the assets that have changed. `refusal` says why a machine of one could not move to a version.
    pub(super) fn update(&mut self, refusal: impl Fn(Id, &Bound<V>, &Reload) -> Option<String>) {
        let Library { bound, tried, .. } = &*self.library;
        let changed: Vec<_> = bound.keys().copied().filter(|id| !tried.contains(id)).collect();
        for id in changed {
            let running = self.library.bound[&id].asset.sources.clone();
            self.library.held.remove(&id);
            self.edits.offer((TypeId::of::<V>(), id), &running, &running);
            if let Some(version) = self.try_binding(id) {
                self.propose(id, version, &refusal);
            }
        }
        let is_clear =
            |id| self.edits.sharers((TypeId::of::<V>(), id)).iter().all(|&(_, lags)| !lags);
        let clear: Vec<_> = self.library.held.keys().copied().filter(|&id| is_clear(id)).collect();
        for id in clear {
            if let Some(version) = self.library.held.remove(&id) {
                self.adopt(id, version);
            }
        }
    }

    /// A version whose parts are new is held if others read the files that those may come from.
    fn propose(
        &mut self,
        id: Id,
        version: Version<V>,
        refusal: impl Fn(Id, &Bound<V>, &Reload) -> Option<String>,
    ) {
        let (user, old) = ((TypeId::of::<V>(), id), &self.library.bound[&id].asset);
        self.edits.offer(user, &version.asset.sources, &old.sources);
        let sharers = self.edits.sharers(user);
        let values = old.value.iter().zip(&version.asset.value).next();
        if sharers.is_empty() || values.is_some_and(|(old, new)| old.has_parts_of(new)) {
            return self.adopt(id, version);
        }
        if let Some(refusal) = refusal(id, &version.template, &self.library.reload) {
            self.edits.offer(user, &old.sources, &old.sources);
            return log::error!(
                "`{}` and all that share its parts stay as they are: {refusal}",
                self.name(id)
            );
        }
        // Without a file watcher, nothing else would load them.
        let lagging = sharers.iter().filter(|&&(_, lags)| lags);
        lagging
            .filter_map(|((_, id), _)| self.server.get_path(*id))
            .for_each(|it| self.server.reload(it.into_owned()));
        self.library.held.insert(id, version);
    }

    /// Nothing, if that has been tried, or the asset is not there or is refused.
    fn try_binding(&mut self, id: Id) -> Option<Version<V>> {
        let asset = self.assets.get(id).filter(|_| self.library.tried.insert(id))?;
        let value = asset.value.as_ref().map_err(|problem| problem.clone().into());
        match value.and_then(|value| self.library.bind((id, asset), value)) {
            Ok(template) => Some(Version { template, asset: asset.clone() }),
            Err(problems) => {
                log::error!("the template `{}` is refused:\n{problems}", self.name(id));
                None
            }
        }
    }

    fn adopt(&mut self, id: Id, version: Version<V>) {
        let (Version { template, asset }, name) = (&version, self.name(id));
        template.diagnostics().iter().for_each(|problem| log::warn!("{problem}"));
        for Mirror { state, .. } in self.settings.mirrors.0.iter() {
            let others = self
                .library
                .bound
                .iter()
                .filter(|(other, _)| **other != id)
                .map(|(_, it)| &it.template);
            if others.chain([template]).all(|it| !it.has_state(state)) {
                log::warn!("the plugin names the state `{state}`, which `{name}` does not have");
            }
        }
        self.settings.check_rate(&name, template.tick_rate(), self.time.as_deref());
        #[cfg(feature = "inspect")]
        if self.inspection.is_some() {
            self.versions.add(template, name, asset);
        }
        self.edits.offer((TypeId::of::<V>(), id), &asset.sources, &asset.sources);
        self.library.bound.insert(id, version);
    }

    fn name(&self, id: Id) -> String {
        self.server.get_path(id).map_or_else(|| id.to_string(), |path| path.to_string())
    }
}
