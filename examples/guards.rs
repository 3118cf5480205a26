//! How do machines live on the entities of an ECS, and talk to each other?
//!
//! 500 guards stand along a wall in a `hecs` world. A boss spawns minions, the first guard to see
//! one trips a global alarm, and the alarm calls every guard to arms.

use std::error::Error;

use fsm_runtime::{Cx, Machine, Runtime, fsm};
use hecs::{Entity, World};

const GUARDS: u32 = 500;
const MINIONS: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
struct Position(u32);

struct Intruder;

fsm! {
    Alarm for World {
        entity: Entity,
        initial: Quiet,
        endless: true,
        states: [
            { name: Quiet,
              transitions: [
                  { on: Trip, to: Ringing,
                    action: |cx| cx.fsm.broadcast(Guard::TEMPLATE, GuardSignal::ToArms) },
              ] },
            { name: Ringing,
              transitions: [
                  { on: Trip, to: Ringing },
                  { after: 10, to: Quiet,
                    action: |cx| cx.fsm.broadcast(Guard::TEMPLATE, GuardSignal::AllClear) },
              ] },
        ],
    }
}

fsm! {
    Guard for World {
        entity: Entity,
        initial: Watching,
        endless: true,
        states: [
            { name: Watching,
              transitions: [
                  { on: ToArms, to: Fighting },
                  { when: |cx| intruder(cx).is_some(), internal: true, action: trip_alarm },
              ] },
            { name: Fighting, on_tick: strike, transitions: [{ on: AllClear, to: Watching }] },
        ],
    }
}

fsm! {
    /// Its data is the number of minions so far.
    Boss for World {
        entity: Entity,
        data: u32,
        initial: Lurking,
        states: [
            { name: Lurking, transitions: [{ after: 5, to: Summoning }] },
            { name: Summoning,
              transitions: [
                  { when: |cx| *cx.fsm.data == MINIONS, to: Fled },
                  { every: 4, internal: true, action: summon },
              ] },
            { name: Fled, on_enter: despawn, final: true },
        ],
    }
}

fsm! {
    /// Its data is its health.
    Minion for World {
        entity: Entity,
        data: u32 = 10,
        signals: [Hit { damage: u32 }],
        initial: Running,
        states: [
            { name: Running, on_tick: run,
              transitions: [
                  { on: Hit, when: |cx, damage| damage >= cx.fsm.data, to: Dead },
                  { on: Hit, internal: true, action: |cx, damage| *cx.fsm.data -= damage },
              ] },
            { name: Dead, on_enter: despawn, final: true },
        ],
    }
}

/// An intruder who stands where this guard does.
fn intruder(cx: &Cx<'_, Guard, World>) -> Option<Entity> {
    let post = *cx.get::<&Position>(cx.fsm.entity()?).ok()?;
    let mut intruders = cx.query::<(Entity, &Position)>().with::<&Intruder>();
    intruders.iter().find(|&(_, &at)| at == post).map(|(intruder, _)| intruder)
}

fn trip_alarm(cx: &mut Cx<'_, Guard, World>) {
    cx.fsm.emit("alarm", AlarmSignal::Trip);
}

fn strike(cx: &mut Cx<'_, Guard, World>) {
    if let Some(intruder) = intruder(cx) {
        cx.fsm.emit((intruder, "ai"), MinionSignal::Hit { damage: 2 });
        trip_alarm(cx);
    }
}

fn summon(cx: &mut Cx<'_, Boss, World>) {
    *cx.fsm.data += 1;
    let breach = Position(*cx.fsm.data * 100);
    let minion = cx.spawn((Intruder, breach));
    cx.fsm.init_as(minion, "ai", Minion::TEMPLATE);
}

fn run(cx: &mut Cx<'_, Minion, World>) {
    let minion = cx.fsm.entity().expect("a minion has an entity");
    cx.get::<&mut Position>(minion).expect("a minion has a position").0 += 1;
}

fn despawn<M: Machine<Entity = Entity>>(cx: &mut Cx<'_, M, World>) {
    let entity = cx.fsm.entity().expect("only a machine on an entity despawns");
    cx.despawn(entity).expect("an entity outlives its machine");
}

fn populate(world: &mut World) -> Result<Runtime<World, Entity>, Box<dyn Error>> {
    let mut runtime = Runtime::<World, Entity>::new();
    // Only hooks start minions, so the runtime has to be told of their template.
    runtime.register(Minion::TEMPLATE);
    runtime.init("alarm", Alarm::TEMPLATE, world)?;
    for post in 0..GUARDS {
        runtime.init_as(world.spawn((Position(post),)), "ai", Guard::TEMPLATE, world)?;
    }
    runtime.init_as(world.spawn(()), "ai", Boss::TEMPLATE, world)?;
    Ok(runtime)
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Census {
    fighting: usize,
    minions: usize,
    entities: u32,
}

impl Census {
    fn take(runtime: &Runtime<World, Entity>, world: &World) -> Self {
        let guards = runtime.get_all(Guard::TEMPLATE);
        Self {
            fighting: guards.filter(|(_, guard)| guard.is_in(GuardState::Fighting)).count(),
            minions: runtime.machines_of(Minion::TEMPLATE).count(),
            entities: world.len(),
        }
    }
}

/// Every census that differs from the one before.
fn play() -> Result<Vec<Census>, Box<dyn Error>> {
    let mut world = World::new();
    let mut runtime = populate(&mut world)?;
    let mut history = Vec::new();
    println!("tick  alarm    fighting  minions  entities");
    for tick in 1..=50 {
        runtime.tick(&mut world)?;
        let census @ Census { fighting, minions, entities } = Census::take(&runtime, &world);
        if history.last() != Some(&census) {
            let alarm = runtime.machine("alarm")?.state();
            println!("{tick:>4}  {alarm:<7}  {fighting:>8}  {minions:>7}  {entities:>8}");
            history.push(census);
        }
    }
    Ok(history)
}

fn main() -> Result<(), Box<dyn Error>> {
    play().map(drop)
}

#[test]
fn every_guard_answers_the_alarm_and_only_guards_remain() -> Result<(), Box<dyn Error>> {
    let history = play()?;
    assert!(history.iter().any(|census| census.fighting == 500 && census.minions > 0));
    assert_eq!(history.last(), Some(&Census { fighting: 0, minions: 0, entities: GUARDS }));
    Ok(())
}
