//! The runtime that saves are restored into.

use std::num::NonZeroU32;

use fsm_runtime::{Bindings, Progress, fsm};
use fsm_template::{Value, snbt};

pub(crate) type Runtime = fsm_runtime::Runtime<(), u32>;

pub(crate) const COMPILED: &str = "demo:ai compiled";
pub(crate) const LOADED: &str = "demo:ai loaded";
const LAMP: &str = "demo:ai lamp";
const TREE: &str = "demo:ai tree";

fsm! {
    Guard for () {
        entity: u32,
        data: Vec<u8> = vec![2],
        initial: Idle,
        endless: true,
        signals: [Hit(u8)],
        transitions: [{ on: Pause, push: Menu }],
        states: [
            { name: Idle, transitions: [
                { on: Go, to: Last },
                { after: |cx| cx.fsm.data.first().map_or(1, |&ticks| u32::from(ticks)), to: Busy },
            ] },
            { name: Busy, parallel: true,
              transitions: [{ condition: done, to: Idle }, { on: Go, to: Idle }],
              states: [
                  { name: Legs, initial: Walk, states: [
                      { name: Walk, transitions: [{ every: 2, when: { chance: 0.5 }, to: Run }] },
                      { name: Run, transitions: [{ after: 3, to: Stand }] },
                      { name: Stand, final: true },
                      { name: Last, history: deep },
                  ] },
                  { name: Arms, initial: Aim, states: [
                      { name: Aim, data: Option<f32> = Some(0.5), transitions: [
                          { becomes: { in: Run }, to: Rest },
                          { on: Hit, internal: true, action: |cx, by| cx.fsm.data.push(*by) },
                      ] },
                      { name: Rest, final: true },
                  ] },
              ] },
            { name: Menu, transitions: [{ on: Go, pop: true }, { after: 4, to: Idle }] },
        ],
    }
}

const GUARD: &str = "{ initial: Idle, transitions: [{ on: Pause, push: Menu }], states: [
    { name: Idle, transitions: [{ on: Go, to: Last }, { after: 2, to: Busy }] },
    { name: Busy, parallel: true,
      transitions: [{ condition: done, to: Gone }, { on: Go, to: Idle }],
      states: [
          { name: Legs, initial: Walk, states: [
              { name: Walk, transitions: [{ every: 2, when: { chance: 0.5 }, to: Run }] },
              { name: Run, on_tick: step, transitions: [{ after: 3, to: Stand }] },
              { name: Stand, final: true },
              { name: Last, history: shallow },
          ] },
          { name: Arms, initial: Aim, states: [
              { name: Aim, transitions: [{ becomes: { in: Run }, to: Rest }] },
              { name: Rest, final: true },
          ] },
      ] },
    { name: Menu, transitions: [{ on: Go, pop: true }, { after: 4, to: Idle }] },
    { name: Gone, final: true },
] }";

fn lamp(ticks: u32) -> Value {
    parse(&format!(
        "{{ initial: off, endless: true, states: [
            {{ name: off, transitions: [{{ after: {ticks}, to: on }}] }},
            {{ name: on, transitions: [{{ after: 1, to: off }}] }} ] }}"
    ))
}

fn parse(text: &str) -> Value {
    snbt::parse("world.snbt", text).expect("the template parses")
}

/// A runtime that is set up, and has no machines.
pub(crate) fn empty() -> Runtime {
    let mut bindings = Bindings::<(), u32>::new();
    bindings.other_commands(|_, _| ()).other_predicates(|_, _| true);
    bindings.other_inputs(|_, _| 0.5).other_tasks(|_, _| Progress::Running);
    let mut runtime = Runtime::with_bindings(bindings);
    runtime.register_at(COMPILED, Guard::TEMPLATE);
    runtime.register_payload::<u8>("damage");
    runtime.set_template(LOADED, parse(GUARD)).expect("the guard loads");
    runtime.set_template(LAMP, lamp(2)).expect("the lamp loads");
    let tree = parse(include_str!("../../seeds/document/behavior.snbt"));
    runtime.set_template(TREE, tree).expect("the tree loads");
    runtime
}

/// One with paused and suspended machines, a free slot, a period and an outdated template.
pub(crate) fn populated() -> Runtime {
    let mut runtime = empty();
    runtime.set_template(LAMP, lamp(5000)).expect("the lamp loads");
    let machines = [(1, "a", COMPILED), (1, "b", LOADED), (2, "a", LOADED), (3, "a", LAMP)];
    for (entity, name, uses) in machines {
        runtime.init_as(entity, name, uses, &mut ()).expect("the name is free");
    }
    runtime.init("boss", COMPILED, &mut ()).expect("the name is free");
    runtime.set_template(LAMP, lamp(2)).expect("the lamp loads");
    (0..3).for_each(|_| runtime.tick(&mut ()).expect("no hook can fail"));
    for (name, signal) in [("a", "Pause"), ("b", "Go")] {
        runtime.emit((1, name), signal, &mut ()).expect("the machine runs");
    }
    runtime.remove_entity(&2);
    runtime.suspend_entity(&3);
    runtime.set_period(LAMP, NonZeroU32::new(2).expect("2 is not 0"));
    runtime
}
