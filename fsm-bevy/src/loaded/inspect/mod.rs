//! A vocabulary's templates, as the inspector sees and replaces them.

pub(super) mod versions;

use bevy_asset::{AssetId, AssetServer, Assets};
use bevy_ecs::prelude::*;
use fsm_inspector::Saved;
use fsm_runtime::drive::Driver;
use fsm_runtime::template::Value;

use self::versions::TemplateVersions;
use crate::cached::run_cached;
use crate::inspect::catalog::Catalog;
use crate::loaded::follow::take_up;
use crate::loaded::library::Library;
use crate::loaded::vocabulary::Bound;
use crate::{GlobalMachine, Loaded, MachineTemplate, StateMachine, Vocabulary};

impl<V: Vocabulary> Catalog<Bound<V>> for TemplateVersions<V> {
    fn id(machine: &Driver<Bound<V>>) -> u64 {
        machine.view().engine().version_id()
    }

    fn name(world: &World, id: u64) -> Option<String> {
        Some(Self::find(world, id)?.name.clone())
    }

    fn source(world: &World, id: u64) -> Option<Value> {
        Self::find(world, id)?.source.clone()
    }

    fn vet(world: &World, name: &str, template: &Value) -> Result<(), String> {
        let library = world.resource::<Library<V>>();
        let used = find_asset(world, name).filter(|(id, _)| library.bound.contains_key(id));
        let Some(asset) = used else { return Ok(()) };
        library.bind(asset, template).map(drop).map_err(|problems| problems.to_string())
    }

    /// It does not wait for the machines' schedule. An asset event would make them move a second time.
    fn reload(world: &mut World, saved: &Saved) -> Result<(), String> {
        let Some((id, _)) = find_asset(world, &saved.name) else { return Ok(()) };
        if let Some(asset) = world.resource_mut::<Assets<MachineTemplate>>().get_mut_untracked(id) {
            asset.value = Ok(saved.template.clone());
        }
        let mut library = world.resource_mut::<Library<V>>();
        library.tried.remove(&id);
        library.renaming = Some((id, saved.with_renames(V::reload())));
        run_cached(world, take_up::<V>, ()).map_err(|error| error.to_string())?;
        match left_behind::<V>(world, id) {
            0 => Ok(()),
            count => Err(format!("{count} of its machines could not move, and the log says why")),
        }
    }
}

fn find_asset<'w>(
    world: &'w World,
    name: &str,
) -> Option<(AssetId<MachineTemplate>, &'w MachineTemplate)> {
    let (assets, server) = (world.resource::<Assets<_>>(), world.resource::<AssetServer>());
    assets.iter().find(|&(id, _)| server.get_path(id).is_some_and(|path| path.to_string() == name))
}

/// The running machines of an asset that the vocabulary's [`Reload`](fsm_runtime::Reload) has refused.
fn left_behind<V: Vocabulary>(world: &mut World, asset: AssetId<MachineTemplate>) -> usize {
    let Some(latest) =
        world.resource::<Library<V>>().bound.get(&asset).map(|it| it.template.clone())
    else {
        return 0;
    };
    let is_behind = |component: &&StateMachine<Loaded<V>>| {
        component.is_running()
            && component
                .body
                .version
                .as_ref()
                .is_some_and(|offered| offered.version_id() == latest.version_id())
            && component
                .started()
                .is_some_and(|machine| machine.view().engine().version_id() != latest.version_id())
    };
    let mut local = world.query::<&StateMachine<Loaded<V>>>();
    let global = world.get_resource::<GlobalMachine<Loaded<V>>>().map(|global| &global.0);
    local.iter(world).chain(global).filter(is_behind).count()
}
