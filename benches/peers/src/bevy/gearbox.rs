//! The crowds in `bevy_gearbox`, where each state and each transition is an entity.

#![expect(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]
#![allow(unexpected_cfgs, reason = "a derive of Bevy's names a target that Rust 1.95 lacks")]

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_gearbox::core::EdgeTimer;
use bevy_gearbox::prelude::*;

use super::TICK;
use crate::peers::contender;
use crate::workloads::{Contender, digest, polling, timed};

/// A state's place among the six.
#[derive(Component)]
struct Index(usize);

#[derive(Component)]
struct Agent(polling::Agent);

#[derive(Message, Clone, Reflect, GearboxMessage)]
struct Lucky {
    #[gearbox(target)]
    machine: Entity,
}

#[derive(Message, Clone, Reflect, GearboxMessage)]
struct Unlucky {
    #[gearbox(target)]
    machine: Entity,
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, GearboxPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
    app
}

/// A machine that begins in one of its six states, and those states.
fn spawn_machine(world: &mut World, first: usize) -> (Entity, [Entity; 6]) {
    let machine = world.spawn_empty().id();
    let states = std::array::from_fn(|index| world.spawn((Index(index), SubstateOf(machine))).id());
    world.entity_mut(machine).insert((StateMachine::new(), InitialState(states[first])));
    (machine, states)
}

/// Its conditions are only tried on entry, so a system polls and sends messages.
fn poll(
    active: Query<(&Active, &Index)>,
    mut agents: Query<&mut Agent>,
    mut lucky: MessageWriter<Lucky>,
    mut unlucky: MessageWriter<Unlucky>,
) {
    for (&Active { machine }, Index(state)) in &active {
        let Ok(agent) = agents.get_mut(machine) else { continue };
        let agent = &mut agent.into_inner().0;
        match state {
            0 => agent.rest(),
            1 => agent.wander(),
            2 => agent.patrol(),
            3 => agent.chase(),
            4 => agent.attack(),
            _ => agent.flee(),
        }
        if agent.is_lucky() {
            lucky.write(Lucky { machine });
        } else if agent.is_unlucky() {
            unlucky.write(Unlucky { machine });
        }
    }
}

pub(super) fn polling(size: u32) -> impl Contender {
    let mut app = app();
    let spawn = |(first, agent)| {
        let world = app.world_mut();
        let (machine, states) = spawn_machine(world, first);
        for (index, state) in states.into_iter().enumerate() {
            let to = |step| (Source(state), Target(states[(index + step) % 6]));
            world.spawn((to(1), MessageEdge::<Lucky>::default()));
            world.spawn((to(3), MessageEdge::<Unlucky>::default()));
        }
        world.entity_mut(machine).insert(Agent(agent)).id()
    };
    let machines: Vec<_> = polling::crowd(size).map(spawn).collect();
    app.update();
    app.add_systems(Update, poll.before(GearboxSet));
    contender(app, App::update, move |app| {
        let agents = machines.iter().filter_map(|&machine| app.world().get::<Agent>(machine));
        digest(agents.map(|agent| agent.0.checksum()))
    })
}

pub(super) fn timed(size: u32, delays: [u32; 6]) -> impl Contender {
    let mut app = app();
    let spawn = |(first, elapsed)| {
        let world = app.world_mut();
        let (machine, states) = spawn_machine(world, first);
        let edges: [_; 6] = std::array::from_fn(|index| {
            let ends = (Source(states[index]), Target(states[(index + 1) % 6]));
            world.spawn((ends, AlwaysEdge, Delay::new(TICK * delays[index]))).id()
        });
        (machine, edges[first], elapsed)
    };
    let machines: Vec<_> = timed::crowd(size, delays).map(spawn).collect();
    app.update();
    for &(_, edge, elapsed) in &machines {
        let mut timer = app.world_mut().get_mut::<EdgeTimer>(edge).expect("its state is active");
        timer.0.set_elapsed(TICK * elapsed);
    }
    let machines: Vec<_> = machines.iter().map(|&(machine, ..)| machine).collect();
    contender(app, App::update, move |app| {
        let world = app.world();
        let states = machines.iter().filter_map(|&it| world.get::<Substates>(it)).flatten();
        let active = states.map(|&it| world.entity(it)).filter(EntityRef::contains::<Active>);
        digest(active.filter_map(|state| Some(state.get::<Index>()?.0 as u64)))
    })
}

/// The same app, with entities that have nothing.
pub(super) fn bare(size: u32) -> impl Contender {
    let mut app = app();
    let entities: Vec<_> = (0..size).map(|_| app.world_mut().spawn_empty().id()).collect();
    contender(app, App::update, move |_| entities.len() as u64)
}
