//! Memory and saves are proportional to the live machines, however often a template changes.

use allocation_counter::measure;
use fsm_runtime::template::Value;
use fsm_runtime::{Orphans, Runtime};

use crate::game::parse;

const USES: &str = "test:fsm lamp";

type Lamps = Runtime<(), u32>;

fn lamp(delay: u32) -> Value {
    parse(&format!(
        "{{ initial: a, endless: true, states: [{{ name: a, transitions: [{{ after: {delay}, to: a }}] }}] }}"
    ))
}

/// Starts a wave of machines, and gives those that are not to last.
fn spawn(runtime: &mut Lamps, wave: u32, size: u32) -> impl Iterator<Item = u32> + use<> {
    let entities = wave * size..(wave + 1) * size;
    entities.clone().for_each(|it| _ = runtime.init_as(it, "ai", USES, &mut ()).unwrap());
    entities.filter(move |it| it % size != wave * 37 % size)
}

/// The bytes on the heap and in a save, after 100 waves that each leave one machine behind.
fn sizes(play: impl Fn(&mut Lamps, u32)) -> [usize; 2] {
    let mut runtime = Lamps::new();
    let heap = measure(|| {
        runtime.set_template(USES, lamp(9000)).unwrap();
        (0..100).for_each(|wave| play(&mut runtime, wave));
    });
    assert_eq!(runtime.len(), 100);
    let save = serde_json::to_vec(&runtime.snapshot().unwrap()).unwrap();
    [heap.bytes_current.try_into().unwrap(), save.len()]
}

fn assert_alike(sizes: [usize; 2], least: [usize; 2]) {
    for (size, least) in sizes.into_iter().zip(least) {
        assert!(size < least * 3 / 2, "{size} bytes, where {least} would do");
    }
}

#[test]
fn reloads_do_not_pile_up() {
    let sizes = |reloads: bool| {
        sizes(|runtime, wave| {
            spawn(runtime, wave, 200).for_each(|it| _ = runtime.remove_entity(&it));
            if reloads {
                runtime.reload_template(USES, lamp(9001 + wave), Orphans::Refuse, &mut ()).unwrap();
            }
            runtime.tick(&mut ()).unwrap();
        })
    };
    assert_alike(sizes(true), sizes(false));
}

#[test]
fn an_old_version_keeps_no_room_for_machines_that_stopped_before_it_was_replaced() {
    let sizes = |size| {
        sizes(|runtime, wave| {
            spawn(runtime, wave, size).for_each(|it| _ = runtime.remove_entity(&it));
            runtime.set_template(USES, lamp(9001 + wave)).unwrap();
        })
    };
    assert_alike(sizes(200), sizes(1));
}

#[test]
fn an_old_version_keeps_no_room_for_machines_that_stopped_after_it_was_replaced() {
    let sizes = |size| {
        sizes(|runtime, wave| {
            let passing = spawn(runtime, wave, size);
            runtime.set_template(USES, lamp(9001 + wave)).unwrap();
            passing.for_each(|it| _ = runtime.remove_entity(&it));
            runtime.tick(&mut ()).unwrap();
        })
    };
    assert_alike(sizes(200), sizes(1));
}
