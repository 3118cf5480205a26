//! Starting machines when their templates have loaded, and moving them when those change.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

use std::collections::{HashMap, HashSet};

use bevy_app::{App, Last};
use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use fsm_runtime::__private::Input;
use fsm_runtime::embedded::Embedded;
use fsm_runtime::template::{Diagnostics, Value};
use fsm_runtime::{LoadedTemplate, Reload};

#[cfg(feature = "inspect")]
use super::editions::Editions;
use super::{Bindings, Body, Loaded, Source, Vocabulary};
use crate::component::Phase;
use crate::driver::Driver;
use crate::settings::Settings;
use crate::systems::Machines;
use crate::{Entered, Exited, MachineTemplate, Params, StateMachine};

pub(super) type Bound<V> = LoadedTemplate<Params<<V as Vocabulary>::Param>, Entity>;
type Driving<'w, 's, V> = Driver<'w, 's, Loaded<V>, <V as Vocabulary>::Param>;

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
    app.init_resource::<Editions<V>>();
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
    #[cfg(feature = "inspect")] mut editions: ResMut<'_, Editions<V>>,
) {
    let (renaming, mut last) = (library.renaming.take(), None);
    machines.each(|driver, entity, owner| {
        let handle = owner.body.handle(&server);
        // Neighbours mostly share a template, which saves looking it up.
        if last.as_ref().is_none_or(|(id, _)| *id != handle.id()) {
            let bound = library.get(handle, |library| {
                let bound = bind(library, (handle.id(), assets.get(handle)?));
                let rate = bound.as_ref().ok().and_then(LoadedTemplate::tick_rate);
                Settings::check_rate(&driver.settings, &name(handle), rate, time.as_deref());
                #[cfg(feature = "inspect")]
                if let (Ok(bound), Some(_)) = (&bound, &driver.inspection) {
                    editions.add(bound, name(handle), assets.get(handle)?);
                }
                Some(bound)
            });
            last = Some((handle.id(), bound.cloned()));
        }
        let Some((asset, Some(template))) = &last else { return false };
        let is_new = owner.body.version.as_ref().is_none_or(|version| !version.is(template));
        if is_new {
            owner.body.version = Some(template.clone());
            let reload = renaming.as_ref().filter(|(id, _)| id == asset);
            let reload = reload.map_or(&library.reload, |(_, reload)| reload);
            match owner.body.machine {
                None => begin(driver, entity, owner, template),
                Some(_) => carry_over(driver, entity, owner, template, reload),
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
    driver: &mut Driving<'_, '_, V>,
    entity: Entity,
    owner: &mut StateMachine<Loaded<V>>,
    template: &Bound<V>,
) {
    #[cfg(feature = "reflect")]
    if let Some(saved) = &owner.body.saved {
        match template.restore(saved) {
            Ok(machine) => {
                (owner.body.machine, owner.body.saved) = (Some(Embedded::new(machine)), None);
            }
            Err(error) => return log::error!("the saved machine of {entity} cannot run: {error}"),
        }
        owner.phase = Phase::Started;
        return driver.start(entity, owner);
    }
    let machine = owner.body.machine.insert(Embedded::of(template));
    if let Some(seed) = owner.body.seed {
        machine.seed(seed);
        owner.phase = Phase::Seeded;
    }
    driver.start(entity, owner);
}

/// A machine that has stopped stays as it is.
fn carry_over<V: Vocabulary>(
    driver: &mut Driving<'_, '_, V>,
    entity: Entity,
    owner: &mut StateMachine<Loaded<V>>,
    template: &Bound<V>,
    reload: &Reload,
) {
    driver.catch_up(entity, owner);
    let Some(machine) = owner.body.machine.as_mut().filter(|it| it.status().is_running()) else {
        return;
    };
    let names =
        |it: &Embedded<_>| it.look(|view| view.active().map(|id| it.name(id).to_owned()).collect());
    let before: Vec<String> = names(machine);
    let who = (std::any::type_name::<V>(), &entity, driver.settings.next_seed());
    let entered = match machine.reload(template, reload, who) {
        Ok(Some(entered)) => entered,
        Ok(None) => {
            driver.call(entity, owner, Input::Cancel);
            return;
        }
        Err(error) => return log::error!("{error}"),
    };
    let after: Vec<String> = names(machine);
    driver.mirror(entity, owner);
    if driver.settings.is_observed() {
        for state in before.iter().rev().filter(|state| !after.contains(state)).cloned() {
            driver.trigger(Exited::<Loaded<V>> { entity, state });
        }
        for state in after.into_iter().filter(|state| !before.contains(state)) {
            driver.trigger(Entered::<Loaded<V>> { entity, state });
        }
    }
    driver.call(entity, owner, Input::Placed(&entered));
}
