//! Starting machines when their templates have loaded, and moving them when those change.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::collections::{HashMap, HashSet};

use bevy_app::{App, Last};
use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use fsm_runtime::drive::{Driver, Input};
use fsm_runtime::template::{Diagnostics, Value};
use fsm_runtime::{LoadedTemplate, Reload};

#[cfg(feature = "inspect")]
use super::versions::TemplateVersions;
use super::{Bindings, Body, Bound, Loaded, Source, Vocabulary};
use crate::component::Phase;
use crate::runner::Runner;
use crate::settings::Settings;
use crate::systems::Machines;
use crate::{Entered, Exited, MachineTemplate, StateMachine};

type RunnerOf<'w, 's, V> = Runner<'w, 's, Loaded<V>, <V as Vocabulary>::Param>;

/// A vocabulary's templates. Each is bound when a machine first needs it, since it may well be
/// meant for another vocabulary.
#[derive(Resource)]
pub(super) struct Library<V: Vocabulary> {
    bindings: Bindings<V>,
    reload: Reload,
    /// What stands in for `reload` at one asset's next change.
    pub(super) renaming: Option<(AssetId<MachineTemplate>, Reload)>,
    /// The last version that could be bound.
    pub(super) bound: HashMap<AssetId<MachineTemplate>, Bound<V>>,
    /// The assets that have not changed since binding them was tried.
    pub(super) tried: HashSet<AssetId<MachineTemplate>>,
}

pub(super) fn install<V: Vocabulary>(app: &mut App) {
    let mut bindings = Bindings::<V>::new();
    V::bind(&mut bindings);
    let (renaming, bound, tried) = Default::default();
    app.insert_resource(Library::<V> { bindings, reload: V::reload(), renaming, bound, tried });
    #[cfg(feature = "inspect")]
    app.init_resource::<TemplateVersions<V>>();
    // The machines' own schedule may run too rarely to see every message.
    app.add_systems(Last, notice::<V>);
}

fn notice<V: Vocabulary>(
    mut events: MessageReader<'_, '_, AssetEvent<MachineTemplate>>,
    mut library: ResMut<'_, Library<V>>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            library.tried.remove(id);
        }
        if let AssetEvent::Removed { id } = event {
            library.bound.remove(id);
        }
    }
}

impl<V: Vocabulary> Library<V> {
    fn get(
        &mut self,
        handle: &Handle<MachineTemplate>,
        bind: impl FnOnce(&Self) -> Option<Result<Bound<V>, Diagnostics>>,
    ) -> Option<&Bound<V>> {
        if !self.tried.contains(&handle.id())
            && let Some(result) = bind(self)
        {
            self.tried.insert(handle.id());
            match result {
                Ok(bound) => _ = self.bound.insert(handle.id(), bound),
                Err(problems) => {
                    log::error!("the template `{}` is refused:\n{problems}", name(handle));
                }
            }
        }
        self.bound.get(&handle.id())
    }

    /// Binds a value as the next version of an asset.
    pub(super) fn bind(
        &self,
        (id, asset): (AssetId<MachineTemplate>, &MachineTemplate),
        value: &Value,
    ) -> Result<Bound<V>, Diagnostics> {
        let new = LoadedTemplate::new(value, self.bindings.clone().functions(&asset.functions))?;
        if let Some(old) = self.bound.get(&id) {
            self.reload.vet(old.diagnostics(), new.diagnostics())?;
        }
        Ok(new)
    }
}

fn name(handle: &Handle<MachineTemplate>) -> String {
    handle.path().map_or_else(|| handle.id().to_string(), ToString::to_string)
}

fn bind<V: Vocabulary>(
    library: &Library<V>,
    (id, asset): (AssetId<MachineTemplate>, &MachineTemplate),
) -> Result<Bound<V>, Diagnostics> {
    let bound = library.bind((id, asset), asset.value.as_ref().map_err(Clone::clone)?)?;
    bound.diagnostics().iter().for_each(|problem| log::warn!("{problem}"));
    Ok(bound)
}

pub(super) fn take_up<V: Vocabulary>(
    mut machines: Machines<'_, '_, Loaded<V>, V::Param>,
    mut library: ResMut<'_, Library<V>>,
    assets: Res<'_, Assets<MachineTemplate>>,
    server: Res<'_, AssetServer>,
    time: Option<Res<'_, Time<Fixed>>>,
    #[cfg(feature = "inspect")] mut versions: ResMut<'_, TemplateVersions<V>>,
) {
    let (renaming, mut last) = (library.renaming.take(), None);
    machines.each(|runner, entity, owner| {
        let handle = owner.body.handle(&server);
        // Neighbours mostly share a template, which saves looking it up.
        if last.as_ref().is_none_or(|(id, _)| *id != handle.id()) {
            let bound = library.get(handle, |library| {
                let bound = bind(library, (handle.id(), assets.get(handle)?));
                let rate = bound.as_ref().ok().and_then(LoadedTemplate::tick_rate);
                Settings::check_rate(&runner.settings, &name(handle), rate, time.as_deref());
                #[cfg(feature = "inspect")]
                if let (Ok(bound), Some(_)) = (&bound, &runner.inspection) {
                    versions.add(bound, name(handle), assets.get(handle)?);
                }
                Some(bound)
            });
            last = Some((handle.id(), bound.cloned()));
        }
        let Some((asset, Some(template))) = &last else { return false };
        let is_new = owner
            .body
            .version
            .as_ref()
            .is_none_or(|version| version.version_id() != template.version_id());
        if is_new {
            owner.body.version = Some(template.clone());
            let reload = renaming.as_ref().filter(|(id, _)| id == asset);
            let reload = reload.map_or(&library.reload, |(_, reload)| reload);
            match owner.body.machine {
                None => begin(runner, entity, owner, template),
                Some(_) => carry_over(runner, entity, owner, template, reload),
            }
        }
        is_new
    });
}

impl<V: Vocabulary> Body<V> {
    #[cfg_attr(not(feature = "reflect"), expect(unused_variables))]
    fn handle(&mut self, server: &AssetServer) -> &Handle<MachineTemplate> {
        #[cfg(feature = "reflect")]
        if let Source::Path(path) = &self.template {
            self.template = Source::Handle(server.load(&**path));
        }
        match &self.template {
            Source::Handle(handle) => handle,
            #[cfg(feature = "reflect")]
            Source::Path(_) => unreachable!("it has just been replaced"),
        }
    }
}

fn begin<V: Vocabulary>(
    runner: &mut RunnerOf<'_, '_, V>,
    entity: Entity,
    owner: &mut StateMachine<Loaded<V>>,
    template: &Bound<V>,
) {
    let (mut machine, phase) = match new_machine(&owner.body, template) {
        Ok(made) => made,
        Err(error) => return log::error!("the saved machine of {entity} cannot run: {error}"),
    };
    let was_running = machine.view().status().is_running();
    for (name, value) in &owner.body.vars {
        if let Err(problem) = machine.set_var(name, *value) {
            return log::error!(
                "the machine of {entity} cannot start: cannot set `{name}`: {problem}"
            );
        }
    }
    if was_running && !machine.view().status().is_running() {
        owner.owe_end();
    }
    (owner.body.machine, owner.body.vars, owner.phase) = (Some(machine), Vec::new(), phase);
    #[cfg(feature = "reflect")]
    {
        owner.body.saved = None;
    }
    runner.start(entity, owner);
}

/// The machine that a scene has saved, or else one that is yet to start.
#[cfg_attr(not(feature = "reflect"), expect(clippy::unnecessary_wraps))]
fn new_machine<V: Vocabulary>(
    body: &Body<V>,
    template: &Bound<V>,
) -> Result<(Driver<Bound<V>>, Phase), String> {
    #[cfg(feature = "reflect")]
    if let Some(saved) = &body.saved {
        let machine = template.restore(saved).map_err(|error| error.to_string())?;
        return Ok((Driver::from_loaded(machine), Phase::Started));
    }
    let phase = if body.seed.is_some() { Phase::Seeded } else { Phase::Unseeded };
    Ok((Driver::loaded(template, body.seed.unwrap_or_default()), phase))
}

/// A machine that has stopped stays as it is.
fn carry_over<V: Vocabulary>(
    runner: &mut RunnerOf<'_, '_, V>,
    entity: Entity,
    owner: &mut StateMachine<Loaded<V>>,
    template: &Bound<V>,
    reload: &Reload,
) {
    runner.catch_up(entity, owner);
    let Some(machine) = owner.body.machine.as_mut().filter(|it| it.view().status().is_running())
    else {
        return;
    };
    let names = |it: &Driver<Bound<V>>| it.view().active().map(str::to_owned).collect();
    let before: Vec<String> = names(machine);
    for loss in machine.lost_by_reload(template, reload) {
        log::warn!("in reloading the machine of {entity}: {loss}");
    }
    let entered = match machine.reload(template, reload, runner.settings.next_seed()) {
        Ok(Some(entered)) => entered,
        Ok(None) => {
            runner.call(entity, owner, Input::Cancel);
            return;
        }
        Err(refusal) => {
            let machine =
                format_args!("machine `{}` of entity {entity:?}", std::any::type_name::<V>());
            return log::error!("{}", refusal.about(machine));
        }
    };
    let after: Vec<String> = names(machine);
    runner.mirror(entity, owner);
    if runner.settings.is_observed() {
        for state in before.iter().rev().filter(|state| !after.contains(state)).cloned() {
            runner.trigger(Exited::<Loaded<V>> { entity, state });
        }
        for state in after.into_iter().filter(|state| !before.contains(state)) {
            runner.trigger(Entered::<Loaded<V>> { entity, state });
        }
    }
    runner.call(entity, owner, Input::Placed(&entered));
}
