//! The crowds in `fsm-bevy`.

use bevy::app::{App, Update};
use bevy::ecs::component::Component;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use fsm_bevy::{MachinePlugin, StateMachine, Takes};
use fsm_runtime::State;

use crate::peers::contender;
use crate::workloads::polling::{self, Brain, BrainState};
use crate::workloads::timed;
use crate::workloads::{Contender, digest};

#[derive(Component)]
struct Archer;

#[derive(Component)]
struct Rider;

fn app<M: Takes<()>>() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, MachinePlugin::<M>::default().in_schedule(Update)))
        .insert_resource(TimeUpdateStrategy::ManualDuration(super::TICK));
    app
}

fn crowd<M: Takes<()>>(
    machines: impl Iterator<Item = StateMachine<M>>,
    checksum: fn(&StateMachine<M>) -> u64,
) -> impl Contender {
    let mut app = app::<M>();
    // A game's crowd is spread over archetypes, so a query does not give it in the order of its insertion.
    let spawn = |(number, machine)| {
        let mut entity = app.world_mut().spawn(machine);
        match number % 3 {
            0 => entity.insert(Archer),
            1 => entity.insert(Rider),
            _ => &mut entity,
        }
        .id()
    };
    let entities: Vec<_> = machines.enumerate().map(spawn).collect();
    contender(app, App::update, move |app| {
        digest(entities.iter().filter_map(|&entity| app.world().get(entity)).map(checksum))
    })
}

pub(super) fn polling(size: u32) -> impl Contender {
    let machines = polling::crowd(size).map(|(state, agent)| {
        let brain = Brain::with_data(agent).in_states([(BrainState::ALL[state], 0)]).start(&mut ());
        StateMachine::from_started(brain.expect("one state fits"))
    });
    crowd(machines, |brain| brain.data().checksum())
}

macro_rules! timed {
    ($function:ident, $machine:ident, $state:ident, $delays:ident) => {
        fsm_runtime::fsm! {
            $machine for () {
                initial: Blink,
                endless: true,
                data: u32,
                states: [
                    { name: Blink, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: timed::$delays[0], to: Stretch }] },
                    { name: Stretch, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: timed::$delays[1], to: Look }] },
                    { name: Look, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: timed::$delays[2], to: Stroll }] },
                    { name: Stroll, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: timed::$delays[3], to: Eat }] },
                    { name: Eat, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: timed::$delays[4], to: Sleep }] },
                    { name: Sleep, on_enter: |cx| *cx.fsm.data += 1, transitions: [{ after: timed::$delays[5], to: Blink }] },
                ],
            }
        }

        pub(super) fn $function(size: u32) -> impl Contender {
            let machines = timed::crowd(size, timed::$delays).map(|(state, elapsed)| {
                let machine = $machine::start_in(&[($state::ALL[state], elapsed.into())], &mut ());
                StateMachine::from_started(machine.expect("one state fits"))
            });
            crowd(machines, |machine| machine.state().index() as u64)
        }
    };
}

timed!(sleepy, Sleeper, SleeperState, SLEEPY);
timed!(churn, Churner, ChurnerState, CHURN);

/// The same app, with entities that have nothing.
pub(super) fn bare(size: u32) -> impl Contender {
    let mut app = app::<Sleeper>();
    let entities: Vec<_> = (0..size).map(|_| app.world_mut().spawn_empty().id()).collect();
    contender(app, App::update, move |_| entities.len() as u64)
}
