//! Parts, with Rust in them and from files.

use fsm_runtime::template::{Value, files};
use fsm_runtime::{Bindings, LoadedTemplate, fsm};

use crate::Log;

mod shared {
    pub(crate) fn note(log: &mut crate::Log, text: &str) {
        log.push(text.into());
    }

    fsm_runtime::fsm_parts! {
        pub(crate) basics {
            parts: { counter: {
                params: [value, done, { most: 2 }],
                data: u32 = 0,
                vars: { seen: 0 },
                transitions: [
                    { condition: always, if: seen >= most, to: "$(done)" },
                    { on: Count, internal: true, action: ["$(value)", { set: seen += 1 }] },
                ],
            } },
        }
    }

    fsm_runtime::fsm_parts! {
        pub(crate) greetings {
            import: [crate::parts::shared::basics],
            parts: { greet: { params: [next], initial: Waving, states: [
                { name: Waving, ident: WAVE, use: counter,
                  with: { value: |cx| crate::parts::shared::note(cx, "wave"), done: "$(next)" } },
            ] } },
        }
    }
}

#[test]
fn parts_with_closures_come_from_other_modules() {
    fsm! {
        Host for Log {
            import: [shared::greetings, shared::basics],
            initial: Door,
            states: [
                { name: Door, use: greet, with: { next: Hall } },
                { name: Hall, use: counter, with: { value: |cx| cx.push("step".into()), done: Gone, most: 3 } },
                { name: Gone, final: true },
            ],
        }
    }
    let log = &mut Log::new();
    let mut host = Host::start(log);
    assert_eq!((host.state(), HostState::DoorWAVE.name()), (HostState::DoorWAVE, "Door.Waving"));
    while host.emit(HostSignal::Count, log) {}
    assert_eq!((host.state(), log.join(" ")), (HostState::Gone, "wave wave step step step".into()));
}

#[test]
fn a_part_knows_its_data_by_one_name_in_every_use() {
    fsm! {
        Walker for Vec<(u32, u32)> {
            parts: { long_walk: { params: [steps], data: u32 = 0, initial: Go, states: [
                { name: Go, data: u32 = |cx| *cx.fsm.state.long_walk + 10, on_tick: [|cx| {
                    *cx.fsm.state.long_walk += 1;
                    *cx.fsm.state.go += 1;
                    let seen = (*cx.fsm.state.long_walk, *cx.fsm.state.go);
                    cx.push(seen);
                }, "$(steps)"] },
            ] } },
            initial: Road,
            endless: true,
            states: [
                { name: Road, use: long_walk, with: { steps: |cx| *cx.fsm.state.road_go += 100 },
                  transitions: [{ on: Turn, to: Field }] },
                { name: Field, use: long_walk, with: { steps: |_| {} }, transitions: [{ on: Turn, to: Road }] },
            ],
        }
    }
    let seen = &mut Vec::new();
    let mut walker = Walker::start(seen);
    (0..2).for_each(|_| walker.tick(seen));
    walker.emit(WalkerSignal::Turn, seen);
    walker.tick(seen);
    assert_eq!(*seen, [(1, 11), (2, 112), (1, 11)]);
}

#[test]
fn an_argument_within_an_expression_means_what_it_does_where_it_is_written() {
    fsm! {
        Sums for () {
            vars: { a: 1, product: 0, outer: 0, twice: 0, pieces: 0, top_speed: 7 },
            parts: {
                inner: { params: [sum, name, passed, operator, stem, { m: 1 }], on_enter: [
                    { set: "product = $(sum) * 10" },
                    { set: "outer = $(name) + m" },
                    { set: "twice = 2 * $(passed)" },
                    { set: "pieces = $(stem)_speed $(operator) 2" },
                ] },
                around: { params: [given, { m: 50 }], use: inner,
                    with: { sum: "a + 1", name: m, passed: "m - $(given)", operator: "-", stem: top } },
            },
            initial: Only,
            endless: true,
            states: [{ name: Only, use: around, with: { given: "a + 2" }, transitions: [{ on: Again, to: Only }] }],
        }
    }
    let compiled = Sums::start(&mut ());
    let template = LoadedTemplate::new(&Sums::TEMPLATE.to_value().unwrap(), &Bindings::<()>::new());
    let loaded = template.unwrap().start(&mut ()).unwrap();
    for (name, value) in [("product", 20), ("outer", 51), ("twice", 94), ("pieces", 5)] {
        assert_eq!([compiled.var(name), loaded.var(name)], [Some(value.into()); 2], "{name}");
    }
}

#[test]
fn a_template_in_rust_uses_a_part_from_a_file() {
    fsm! {
        Grunt for Log {
            import: ["tests/macro/files/common.snbt"],
            commands: { "play"(String): |cx, gait| cx.push(gait.clone()), "look": |cx| cx.push("look".into()) },
            initial: Yard,
            states: [{ name: Yard, use: patrol, with: { spotted: Fled, pause: 1 } }, { name: Fled, final: true }],
        }
    }
    let log = &mut Log::new();
    let mut grunt = Grunt::start(log);
    (0..3).for_each(|_| grunt.tick(log));
    assert_eq!(
        (grunt.state(), log.join(" ")),
        (GruntState::YardLook, "stroll look stroll look".into())
    );
}

#[test]
fn a_file_with_imports_runs_alike_included_and_loaded() {
    fsm! {
        Archer for Log {
            include: "tests/macro/files/archer.snbt",
            with: { reach: 4 },
            commands: {
                "play"(String): |cx, gait| cx.push(format!("play {gait}")),
                "shoot"(u32): |cx, reach| cx.push(format!("shoot {reach}")),
                "look": |cx| cx.push("look".into()),
            },
        }
    }
    let mut bindings = Bindings::<Log>::new();
    bindings.other_commands(|cx, text| cx.push(text.into()));
    let file =
        files::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/macro/files/archer.snbt")).unwrap();
    let from_file = file.template(None).unwrap().with_arguments([("reach", Value::from(4))]);
    for template in [from_file, Archer::TEMPLATE.to_value().unwrap()] {
        let [compiled_log, loaded_log] = &mut [Log::new(), Log::new()];
        let mut compiled = Archer::start(compiled_log);
        let mut loaded =
            LoadedTemplate::new(&template, &bindings).unwrap().start(loaded_log).unwrap();
        for tick in 0..12 {
            if tick == 6 {
                assert!(
                    compiled.emit(ArcherSignal::See, compiled_log)
                        && loaded.emit("see", loaded_log).unwrap()
                );
            }
            compiled.tick(compiled_log);
            loaded.tick(loaded_log).unwrap();
            assert_eq!(compiled.state().name(), loaded.state());
        }
        assert_eq!(compiled_log.join(", "), "play sneak, look, play sneak, look, shoot 4, look");
        assert_eq!(compiled_log, loaded_log);
    }
}

/// The two uses are in one state and have one text, so only their arguments tell them apart.
#[test]
#[cfg(feature = "extras")]
fn each_use_of_a_subtree_has_its_own_arguments() {
    fsm! {
        Boxer for Log {
            commands: { "play"(String): |cx, punch| cx.push(punch.clone()) },
            vars: { dealt: 0 },
            subtrees: [{ name: strike, params: [punch, { damage: 1 }],
                         sequence: [{ set: dealt += damage }, "play $(punch)", { wait: "damage" }] }],
            initial: Fight,
            states: [
                { name: Fight, transitions: [{ condition: success, to: Done }], behavior: { sequence: [
                    { subtree: strike, with: { punch: jab } },
                    { subtree: strike, with: { punch: hook, damage: 5 } },
                ] } },
                { name: Done, final: true },
            ],
        }
    }
    let log = &mut Log::new();
    let mut boxer = Boxer::start(log);
    let ticks = (1..20).find(|_| {
        boxer.tick(log);
        !boxer.is_running()
    });
    assert_eq!((ticks, boxer.vars().dealt, log.join(" ")), (Some(7), 6, "jab hook".into()));
}
