//! A hive whose bees come and go by chance, in a session that rolls back on every frame.

use std::collections::BTreeMap;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LoadWorld, LoadWorldSystems, LocalInputs, RollbackFrameCount};
use fsm_bevy::prelude::*;
use fsm_bevy::{MachineCounts, begin_rollback, end_rollback};

type Config = GgrsConfig<u8, usize>;

/// It depends on every hook that has run, and on their order.
#[derive(Resource, Clone, Debug, Default, PartialEq, Hash)]
struct Honey {
    digest: u64,
    births: u32,
    deaths: u32,
}

#[derive(Component, Clone)]
struct Flying;

/// A state component that the game changes, and so rolls back.
#[derive(Component, Clone, Hash)]
struct Height(u64);

/// Without it no hook can run.
#[derive(Resource, Clone, Default)]
struct Daylight;

#[derive(SystemParam)]
struct Meadow<'w, 's> {
    _daylight: Res<'w, Daylight>,
    honey: ResMut<'w, Honey>,
    commands: Commands<'w, 's>,
}

impl Honey {
    fn note(&mut self, number: u64) {
        self.digest = self.digest.wrapping_mul(31).wrapping_add(number);
    }
}

impl Meadow<'_, '_> {
    fn note(&mut self, number: u64) {
        self.honey.note(number);
    }

    fn hatch(&mut self) {
        self.honey.births += 1;
        let bee = Bee::with_data(self.honey.births.into());
        self.commands.spawn((Rollback, StateMachine::<Bee>::new(bee)));
    }
}

fsm! {
    Hive for Meadow<'_, '_> {
        initial: Humming,
        endless: true,
        states: [{ name: Humming, transitions: [
            { when: { chance: 0.4 }, internal: true, action: Meadow::hatch },
            { every: 17, internal: true, action: |cx| cx.fsm.broadcast(Bee::TEMPLATE, BeeSignal::Alarm) },
        ] }],
    }
}

fsm! {
    Bee for Meadow<'_, '_> {
        entity: Entity,
        data: u64,
        initial: Resting,
        endless: true,
        on_cancel: |cx| cx.honey.deaths += 1,
        states: [
            { name: Resting, on_enter: |cx| cx.fsm.context.note(*cx.fsm.data),
              transitions: [{ when: { chance: 0.2 }, to: Out }, { on: Alarm, to: Out }] },
            { name: Out, on_tick: |cx| cx.fsm.context.note(*cx.fsm.data), children: [{ name: hum, uses: Hum }], transitions: [
                { on: Tired, to: Resting },
                { after: 4, to: Resting },
                { when: { chance: 0.1 }, internal: true, action: |cx| {
                    let me = cx.me();
                    cx.commands.entity(me).despawn();
                } },
            ] },
        ],
    }
}

fsm! {
    Hum for Meadow<'_, '_> {
        entity: Entity,
        initial: Loud,
        on_cancel: |cx| cx.note(1),
        states: [
            { name: Loud, on_tick: |cx| cx.note(2), transitions: [{ when: { chance: 0.2 }, to: Quiet }] },
            { name: Quiet, on_enter: { emit_owner: Tired }, final: true },
        ],
    }
}

/// For each frame, what it came to each time that it was played.
#[derive(Resource, Default)]
struct Frames(BTreeMap<i32, Vec<Honey>>);

fn check_markers(bees: Query<(&StateMachine<Bee>, Has<Flying>, Has<Height>)>) {
    for (bee, is_flying, has_height) in bees {
        assert_eq!([is_flying, has_height], [bee.is_in(BeeState::Out); 2]);
    }
}

fn climb(heights: Query<&mut Height>, mut honey: ResMut<Honey>) {
    let climbed = heights.into_iter().map(|mut height| {
        height.0 += 1;
        height.0
    });
    honey.note(climbed.sum());
}

/// A hit-stop, in which the bees miss no alarm and no news of their children.
fn pause_bees(frame: Res<RollbackFrameCount>, mut commands: Commands) {
    match frame.0 % 25 {
        10 => commands.insert_resource(MachinePause::of::<Bee>()),
        14 => commands.remove_resource::<MachinePause>(),
        _ => {}
    }
}

/// A night, in which the oldest bee is despawned and its `on_cancel` has to wait.
fn nightfall(
    frame: Res<RollbackFrameCount>,
    bees: Query<(Entity, &StateMachine<Bee>)>,
    mut commands: Commands,
) {
    match (frame.0 % 40, bees.iter().min_by_key(|(_, bee)| *bee.data())) {
        (20, _) => commands.remove_resource::<Daylight>(),
        (21, Some((oldest, _))) => commands.entity(oldest).despawn(),
        (24, _) => commands.init_resource::<Daylight>(),
        _ => {}
    }
}

/// The bees that rest are written over with new ones, which have to get the same seeds in each replay.
fn moult(frame: Res<RollbackFrameCount>, bees: Query<&mut StateMachine<Bee>>) {
    for mut bee in bees {
        if frame.0 % 9 == 0 && bee.is_in(BeeState::Resting) {
            *bee = StateMachine::new(Bee::with_data(*bee.data()));
        }
    }
}

fn play(check_distance: usize) -> BTreeMap<i32, Vec<Honey>> {
    let session = SessionBuilder::<Config>::new().with_num_players(1).unwrap();
    let session = session.with_check_distance(check_distance).start_synctest_session().unwrap();
    let bees = MachinePlugin::<Bee, Meadow>::default().while_in(BeeState::Out, (Flying, Height(0)));
    let keep_frame =
        |frame: Res<RollbackFrameCount>, honey: Res<Honey>, mut all: ResMut<Frames>| {
            all.0.entry(frame.0).or_default().push(honey.clone());
        };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins(MachinePlugin::<Hive, Meadow>::default().in_schedule(GgrsSchedule))
        .add_plugins(bees.in_schedule(GgrsSchedule))
        .add_plugins(MachinePlugin::<Hum, Meadow>::default().in_schedule(GgrsSchedule))
        .add_systems(LoadWorld, begin_rollback.before(LoadWorldSystems::EntityResurrect))
        .add_systems(LoadWorld, end_rollback.after(LoadWorldSystems::Mapping))
        .rollback_resource_with_clone::<MachineCounts>()
        .update_resource_with_map_entities::<MachineCounts>()
        .rollback_resource_with_clone::<MachinePause>()
        .rollback_resource_with_clone::<GlobalMachine<Hive>>()
        .rollback_component_with_clone::<StateMachine<Bee>>()
        .update_component_with_map_entities::<StateMachine<Bee>>()
        .checksum_component_with_hash::<StateMachine<Bee>>()
        .require_rollback::<StateMachine<Hum>>()
        .rollback_component_with_clone::<StateMachine<Hum>>()
        .checksum_component_with_hash::<StateMachine<Hum>>()
        .checksum_resource_with_hash::<GlobalMachine<Hive>>()
        .rollback_component_with_clone::<Height>()
        .checksum_component_with_hash::<Height>()
        .rollback_resource_with_clone::<Daylight>()
        .rollback_resource_with_clone::<Honey>()
        .checksum_resource_with_hash::<Honey>()
        .add_systems(
            GgrsSchedule,
            (check_markers, pause_bees, nightfall).chain().before(MachineSystems::All),
        )
        .add_systems(GgrsSchedule, (climb, moult, keep_frame).chain().after(MachineSystems::All))
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0)].into()));
        })
        .add_observer(|mismatch: On<SyncTestMismatch>| panic!("{:?}", mismatch.event()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .insert_resource(Session::SyncTest(session))
        .init_resource::<Daylight>()
        .init_resource::<Honey>()
        .init_resource::<Frames>()
        .init_resource::<GlobalMachine<Hive>>();
    (0..400).for_each(|_| app.update());
    app.world_mut().remove_resource::<Frames>().unwrap().0
}

#[test]
fn every_replay_of_a_frame_comes_to_what_a_game_without_rollback_does() {
    let (plain, rolled_back) = (play(0), play(7));
    let last = &plain[&380][0];
    assert!(last.births > 100 && last.deaths > 100, "{last:?}");
    assert_eq!(rolled_back[&380].len(), 8);
    for (frame, plays) in rolled_back {
        assert!(plays.iter().all(|it| [it.clone()] == plain[&frame][..]), "frame {frame}");
    }
}
