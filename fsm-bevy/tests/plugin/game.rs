//! A small game for the tests to play. Each update is a tick.

use std::path::Path;

use bevy_app::TaskPoolPlugin;
use bevy_app::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_bevy::Chart;
use fsm_bevy::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct Log(Vec<String>);

#[derive(Component)]
pub(crate) struct Health(pub(crate) u32);

#[derive(Component, Clone)]
pub(crate) struct Busy;

#[derive(SystemParam)]
pub(crate) struct Stage<'w, 's> {
    log: ResMut<'w, Log>,
    pub(crate) health: Query<'w, 's, &'static Health>,
    pub(crate) commands: Commands<'w, 's>,
}

impl Stage<'_, '_> {
    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.log.0.push(text.into());
    }
}

fsm! {
    pub(crate) Worker for Stage<'_, '_> {
        entity: Entity,
        data: u32,
        initial: Working,
        on_cancel: |cx| {
            let health = cx.health.get(cx.me()).map(|health| health.0).ok();
            cx.say(format!("cancelled with {health:?}"));
        },
        states: [
            { name: Working, initial: Digging, on_enter: |cx| cx.say("working"),
              transitions: [{ on: Rest, to: Resting }, { on: Quit, to: Gone }], states: [
                { name: Digging, transitions: [{ after: 2, to: Carrying, action: |cx| *cx.fsm.data += 1 }] },
                { name: Carrying, transitions: [{ after: 50, to: Digging }] },
                { name: Again, history: deep },
            ] },
            { name: Resting, transitions: [{ after: 10, to: Again }] },
            { name: Gone, final: true },
        ],
    }
}

pub(crate) struct Chores;

impl Vocabulary for Chores {
    type Param = Stage<'static, 'static>;

    fn bind(bindings: &mut Bindings<Self>) {
        #[cfg(feature = "behavior")]
        bindings.blackboard("my");
        bindings
            .command_with("say", |cx, text: &String| cx.say(text))
            .command("echo", |cx| {
                let heard = format!("{:?}", cx.fsm.payload::<u32>());
                cx.say(heard);
            })
            .predicate_with("health below", |cx, limit: &u32| {
                cx.health.get(cx.me()).is_ok_and(|health| health.0 < *limit)
            });
    }
}

pub(crate) type Chore = StateMachine<Loaded<Chores>>;

pub(crate) struct Game {
    pub(crate) app: App,
    files: Dir,
}

impl Game {
    pub(crate) fn new() -> Self {
        let (mut app, files) = (App::new(), Dir::default());
        let root = files.clone();
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        let workers = MachinePlugin::<Worker, Stage<'_, '_>>::default().in_schedule(Update);
        let chores = LoadedPlugin::<Chores>::default().in_schedule(Update);
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
            .add_plugins(workers.while_in(WorkerState::Working, Busy).reflect())
            .add_plugins(chores.while_in("sweeping", Busy).reflect())
            .init_resource::<Log>();
        Self { app, files }
    }

    /// Logs each entry, exit and end.
    pub(crate) fn observe<C: Chart>(&mut self) {
        fn note(mut log: ResMut<'_, Log>, sign: &str, what: &dyn std::fmt::Debug) {
            log.0.push(format!("{sign}{what:?}").replace('"', ""));
        }
        self.app
            .add_observer(|on: On<'_, '_, Entered<C>>, log: ResMut<'_, Log>| {
                note(log, "+", &on.state);
            })
            .add_observer(|on: On<'_, '_, Exited<C>>, log: ResMut<'_, Log>| {
                note(log, "-", &on.state);
            })
            .add_observer(|on: On<'_, '_, Finished<C>>, log: ResMut<'_, Log>| {
                note(log, "", &on.status);
            });
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub(crate) fn emit<S: Send + Sync + 'static>(&mut self, entity: Entity, signal: S) {
        self.world().trigger(Emit::new(entity, signal));
        self.world().flush();
    }

    pub(crate) fn tick(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.app.update());
    }

    pub(crate) fn machine<C: Chart>(&self, entity: Entity) -> &StateMachine<C> {
        self.app.world().get(entity).unwrap()
    }

    pub(crate) fn is_busy(&self, entity: Entity) -> bool {
        self.app.world().entity(entity).contains::<Busy>()
    }

    pub(crate) fn log(&self) -> &[String] {
        &self.app.world().resource::<Log>().0
    }

    /// What was logged since the last time this was asked.
    pub(crate) fn heard(&mut self) -> String {
        std::mem::take(&mut self.world().resource_mut::<Log>().0).join(" ")
    }

    pub(crate) fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert_asset(Path::new(path), bytes.into());
    }

    pub(crate) fn assets(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    /// Ticks until assets have loaded that far.
    pub(crate) fn until(&mut self, is_ready: impl Fn(&Self) -> bool) {
        let is_in_time = (0..60_000).any(|_| {
            self.app.update();
            std::thread::sleep(std::time::Duration::from_millis(1));
            is_ready(self)
        });
        assert!(is_in_time);
    }

    /// Spawns a machine from an asset, and ticks until it has started.
    pub(crate) fn load(&mut self, path: &str) -> Entity {
        let entity = self.spawn((Health(9), Chore::load(self.assets().load(path.to_owned()))));
        self.until(|game| game.machine::<Loaded<Chores>>(entity).status().is_some());
        entity
    }
}
