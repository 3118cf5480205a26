//! The directory files a machine in another way once its name has a number above 2^16.

use fsm_runtime::{Runtime, fsm};

fsm! {
    Idle for () {
        initial: Still,
        states: [{ name: Still, transitions: [{ on: Stop, to: Gone }] }, { name: Gone, final: true }],
    }
}

const CROWD: u32 = 70_000;

fn name(entity: u32) -> String {
    format!("ai {entity}")
}

fn is_found(runtime: &Runtime<(), u32>, entity: u32) -> bool {
    let by_name = runtime.machine((entity, &name(entity))).ok().map(|it| it.handle());
    assert_eq!(
        runtime.machines_on(&entity).map(|it| it.handle()).collect::<Vec<_>>(),
        by_name.as_slice()
    );
    by_name.is_some_and(|it| runtime.machine(it).unwrap().entity() == Some(&entity))
}

#[test]
fn each_of_70_000_names_finds_its_own_machine() {
    let mut runtime = Runtime::<(), u32>::new();
    for entity in 0..CROWD {
        runtime.init_as(entity, &name(entity), Idle::TEMPLATE, &mut ()).unwrap();
    }
    assert!(!runtime.contains((1 << 16, &name(0))) && !runtime.contains((0, &name(1 << 16))));

    let before = runtime.checkpoint().unwrap();
    for entity in (0..CROWD).step_by(2) {
        runtime.cancel((entity, &name(entity)), &mut ()).unwrap();
    }
    assert!((0..CROWD).all(|entity| is_found(&runtime, entity) == (entity % 2 == 1)));

    runtime.roll_back(&before);
    assert!((0..CROWD).all(|entity| is_found(&runtime, entity)));
}
