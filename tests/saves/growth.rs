//! Memory and saves are proportional to the live machines, however often a template is reloaded.

use allocation_counter::measure;
use fsm_runtime::{Orphans, Runtime};

use crate::game::parse;

const USES: &str = "test:fsm lamp";

/// The bytes on the heap and in a save, after waves that each leave one machine behind.
fn sizes(reloads: bool) -> [usize; 2] {
    let lamp = |delay: u32| {
        parse(&format!(
            "{{ initial: a, endless: true, states: [{{ name: a, transitions: [{{ after: {delay}, to: a }}] }}] }}"
        ))
    };
    let mut runtime = Runtime::<(), u32>::new();
    let heap = measure(|| {
        runtime.set_template(USES, lamp(9000)).unwrap();
        for wave in 0..100 {
            let entities = wave * 200..(wave + 1) * 200;
            entities.clone().for_each(|it| _ = runtime.init_as(it, "ai", USES, &mut ()).unwrap());
            entities.skip(1).for_each(|it| _ = runtime.remove_entity(&it));
            if reloads {
                runtime.reload_template(USES, lamp(9001 + wave), Orphans::Refuse, &mut ()).unwrap();
            }
            runtime.tick(&mut ()).unwrap();
        }
    });
    let save = serde_json::to_vec(&runtime.snapshot().unwrap()).unwrap();
    [heap.bytes_current.try_into().unwrap(), save.len()]
}

#[test]
fn reloads_do_not_pile_up() {
    for (with, without) in sizes(true).into_iter().zip(sizes(false)) {
        assert!(with < without * 3 / 2, "{with} bytes with reloads, and {without} without");
    }
}
