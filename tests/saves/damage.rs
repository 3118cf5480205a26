//! Saves that are damaged, or contradict themselves.

use fsm_runtime::save::Snapshot;
use serde_json::{Value, json};

use crate::formats::{Format, edited};
use crate::game::{Game, SIGNALS, World, mob, parse};
use crate::scene::scene;

/// The pointer of every part of a document.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let parts: Vec<(String, _)> = match value {
        Value::Array(items) => (0..).zip(items).map(|(key, it)| (format!("{key}"), it)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => Vec::new(),
    };
    let inner = parts.into_iter().flat_map(|(key, part)| pointers(part, &format!("{at}/{key}")));
    inner.chain([at.to_owned()]).collect()
}

/// Wrong values that still have the right type, so that they get past the reader.
fn spoiled(value: &Value) -> Vec<Value> {
    const NUMBERS: [u64; 7] = [0, 1, 2, 0xffff_ffff, (1 << 47) - 1, (1 << 63) - 1, u64::MAX];
    const NAMES: [&str; 10] = [
        "",
        "ai",
        "Duty",
        "Memory",
        "Paused",
        "Staring",
        "Broken",
        "Waiting",
        "Courier",
        "game:fsm sentry",
    ];
    match value {
        Value::Bool(flag) => vec![json!(!flag)],
        Value::Number(_) => NUMBERS.map(Value::from).into(),
        Value::String(_) => NAMES.map(Value::from).into(),
        Value::Array(items) => spoiled_lists(items).map(Value::from).collect(),
        Value::Object(fields) => spoiled_objects(fields).map(Value::from).collect(),
        Value::Null => Vec::new(),
    }
}

fn spoiled_lists(items: &[Value]) -> impl Iterator<Item = Vec<Value>> {
    let shorter = (0..items.len()).map(|gone| [&items[..gone], &items[gone + 1..]].concat());
    shorter.chain([Vec::new(), [items, items].concat(), items.iter().rev().cloned().collect()])
}

type Object = serde_json::Map<String, Value>;

fn spoiled_objects(fields: &Object) -> impl Iterator<Item = Object> {
    let without =
        |gone: &String| fields.clone().into_iter().filter(|(key, _)| key != gone).collect();
    let additions = [
        ("suspended", json!(true)),
        ("retired", json!(true)),
        ("stopped", json!("ended")),
        ("stack", json!([[{}], [{ "name": "Resting" }]])),
    ];
    let with = additions
        .map(|(key, value)| fields.clone().into_iter().chain([(key.to_owned(), value)]).collect());
    fields.keys().map(without).chain(with)
}

/// A save is refused and changes nothing, or else gives a runtime that works.
struct Restorer {
    game: Game,
    intact: Snapshot,
    refused: usize,
    accepted: usize,
}

impl Restorer {
    fn new() -> Self {
        Self { game: scene(), intact: scene().snapshot().unwrap(), refused: 0, accepted: 0 }
    }

    fn restore(&mut self, save: &Snapshot, case: &str) {
        let before = self.game.snapshot().unwrap();
        if self.game.restore(save).is_err() {
            self.refused += 1;
            return assert_eq!(self.game.snapshot().unwrap(), before, "{case}");
        }
        self.accepted += 1;
        let (again, checksum) = (self.game.snapshot().unwrap(), self.game.checksum().unwrap());
        let first = self.exercise(case);
        self.game.restore(&again).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(self.game.checksum().unwrap(), checksum, "{case}");
        assert_eq!(self.exercise(case), first, "{case}");
    }

    fn exercise(&mut self, case: &str) -> Vec<String> {
        let (game, world) = (&mut self.game, &mut &World::default());
        game.resume_entity(&mob(2));
        for signal in SIGNALS {
            (0..4).for_each(|_| game.tick(world).unwrap_or_else(|error| panic!("{case}: {error}")));
            for handle in game.machines().map(|machine| machine.handle()).collect::<Vec<_>>() {
                _ = game.emit(handle, signal, world);
            }
        }
        world.take_log()
    }
}

#[test]
fn no_change_to_any_part_of_a_save_breaks_the_runtime() {
    let mut restorer = Restorer::new();
    let intact = serde_json::to_value(&restorer.intact).unwrap();
    for pointer in pointers(&intact, "") {
        for value in spoiled(intact.pointer(&pointer).unwrap()) {
            let (case, mut json) = (format!("{pointer} = {value}"), intact.clone());
            *json.pointer_mut(&pointer).unwrap() = value;
            if let Ok(save) = serde_json::from_value(json) {
                restorer.restore(&save, &case);
            }
        }
    }
    assert!(restorer.refused > 200 && restorer.accepted > 200);
}

#[test]
fn no_changed_byte_or_lost_end_breaks_the_runtime() {
    let mut restorer = Restorer::new();
    let intact = Format::Postcard.write(&restorer.intact);
    for place in 0..intact.len() {
        assert!(Format::Postcard.read::<Snapshot>(&intact[..place]).is_err());
        let mut bytes = intact.clone();
        bytes[place] ^= 1 << (place % 8);
        if let Ok(save) = Format::Postcard.read(&bytes) {
            restorer.restore(&save, &format!("byte {place}"));
        }
    }
    assert!(restorer.refused > 20 && restorer.accepted > 20);
}

#[test]
fn a_contradiction_is_named() {
    let mut game = scene();
    let save = game.snapshot().unwrap();
    let sentry = "/pools/1/machines/0";
    let states =
        |names: &[&str]| names.iter().map(|it| json!({ "name": it, "leaf": true })).collect();
    for (object, key, value, expected) in [
        ("", "tick", json!(u64::MAX), "must be less than 2^63"),
        ("/pools/1", "place", json!(0), "the save has place 0 twice"),
        (sentry, "slot", json!(4_000_000_000_u32), "the save lacks slot 1"),
        ("/pools/1", "dropped", json!(u32::MAX), "must be less than 2^31"),
        (sentry, "generation", json!(2), "even in a used one"),
        (sentry, "entity", json!("bob"), "slot 1: cannot read a `saves::game::Mob`"),
        ("/pools/3/machines/0", "name", json!("ai"), "two machines of this name"),
        ("/pools/0/machines/0/machine", "suspended", json!(true), "cannot be suspended"),
        (
            "/pools/0/machines/0/machine",
            "states",
            states(&["Off", "Lit"]),
            "cannot be active together",
        ),
        (
            "/pools/1/machines/0/machine",
            "states",
            states(&["Duty"]),
            "`Duty` is on the stack already",
        ),
        ("/pools/1/machines/0/machine", "states", states(&["Memory"]), "is a history state"),
    ] {
        let save = edited(&save, |json| json.pointer_mut(object).unwrap()[key] = value);
        let error = game.restore(&save).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_newer_version_and_a_fault_in_nbt_are_named() {
    let error = |text| Snapshot::from_value(&parse(text)).unwrap_err().to_string();
    assert_eq!(
        error("{ novelty: 1, version: 3 }"),
        "at `version`: the save has version 3 of the format, and this build reads versions 1 to 2"
    );
    let mistyped = error("{ version: 1, pools: [{ place: first }] }");
    assert!(
        mistyped.starts_with("at `pools[0].place`: invalid type: string \"first\""),
        "{mistyped}"
    );
    assert_eq!(error("{ version: 1 }"), "missing field `tick`");
}
