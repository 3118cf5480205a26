//! Saved trees that meet a changed template, or are damaged.

use fsm_runtime::save::{MachineSnapshot, Migration};
use fsm_runtime::{Fault, LoadedMachine, LoadedTemplate, Orphans, Reload, Runtime};
use serde_json::{Value, json};

use crate::formats::edited;
use crate::script::Script;
use crate::text::{USES, load, looping, parse};

/// Its nodes are: 0 parallel, 1 sequence, 2 and 3 waits, 4 repeat, 5 cooldown, 6 wait.
const TEXT: &str = "{ initial: busy, endless: true, states: [
    { name: idle, behavior: { wait: 50 }, transitions: [{ on: go, to: busy }] },
    { name: busy, transitions: [{ on: go, to: idle }], behavior: { parallel: [
        { sequence: [{ wait: 1 }, { wait: 9, name: long }] },
        { repeat: 2, do: { cooldown: 20, do: { wait: 5 } } },
    ] } },
] }";

fn template(text: &str) -> LoadedTemplate<Script> {
    load(text, &Script::bindings())
}

fn after(ticks: u32) -> LoadedMachine<Script> {
    let script = &mut Script::default();
    let mut machine = template(TEXT).start(script).unwrap();
    (0..ticks).for_each(|_| machine.tick(script).unwrap());
    machine
}

fn save() -> MachineSnapshot {
    after(3).snapshot(USES).unwrap()
}

fn running(machine: &LoadedMachine<Script>) -> Vec<usize> {
    let first = machine.running_nodes().next().map_or(0, |root| root.index);
    machine.running_nodes().map(|node| node.index - first).collect()
}

const RUNNING: [usize; 6] = [0, 1, 3, 4, 5, 6];

#[test]
fn a_tree_whose_numbers_have_changed_carries_on() {
    let tuned = TEXT.replace("wait: 9, name: long", "wait: 2").replace("repeat: 2", "repeat: 7");
    let mut machine = template(&tuned).restore(&save()).unwrap();
    assert_eq!(running(&machine), RUNNING);
    machine.tick(&mut Script::default()).unwrap();
    assert_eq!(running(&machine), [0, 4, 5, 6]);
}

#[test]
fn running_nodes_are_found_in_a_tree_whose_structure_has_changed() {
    for (old, new, expected) in [
        ("{ wait: 1 }, ", "", &[0, 1, 2, 3, 4, 5][..]),
        ("{ wait: 1 }", r#""act 1""#, &RUNNING),
        ("{ wait: 1 }", r#""act 1", { wait: 9 }"#, &[0, 1, 4, 5, 6, 7]),
        ("{ sequence", "{ reactive: true, sequence", &RUNNING),
        ("{ wait: 5 }", "{ invert: { wait: 5 } }", &[0, 1, 3, 4, 5, 6, 7]),
        (
            "{ wait: 1 }, { wait: 9, name: long }",
            "{ wait: 9, name: long }, { wait: 1 }",
            &[0, 1, 2, 4, 5, 6],
        ),
    ] {
        let machine = template(&TEXT.replace(old, new)).restore(&save()).unwrap();
        assert_eq!((machine.state(), &*running(&machine)), ("busy", expected), "with {new}");
    }
}

#[test]
fn what_has_ended_in_a_parallel_node_does_not_run_again() {
    let busy = |children| template(&looping(&format!("{{ parallel: [{children}] }}")));
    let script = &mut Script::default();
    let mut machine = busy(r#""note pay", "note tip", { wait: 9 }"#).start(script).unwrap();
    machine.tick(script).unwrap();
    for edit in
        [r#""note pay", "note tip", { wait: 9 }, { wait: 3 }"#, r#"{ wait: 9 }, "note pay""#]
    {
        let mut machine = busy(edit).restore(&machine.snapshot(USES).unwrap()).unwrap();
        script.take_log();
        (0..9).for_each(|_| machine.tick(script).unwrap());
        assert_eq!((script.take_log(), running(&machine)), (vec![], vec![]), "{edit}");
    }
}

#[test]
fn a_tree_that_has_lost_a_running_node_starts_afresh() {
    let edit = TEXT.replace("{ wait: 9, name: long }", r#""act 1""#);
    assert_eq!(running(&template(&edit).restore(&save()).unwrap()), [0; 0]);
}

#[test]
fn a_cooldown_follows_its_branch_when_the_branches_are_reordered() {
    let [fire, ice] = ["fire", "ice"].map(|it| format!(r#"{{ cooldown: 50, do: "note {it}" }}"#));
    let spells = |first: &str, second: &str| {
        template(&looping(&format!("{{ selector: [{first}, {second}] }}")))
    };
    let script = &mut Script::default();
    let mut machine = spells(&fire, &ice).start(script).unwrap();
    machine.tick(script).unwrap();
    for edited in [spells(&ice, &fire), spells(&fire, &ice)] {
        let mut machine = edited.restore(&machine.snapshot(USES).unwrap()).unwrap();
        script.take_log();
        (0..9).for_each(|_| machine.tick(script).unwrap());
        assert_eq!(script.take_log(), ["ice"]);
    }
}

#[test]
fn a_reload_restarts_a_changed_tree_without_interrupting_it() {
    let text = |tree| {
        format!("{{ initial: a, endless: true, states: [{{ name: a, behavior: {tree} }}] }}")
    };
    let action = r#"{ repeat: forever, do: { action: "act 1", on_interrupt: "note stop" } }"#;
    let (mut runtime, script) =
        (Runtime::<Script>::with_bindings(Script::bindings()), &mut Script::default());
    runtime.set_template(USES, parse(&text(action))).unwrap();
    runtime.init("it", USES, script).unwrap();
    while runtime.machine("it").unwrap().running_nodes().count() < 2 {
        script.time += 1;
        runtime.tick(script).unwrap();
    }
    script.take_log();
    runtime.reload_template(USES, parse(&text("{ wait: 3 }")), Orphans::Refuse, script).unwrap();
    assert_eq!(
        (runtime.machine("it").unwrap().running_nodes().count(), script.take_log()),
        (0, vec![])
    );
}

#[test]
fn a_reload_that_renames_a_state_keeps_its_tree() {
    let (mut runtime, script) =
        (Runtime::<Script>::with_bindings(Script::bindings()), &mut Script::default());
    runtime.set_template(USES, parse(TEXT)).unwrap();
    runtime.restore_machine("it", &save()).unwrap();
    let reload = Reload::from(Orphans::Refuse).rename_state("busy", "working");
    runtime.reload_template(USES, parse(&TEXT.replace("busy", "working")), reload, script).unwrap();
    assert_eq!(runtime.machine("it").unwrap().running_nodes().count(), RUNNING.len());
}

#[test]
fn a_migration_renames_a_tree_with_its_state() {
    let mut save = save();
    save.migrate(&Migration::default().rename_state(USES, "busy", "working")).unwrap();
    let machine = template(&TEXT.replace("busy", "working")).restore(&save).unwrap();
    assert_eq!(running(&machine), RUNNING);
}

#[test]
fn a_migration_drops_a_tree_with_its_state() {
    let mut save = save();
    save.migrate(&Migration::default().drop_state(USES, "busy")).unwrap();
    let machine = template(&TEXT.replace("busy", "working")).restore(&save).unwrap();
    assert_eq!((machine.state(), running(&machine)), ("working", vec![]));
}

#[test]
fn a_migration_can_merge_two_states_that_have_trees() {
    let mut machine = after(6);
    machine.emit("go", &mut Script::default()).unwrap();
    machine.tick(&mut Script::default()).unwrap();
    let mut save = machine.snapshot(USES).unwrap();
    save.migrate(&Migration::default().rename_state(USES, "busy", "idle")).unwrap();
    assert_eq!(running(&template(TEXT).restore(&save).unwrap()), [0]);
}

#[test]
fn a_damaged_tree_is_refused_by_the_name_of_its_state() {
    let damages: [fn(&mut Vec<Value>); 10] = [
        |nodes| nodes[5]["place"] = json!(99),
        |nodes| nodes.swap(1, 2),
        |nodes| _ = nodes.remove(1),
        |nodes| nodes[0]["words"] = json!([0]),
        |nodes| nodes[1]["ticks"] = json!(1),
        |nodes| nodes[2]["ticks"] = json!(null),
        |nodes| nodes[2]["ticks"] = json!(u64::MAX),
        |nodes| nodes[2]["running"] = json!(false),
        |nodes| nodes.insert(2, json!({ "place": 2, "running": true, "ticks": 0 })),
        |nodes| nodes[4]["ticks"] = json!(1),
    ];
    for (number, damage) in damages.into_iter().enumerate() {
        let save = edited(&save(), |json| {
            damage(json["machine"]["behaviors"][0]["nodes"].as_array_mut().unwrap());
        });
        let error = template(TEXT).restore(&save).map(drop).expect_err(&format!("damage {number}"));
        assert!(error.to_string().contains("the behavior of `busy` cannot stand"), "{error}");
    }
}

#[test]
fn a_tree_that_is_listed_twice_is_refused() {
    let save = edited(&save(), |json| {
        let trees = json["machine"]["behaviors"].as_array_mut().unwrap();
        trees.push(trees[0].clone());
    });
    let error = template(TEXT).restore(&save).unwrap_err();
    assert!(error.to_string().contains("the behavior of `busy` cannot stand"), "{error}");
}

#[test]
fn a_machine_whose_tree_overflowed_the_queue_can_be_restored() {
    let raises = "{ action: { raise: x } }, ".repeat(40);
    let template = template(&looping(&format!("{{ parallel: [{{ wait: 3 }}, {raises}] }}")));
    let mut machine = template.start(&mut Script::default()).unwrap();
    machine.tick(&mut Script::default()).unwrap_err();
    let restored = template.restore(&machine.snapshot(USES).unwrap()).unwrap();
    assert_eq!(restored.fault(), Some(Fault::QueueOverflow));
}
