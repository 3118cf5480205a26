//! Machines whose templates are assets.

pub(crate) mod asset;
#[cfg(feature = "behavior")]
mod behavior;
mod body;
mod component;
mod follow;
#[cfg(feature = "inspect")]
mod inspect;
mod library;
mod register;
#[cfg(feature = "reflect")]
mod scene;
mod shared_edits;
pub(crate) mod vocabulary;

use std::fmt;
use std::marker::PhantomData;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use fsm_runtime::NamedSignal;
use fsm_runtime::drive::Driver;

use self::asset::TemplatePlugin;
use self::body::Body;
use self::library::Templates;
use self::vocabulary::{Bound, Vocabulary};
use crate::plugin::observers;
use crate::plugin::sets::{MachineSystems, Preparing};
use crate::{Chart, GlobalMachine, MachinePlugin, StateMachine};

/// Runs the machines of a [`Vocabulary`]. It must be added after Bevy's `AssetPlugin`.
pub type LoadedPlugin<V> = MachinePlugin<Loaded<V>, <V as Vocabulary>::Param>;

/// The [`Chart`] of machines whose templates are assets, in the vocabulary `V`.
// Scenes hold its `type_name`, so it has to stay in this module.
pub struct Loaded<V>(PhantomData<V>);

impl<V: Vocabulary> Chart for Loaded<V> {
    type State = String;
    type Signal = NamedSignal;
    type Engine = Bound<V>;
    type Body = Body<V>;
    type Templates = Templates<'static, V>;
    #[cfg(feature = "inspect")]
    type Catalog = inspect::versions::TemplateVersions<V>;

    #[inline]
    fn machine(body: &Body<V>) -> Option<&Driver<Bound<V>>> {
        body.machine.as_ref()
    }

    #[inline]
    fn machine_mut(body: &mut Body<V>) -> Option<&mut Driver<Bound<V>>> {
        body.machine.as_mut()
    }

    fn owned(state: &str) -> String {
        state.to_owned()
    }

    fn name(state: &String) -> &str {
        state
    }

    /// That of its file, or in a pack the last word of its address.
    fn default_name(body: &Body<V>) -> Option<&str> {
        let path = body.template.path()?;
        path.label().map_or_else(
            || path.path().file_prefix()?.to_str(),
            |label| label.rsplit([' ', '.']).next(),
        )
    }

    fn try_clone(body: &Body<V>) -> Option<Body<V>> {
        Some(body.clone())
    }

    fn is_being_restored(body: &Body<V>) -> bool {
        body.saved.is_some()
    }

    fn restore_removed(component: &mut StateMachine<Self>, templates: &mut Templates<'_, V>) {
        follow::restore_removed(component, templates);
    }

    fn install(app: &mut App, schedule: InternedScheduleLabel) {
        if !app.is_plugin_added::<TemplatePlugin>() {
            app.add_plugins(TemplatePlugin);
        }
        library::install::<V>(app);
        observers::add(app, follow::on_insert::<V, StateMachine<Self>>);
        observers::add(app, follow::on_insert::<V, GlobalMachine<Self>>);
        observers::add(app, follow::start_now::<V>);
        app.add_systems(
            schedule,
            follow::take_up::<V>
                .in_set(MachineSystems::of::<Self>())
                .in_set(Preparing::of::<Self>()),
        );
        #[cfg(feature = "reflect")]
        app.add_systems(bevy_app::Last, scene::restore_saved::<V>.ambiguous_with_all());
    }
}

impl<V> fmt::Debug for Loaded<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Loaded")
    }
}
