//! Giving a template an address, by which hooks can start its machines and broadcast to them.

use std::sync::Arc;

use bevy_asset::{AssetPath, AssetServer, Handle};
use fsm_runtime::{HookError, TemplateId};

use crate::request::charts::{Charts, Registered};
use crate::signal::delivery::{Audience, Filter, deliver};
use crate::{Loaded, LoadedPlugin, MachineTemplate, StateMachine, Vocabulary};

impl<V: Vocabulary> LoadedPlugin<V> {
    /// Loads an asset, and gives it an address by which `children` and hooks can start its machines.
    pub fn register_at(self, uses: &str, path: impl Into<AssetPath<'static>>) -> Self {
        let (address, path) = (TemplateId::from(uses), path.into());
        self.with(move |app, _| {
            let registered = registered::<V>(app.world().resource::<AssetServer>().load(&path));
            app.world_mut().resource_mut::<Charts>().templates.insert(address.clone(), registered);
        })
    }
}

fn registered<V: Vocabulary>(template: Handle<MachineTemplate>) -> Registered {
    let asset = template.id();
    let is_of_it: Filter<Loaded<V>> = Arc::new(move |it| it.body.template.is(asset));
    Registered {
        start: Arc::new(move |world, request, new| {
            if request.is_placed() {
                return Err(HookError::displayed("it gives states to begin in"));
            }
            let mut machine = StateMachine::<Loaded<V>>::load(template.clone());
            machine.body.seed = request.given_seed();
            request
                .start_values()
                .for_each(|(name, value)| machine.body.set_start_value(name, value));
            new.place(world, machine);
            world.flush();
            Ok(())
        }),
        broadcast: Arc::new(move |world, signal| {
            deliver(world, Audience::All(Some(is_of_it.clone())), signal);
        }),
    }
}
