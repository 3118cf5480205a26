//! Blackboards, and the words for them.

use fsm_runtime::behavior::{Blackboard, Note};
use fsm_runtime::{Bindings, HookError, LoadedTemplate, Orphans, Runtime};

use crate::formats::Format;
use crate::text::{USES, load, looping, once, parse};

type Squad = Option<Blackboard>;

fn bindings() -> Bindings<Squad> {
    let mut bindings = Bindings::<Squad>::new();
    bindings.blackboard("my").shared_blackboard("squad", |cx| cx.as_ref(), |cx| cx.as_mut());
    bindings
}

fn sample() -> Blackboard {
    let mut board = Blackboard::default();
    board.set("ammo", 6);
    board.set("health", 0.5);
    board.set("whole", 2.0);
    board.set("armed", true);
    board.set("seen", false);
    board.set("name", "Ann Lee");
    board.set("at", [1.0, 2.0]);
    board
}

/// Ticks a tree on the sample, and tells whether it succeeded and what is on the board then.
fn run(tree: &str) -> Result<(bool, Blackboard), HookError> {
    let mut machine = load(&once(tree), &bindings()).start(&mut None).unwrap();
    *machine.blackboard_mut() = sample();
    machine.tick(&mut None)?;
    Ok((machine.state() == "won", machine.blackboard().clone()))
}

fn quoted(text: &str) -> String {
    format!("{text:?}")
}

#[test]
fn commands_write_typed_values() {
    for (command, key, expected) in [
        ("set ammo true", "ammo", Note::Bool(true)),
        ("set new -3", "new", Note::Int(-3)),
        ("set new 1.5", "new", Note::Float(1.5)),
        ("set new north", "new", "north".into()),
        ("set new nan", "new", "nan".into()),
        (r#"set new "7""#, "new", "7".into()),
        (r#"set new "far away""#, "new", "far away".into()),
        ("add ammo -1", "ammo", Note::Int(5)),
        ("add ammo 0.5", "ammo", Note::Float(6.5)),
        ("add health 1", "health", Note::Float(1.5)),
        ("add new 2", "new", Note::Int(2)),
    ] {
        let (has_won, board) = run(&quoted(&format!("my {command}"))).unwrap();
        assert_eq!((has_won, board.get(key)), (true, Some(&expected)), "{command}");
    }
}

#[test]
fn removing_fails_if_nothing_is_there() {
    let (has_won, board) = run(r#""my remove ammo""#).unwrap();
    assert_eq!((has_won, board.get::<&Note>("ammo")), (true, None));
    assert_eq!(run(r#""my remove new""#).unwrap(), (false, sample()));
}

#[test]
fn adding_to_text_or_beyond_the_range_is_an_error() {
    for (command, key) in [("add name 1", "`name`"), ("add ammo 9223372036854775807", "`ammo`")] {
        let error = run(&quoted(&format!("my {command}"))).unwrap_err().to_string();
        assert!(error.contains("cannot add") && error.contains(key), "{error}");
    }
}

#[test]
fn predicates_compare_values_of_one_type() {
    let holds = |it: &&str| run(&format!("{{ condition: {:?} }}", format!("my {it}"))).unwrap().0;
    let truths = [
        "ammo",
        "armed",
        "at",
        "ammo == 6",
        "ammo != 5",
        "ammo < 6.5",
        "ammo <= 6",
        "ammo >= 6",
        "health > 0",
        "whole == 2",
        "seen == false",
        r#"name == "Ann Lee""#,
        "name < Bob",
    ];
    let lies = [
        "seen",
        "new",
        "new != 1",
        "ammo > 6",
        "ammo < 6",
        "name != 1",
        r#"ammo == "6""#,
        "armed == 1",
    ];
    assert_eq!(truths.into_iter().find(|it| !holds(it)), None);
    assert_eq!(lies.into_iter().find(holds), None);
}

#[test]
fn inputs_read_numbers_and_truth() {
    let scores = |key| {
        let option = format!(r#"{{ score: "my {key}", do: "my set picked true" }}"#);
        run(&format!("{{ utility: [{option}] }}")).unwrap().0
    };
    assert_eq!(["ammo", "health", "armed"].map(scores), [true; 3]);
    assert_eq!(["seen", "name", "at", "new"].map(scores), [false; 4]);
}

#[test]
fn wrong_words_are_refused_when_loading() {
    for (tree, help) in [
        (r#""my put ammo 1""#, "`set KEY VALUE`"),
        (r#""my add ammo lots""#, "`lots` is not a number"),
        (r#"{ condition: "my ammo = 1" }"#, "`=` is none of"),
        (r#"{ condition: "my ammo >" }"#, "`KEY > 0`"),
    ] {
        let found = LoadedTemplate::new(&parse(&once(tree)), &bindings()).unwrap_err().to_string();
        assert!(found.contains(help), "{found}");
    }
}

const COUNTER: &str = r#"{ sequence: ["my add ticks 1", "squad add ticks 1"] }"#;

fn counters(squad: &mut Squad) -> Runtime<Squad> {
    let mut runtime = Runtime::with_bindings(bindings());
    runtime.set_template(USES, parse(&looping(COUNTER))).unwrap();
    for name in ["first", "second"] {
        runtime.init(name, USES, squad).unwrap();
        runtime.tick(squad).unwrap();
    }
    runtime
}

fn counts(runtime: &Runtime<Squad>) -> Vec<Option<u32>> {
    runtime.machines().map(|machine| machine.blackboard()?.get("ticks")).collect()
}

#[test]
fn each_machine_has_its_own_board_and_a_squad_shares_one() {
    let mut squad = Some(Blackboard::default());
    assert_eq!(counts(&counters(&mut squad)), [Some(2), Some(1)]);
    assert_eq!(squad.unwrap().get("ticks"), Some(3));
}

#[test]
fn a_missing_shared_board_reads_as_empty_and_its_commands_fail() {
    for tree in [r#""squad set ammo 1""#, r#"{ condition: "squad ammo" }"#] {
        assert_eq!(run(tree).unwrap(), (false, sample()));
    }
}

#[test]
fn a_new_machine_in_a_used_slot_has_an_empty_board() {
    let mut runtime = counters(&mut None);
    runtime.cancel("first", &mut None).unwrap();
    runtime.init("third", USES, &mut None).unwrap();
    assert!(runtime.machine("third").unwrap().blackboard().unwrap().is_empty());
}

#[test]
fn boards_are_restored_rolled_back_and_reloaded() {
    let mut runtime = counters(&mut None);
    let (save, checkpoint) = (runtime.snapshot().unwrap(), runtime.checkpoint().unwrap());
    let expected = (counts(&runtime), runtime.checksum().unwrap());
    runtime.tick(&mut None).unwrap();
    runtime.roll_back(&checkpoint);
    assert_eq!((counts(&runtime), runtime.checksum().unwrap()), expected);
    runtime.tick(&mut None).unwrap();
    runtime.restore(&save).unwrap();
    assert_eq!((counts(&runtime), runtime.checksum().unwrap()), expected);
    let other = parse(&looping("{ wait: 1 }").replace("busy", "other"));
    runtime.reload_template(USES, other, Orphans::Restart, &mut None).unwrap();
    assert_eq!(counts(&runtime), expected.0);
}

#[test]
fn the_checksum_covers_the_board() {
    let checksum = |amount: &str| {
        let mut runtime = Runtime::<Squad>::with_bindings(bindings());
        runtime
            .set_template(USES, parse(&looping(&quoted(&format!("my set it {amount}")))))
            .unwrap();
        runtime.init("it", USES, &mut None).unwrap();
        runtime.tick(&mut None).unwrap();
        runtime.checksum().unwrap()
    };
    assert_ne!(checksum("1"), checksum("2"));
}

#[test]
fn every_kind_of_value_survives_every_format() {
    let template = load(&looping(COUNTER), &bindings());
    let mut machine = template.start(&mut None).unwrap();
    *machine.blackboard_mut() = sample();
    for (key, note) in [
        ("", Note::Vector(Vec::new())),
        ("$cbor", Note::Int(i64::MIN)),
        ("far", Note::Float(f64::INFINITY)),
        ("exact", Note::Float(0.1 + 0.2)),
    ] {
        machine.blackboard_mut().set(key, note);
        for format in Format::ALL {
            let restored = template.restore(&format.carry(&machine.snapshot(USES).unwrap()));
            assert_eq!(restored.unwrap().blackboard(), machine.blackboard(), "{format:?}");
        }
    }
}
