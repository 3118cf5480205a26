//! Machines whose templates are assets.

pub(crate) mod asset;
#[cfg(feature = "inspect")]
mod catalog;
mod follow;
mod library;
#[cfg(feature = "reflect")]
mod saved;
mod shared_edits;
#[cfg(feature = "inspect")]
mod versions;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_app::App;
use bevy_asset::{AssetId, AssetPath, AssetServer, Handle};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::InternedScheduleLabel;
use bevy_ecs::system::SystemParam;
#[cfg(feature = "behavior")]
use fsm_runtime::behavior::{Blackboard, NodeInfo};
use fsm_runtime::drive::Driver;
use fsm_runtime::{
    HookError, LoadedTemplate, NamedSignal, Number, Orphans, Reload, TemplateId, VarError,
};

use self::asset::TemplatePlugin;
use crate::component::Phase;
use crate::plugin::sets::{MachineSystems, Preparing};
use crate::request::charts::{Charts, Registered};
use crate::signal::delivery::{Audience, Filter, deliver};
use crate::{Chart, GlobalMachine, MachinePlugin, MachineTemplate, Params, StateMachine};

/// The commands and predicates that some templates may use. An entity can have one loaded machine
/// for each vocabulary.
///
/// Implement it for a type from [`fsm_vocabulary!`](crate::fsm_vocabulary), and compiled machines can use the same functions.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*, fsm_bevy::prelude::*};
/// fsm_vocabulary! {
///     Villager for Commands<'_, '_> {
///         entity: Entity,
///         commands: { "vanish": |cx| {
///             let me = cx.me();
///             cx.entity(me).despawn();
///         } },
///     }
/// }
///
/// impl Vocabulary for Villager {
///     type Param = Commands<'static, 'static>;
///
///     fn bind(bindings: &mut Bindings<Self>) {
///         *bindings = Self::bindings();
///     }
/// }
///
/// fn plugin(app: &mut App) {
///     app.add_plugins(LoadedPlugin::<Villager>::default()).add_systems(Startup, spawn);
/// }
///
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn(StateMachine::<Loaded<Villager>>::load(assets.load("baker.snbt")));
/// }
/// # fn main() {}
/// ```
pub trait Vocabulary: Sized + Send + Sync + 'static {
    /// The system parameter that its functions take, with `'static` for its lifetimes.
    type Param: SystemParam + 'static;

    /// Binds the functions by name. For a type from `fsm_vocabulary!`, write `*bindings = Self::bindings()`.
    fn bind(bindings: &mut Bindings<Self>);

    /// What a hot reload does with a machine whose state is gone. By default it keeps the states
    /// that remain.
    fn reload() -> Reload {
        Orphans::KeepTheRest.into()
    }
}

/// The functions of a [`Vocabulary`].
pub type Bindings<V> = fsm_runtime::Bindings<Params<<V as Vocabulary>::Param>, Entity>;

/// Runs the machines of a [`Vocabulary`]. It must be added after Bevy's `AssetPlugin`.
pub type LoadedPlugin<V> = MachinePlugin<Loaded<V>, <V as Vocabulary>::Param>;

/// The [`Chart`] of machines whose templates are assets, in the vocabulary `V`.
pub struct Loaded<V>(PhantomData<V>);

type Bound<V> = LoadedTemplate<Params<<V as Vocabulary>::Param>, Entity>;

/// What the component keeps.
pub struct Body<V: Vocabulary> {
    pub(crate) template: Source,
    pub(crate) machine: Option<Driver<Bound<V>>>,
    /// The last version of the template that it was offered.
    version: Option<Bound<V>>,
    /// What to begin with once the template has loaded.
    pub(crate) seed: Option<u64>,
    vars: Vec<(String, Number)>,
    #[cfg(feature = "reflect")]
    pub(crate) saved: Option<Box<fsm_runtime::save::MachineSnapshot>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Handle(Handle<MachineTemplate>),
    /// From a scene, until the asset server has been asked for it.
    #[cfg(feature = "reflect")]
    Path(Box<bevy_asset::AssetPath<'static>>),
}

impl Source {
    pub(crate) fn path(&self) -> Option<&AssetPath<'static>> {
        match self {
            Self::Handle(handle) => handle.path(),
            #[cfg(feature = "reflect")]
            Self::Path(path) => Some(path),
        }
    }

    fn is(&self, asset: AssetId<MachineTemplate>) -> bool {
        matches!(self, Self::Handle(handle) if handle.id() == asset)
    }
}

impl<V: Vocabulary> Body<V> {
    pub(crate) fn new(template: Source) -> Self {
        Self {
            template,
            machine: None,
            version: None,
            seed: None,
            vars: Vec::new(),
            #[cfg(feature = "reflect")]
            saved: None,
        }
    }

    fn set_start_value(&mut self, name: &str, value: Number) {
        self.vars.retain(|(earlier, _)| earlier != name);
        self.vars.push((name.to_owned(), value));
    }
}

impl<V: Vocabulary> Chart for Loaded<V> {
    type State = String;
    type Signal = NamedSignal;
    type Engine = Bound<V>;
    type Body = Body<V>;
    #[cfg(feature = "inspect")]
    type Catalog = versions::TemplateVersions<V>;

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

    const CAN_CLONE: bool = true;

    fn try_clone(body: &Body<V>) -> Option<Body<V>> {
        Some(body.clone())
    }

    #[cfg(feature = "reflect")]
    fn is_being_restored(body: &Body<V>) -> bool {
        body.saved.is_some()
    }

    fn install(app: &mut App, schedule: InternedScheduleLabel) {
        if !app.is_plugin_added::<TemplatePlugin>() {
            app.add_plugins(TemplatePlugin);
        }
        library::install::<V>(app);
        app.add_observer(follow::on_insert::<V, StateMachine<Self>>)
            .add_observer(follow::on_insert::<V, GlobalMachine<Self>>)
            .add_observer(follow::start_now::<V>);
        app.add_systems(
            schedule,
            follow::take_up::<V>
                .in_set(MachineSystems::of::<Self>())
                .in_set(Preparing::of::<Self>()),
        );
        #[cfg(feature = "reflect")]
        app.add_systems(bevy_app::Last, follow::restore_saved::<V>.ambiguous_with_all());
    }
}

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

impl<V: Vocabulary> StateMachine<Loaded<V>> {
    /// A machine that follows changes to its template. It starts when it is inserted, or if the template is still loading,
    /// with the first tick or signal after that. Signals that come before then wait for it.
    #[must_use]
    pub fn load(template: Handle<MachineTemplate>) -> Self {
        Self::with_body(Body::new(Source::Handle(template)), Phase::Unseeded)
    }

    /// Seeds the generator that `chance` draws from, in a machine that has not started.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.body.seed = Some(seed);
        self
    }

    /// Gives one of the template's `vars` another start value, in a machine that has not started. If the template has
    /// no such variable of that type, that is logged, and the machine waits for a version that has.
    #[must_use]
    pub fn with_var(mut self, name: &str, value: impl Into<Number>) -> Self {
        self.body.set_start_value(name, value.into());
        self
    }

    /// Sets one of the template's `vars`, within its range. The next tick or signal begins by trying `always`. While the
    /// template is loading, this does what [`with_var`](Self::with_var) does.
    ///
    /// # Errors
    ///
    /// If there is no such variable, or the value has the wrong type.
    pub fn set_var(&mut self, name: &str, value: impl Into<Number>) -> Result<(), VarError> {
        self.write_vars(|body| {
            if let Some(machine) = &mut body.machine {
                return machine.set_var(name, value);
            }
            body.set_start_value(name, value.into());
            Ok(())
        })
    }

    /// The child of a state that is active, if that state is active and not parallel.
    #[must_use]
    pub fn active_child(&self, state: &str) -> Option<&str> {
        self.started()?.view().active_child(state)
    }

    /// The first active leaf, once the machine has started.
    #[must_use]
    pub fn state(&self) -> Option<&str> {
        Some(self.started()?.view().state())
    }

    /// Whether a state is active. A paused one is not.
    #[must_use]
    pub fn is_in(&self, state: &str) -> bool {
        self.ticks_in(state).is_some()
    }

    /// The ticks spent in a state, if it is active.
    #[must_use]
    pub fn ticks_in(&self, state: &str) -> Option<u64> {
        self.started()?.view().ticks_in(state)
    }
}

#[cfg(feature = "behavior")]
impl<V: Vocabulary> StateMachine<Loaded<V>> {
    /// The nodes of the active states' behaviors that are running, a parent before its children.
    pub fn running_nodes(&self) -> impl Iterator<Item = NodeInfo<'_>> {
        self.started().into_iter().flat_map(|it| it.view().running_nodes())
    }

    /// Its blackboard, once its template has loaded.
    #[must_use]
    pub fn blackboard(&self) -> Option<&Blackboard> {
        Some(self.body.machine.as_ref()?.view().blackboard())
    }

    /// The same, for changing it.
    pub fn blackboard_mut(&mut self) -> Option<&mut Blackboard> {
        self.body.machine.as_mut().map(Driver::blackboard_mut)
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
            #[cfg(feature = "reflect")]
            saved: self.saved.clone(),
        }
    }
}

impl<V: Vocabulary> fmt::Debug for Body<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Body").field("template", &self.template).finish_non_exhaustive()
    }
}

impl<V> fmt::Debug for Loaded<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Loaded")
    }
}
