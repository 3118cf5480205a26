//! How often calls hash an entity, as a measure of their work that needs no clock.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use fsm_runtime::{Runtime, fsm};

thread_local! {
    static HASHES: Cell<u32> = const { Cell::new(0) };
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Counted(u32);

impl Hash for Counted {
    fn hash<H: Hasher>(&self, state: &mut H) {
        HASHES.set(HASHES.get() + 1);
        self.0.hash(state);
    }
}

fsm! {
    Switch for () {
        initial: Off,
        endless: true,
        states: [
            { name: Off, transitions: [{ on: Flip, to: On }] },
            { name: On, transitions: [{ after: 2, to: Off }] },
        ],
    }
}

const SIZES: [u32; 3] = [10, 1000, 10_000];

fn hashes<T>(act: impl FnOnce() -> T) -> u32 {
    let before = HASHES.get();
    act();
    HASHES.get() - before
}

fn init(runtime: &mut Runtime<(), Counted>, entity: u32, name: &str) {
    runtime.init_as(Counted(entity), name, Switch::TEMPLATE, &mut ()).unwrap();
}

/// An entity's first four machines are filed apart from its others.
const NAMES: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

fn crowd(size: u32) -> Runtime<(), Counted> {
    let mut runtime = Runtime::new();
    for entity in 0..size {
        for name in NAMES {
            init(&mut runtime, entity, name);
        }
    }
    runtime
}

#[test]
fn emit_by_handle_and_tick_hash_nothing() {
    let mut runtime = crowd(100);
    let handle = runtime.machine((Counted(7), "first")).unwrap().handle();
    assert_eq!(hashes(|| assert!(runtime.emit(handle, "Flip", &mut ()).unwrap())), 0);
    assert_eq!(hashes(|| (0..2).for_each(|_| runtime.tick(&mut ()).unwrap())), 0);
    assert_eq!(hashes(|| runtime.emit((Counted(7), "first"), "Flip", &mut ()).unwrap()), 1);
}

/// A table that grows hashes its entries again, so the bound is on the mean.
#[test]
fn init_hashes_a_bounded_number_of_times_for_each_machine() {
    for size in SIZES {
        let total = hashes(|| crowd(size));
        assert!(total <= 7 * 5 * size, "{total} hashes for {size} entities");
    }
}

#[test]
fn leaving_and_cancelling_hash_as_often_in_a_crowd_of_any_size() {
    for size in SIZES {
        let mut runtime = crowd(size);
        let counts = [
            hashes(|| assert_eq!(runtime.suspend_entity(&Counted(1)), 5)),
            hashes(|| assert_eq!(runtime.resume_entity(&Counted(1)), 5)),
            hashes(|| runtime.cancel((Counted(2), "first"), &mut ()).unwrap()),
            hashes(|| runtime.cancel((Counted(3), "fifth"), &mut ()).unwrap()),
            hashes(|| assert_eq!(runtime.remove_entity(&Counted(4)), 5)),
        ];
        assert_eq!(counts, [2, 2, 1, 3, 9], "{size} entities");
    }
}
