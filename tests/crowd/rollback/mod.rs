//! Checkpoints.

mod allocations;
mod lookup;
mod reuse;

use fsm_runtime::template::Value;
use fsm_runtime::{Handle, MachineView, fsm};

use crate::parse;

type Runtime = fsm_runtime::Runtime<(), u32>;
type Checkpoint = fsm_runtime::Checkpoint<(), u32>;

const COMPILED_FLAT: &str = "test:compiled flat";
const COMPILED_NESTED: &str = "test:compiled nested";
const LOADED_FLAT: &str = "test:loaded flat";
const LOADED_NESTED: &str = "test:loaded nested";
const TEMPLATES: [&str; 4] = [COMPILED_FLAT, COMPILED_NESTED, LOADED_FLAT, LOADED_NESTED];

fsm! {
    Flat for () {
        initial: Left,
        endless: true,
        data: u32,
        states: [
            { name: Left, on_tick: |cx| *cx.fsm.data += 1, transitions: [{ after: 2, to: Right }] },
            { name: Right, transitions: [{ after: 3, to: Left }] },
        ],
    }
}

fsm! {
    Nested for () {
        initial: Both,
        endless: true,
        states: [{ name: Both, parallel: true, states: [
            { name: Near, initial: Left, states: [
                { name: Left, transitions: [{ when: { chance: 0.5 }, to: Right }] },
                { name: Right, data: u8 = 7, transitions: [{ after: 3, to: Left }] },
            ] },
            { name: Far, transitions: [{ after: 5000, to: Both }] },
        ] }],
    }
}

/// This one is too large for a loaded machine to hold without the heap.
const NESTED: &str =
    "{ initial: Both, endless: true, states: [{ name: Both, parallel: true, states: [
    { name: Near, initial: Left, states: [
        { name: Left, transitions: [{ when: { chance: 0.5 }, to: Right }] },
        { name: Right, transitions: [{ after: 3, to: Left }] },
    ] },
    { name: Far, transitions: [{ after: 5000, to: Both }] },
] }] }";

fn flat(delay: u32) -> Value {
    parse(&format!(
        "{{ initial: Left, endless: true, states: [
            {{ name: Left, transitions: [{{ after: {delay}, to: Right }}] }},
            {{ name: Right, transitions: [{{ after: 3, to: Left }}] }} ] }}"
    ))
}

fn runtime() -> Runtime {
    let mut runtime = Runtime::new();
    runtime.register_at(COMPILED_FLAT, Flat::TEMPLATE);
    runtime.register_at(COMPILED_NESTED, Nested::TEMPLATE);
    runtime.set_template(LOADED_FLAT, flat(2)).unwrap();
    runtime.set_template(LOADED_NESTED, parse(NESTED)).unwrap();
    runtime
}

/// The entities from 0 on have a machine `ai` each, of the templates in turn.
fn crowd(size: u32, templates: &[&str]) -> Runtime {
    let mut runtime = runtime();
    for (entity, &uses) in (0..size).zip(templates.iter().cycle()) {
        runtime.init_as(entity, "ai", uses, &mut ()).unwrap();
    }
    runtime
}

fn tick(runtime: &mut Runtime, ticks: u32) {
    (0..ticks).for_each(|_| runtime.tick(&mut ()).unwrap());
}

/// All that a runtime tells of its machines.
#[derive(Clone, Debug, PartialEq)]
struct Census {
    checksum: u64,
    machines: Vec<(Handle, Option<u32>, String, Option<u64>)>,
}

/// Also checks that each machine is found by its name and by its entity.
fn census(runtime: &Runtime) -> Census {
    let describe = |machine: MachineView<'_, (), u32>| {
        assert_is_found(runtime, &machine);
        (
            machine.handle(),
            machine.entity().copied(),
            machine.name().to_owned(),
            machine.ticks_until_due(),
        )
    };
    Census {
        checksum: runtime.checksum().unwrap(),
        machines: runtime.machines().map(describe).collect(),
    }
}

fn assert_is_found(runtime: &Runtime, machine: &MachineView<'_, (), u32>) {
    let found = match machine.entity() {
        Some(&entity) => runtime.machine((entity, machine.name())),
        None => runtime.machine(machine.name()),
    };
    assert_eq!(found.unwrap().handle(), machine.handle());
    if let Some(entity) = machine.entity() {
        assert_eq!(
            runtime.machines_on(entity).filter(|it| it.handle() == machine.handle()).count(),
            1
        );
    }
}
