//! Variables, kept signals and computed delays come back as they were, in every format and in either engine.

use fsm_runtime::save::{MachineSnapshot, Recording, Save};
use fsm_runtime::{
    Bindings, Fault, LoadedMachine, LoadedTemplate, NamedSignal, Number, Orphans, Runtime, fsm,
};

use crate::formats::{Format, edited};
use crate::game::parse;

const USES: &str = "test:fsm duelist";
const DUELIST: &str = include_str!("templates/duelist.snbt");
const TICKS: i32 = 150;

fsm! { Duelist for () { include: "tests/saves/templates/duelist.snbt" } }

fn load(text: &str) -> LoadedTemplate<()> {
    LoadedTemplate::new(&parse(text), &Bindings::new()).unwrap()
}

fn signals(tick: i32) -> impl Iterator<Item = DuelistSignal> {
    let hit = DuelistSignal::Hit { damage: (tick % 4 + 1).into(), angle: f64::from(tick) / 7.0 };
    let all = [(5, DuelistSignal::Punch), (8, hit), (19, DuelistSignal::Menu)];
    all.into_iter().filter(move |(period, _)| tick % period == 0).map(|(_, signal)| signal)
}

/// The checksum and the save after each tick.
fn trace(between: impl Fn(&mut Runtime<()>)) -> Vec<(u64, String)> {
    let mut game = Runtime::<()>::new();
    game.set_template(USES, parse(DUELIST)).unwrap();
    game.init("loaded", USES, &mut ()).unwrap();
    game.init("compiled", Duelist::TEMPLATE, &mut ()).unwrap();
    let step = |tick| {
        game.tick(&mut ()).unwrap();
        for name in ["loaded", "compiled"] {
            signals(tick).for_each(|signal| _ = game.emit(name, signal, &mut ()).unwrap());
        }
        between(&mut game);
        let machines = ["loaded", "compiled"].map(|name| game.snapshot_machine(name).unwrap());
        (game.checksum().unwrap(), serde_json::to_string(&machines).unwrap())
    };
    (1..TICKS).map(step).collect()
}

#[test]
fn a_runtime_that_is_restored_on_every_tick_does_the_same() {
    let expected = trace(|_| {});
    let is_rich = |(_, save): &(_, String)| {
        ["stack", "blows", "angle", "expiry", "delays"].iter().all(|key| save.contains(key))
    };
    assert!(expected.iter().any(is_rich));
    for format in Format::ALL {
        let restored =
            trace(|game| game.restore(&format.carry(&game.snapshot().unwrap())).unwrap());
        assert!(restored == expected, "{format:?}");
    }
}

#[test]
fn a_runtime_that_is_reloaded_on_every_tick_does_the_same() {
    let reloaded = trace(|game| {
        let report = game.reload_template(USES, parse(DUELIST), Orphans::Refuse, &mut ()).unwrap();
        assert_eq!((report.moved, report.lost.len()), (1, 0));
    });
    for (reloaded, expected) in reloaded.iter().zip(trace(|_| {})) {
        assert_eq!(reloaded.1, expected.1);
    }
}

#[test]
fn a_machine_changes_engines_on_every_tick_and_keeps_the_hosts_writes() {
    let (template, mut expected) = (load(DUELIST), Duelist::start(&mut ()));
    let mut compiled = expected.clone();
    for tick in 1..TICKS {
        let mut loaded = template.restore(&compiled.snapshot().unwrap()).unwrap();
        loaded.tick(&mut ()).unwrap();
        expected.tick(&mut ());
        if tick % 11 == 0 {
            loaded.set_var("health", 20).unwrap();
            expected.set_vars(DuelistVars { health: 20, ..expected.vars() });
        }
        compiled = Duelist::restore(&loaded.snapshot("Duelist").unwrap()).unwrap();
        for machine in [&mut compiled, &mut expected] {
            signals(tick).for_each(|signal| _ = machine.emit(signal, &mut ()));
        }
        assert_eq!(compiled.snapshot(), expected.snapshot(), "tick {tick}");
        assert!(compiled == expected, "tick {tick}");
    }
}

#[test]
fn numbers_keep_every_bit() {
    let floats = [-0.0, 3.0, 0.1 + 0.2, 1e300, 5e-324, f64::INFINITY, f64::NEG_INFINITY];
    let ints = [i64::MIN, i64::MAX].into_iter().cycle();
    for (angle, damage) in floats.into_iter().chain([f64::NAN, -f64::NAN]).zip(ints) {
        let mut duelist = Duelist::start(&mut ());
        duelist.set_vars(DuelistVars { heat: angle, stun: damage, ..duelist.vars() });
        duelist.emit(DuelistSignal::Punch, &mut ());
        assert!(duelist.emit(DuelistSignal::Hit { damage, angle }, &mut ()));
        for format in Format::ALL {
            let restored = Duelist::restore(&format.carry(&duelist.snapshot().unwrap())).unwrap();
            assert!(restored == duelist, "{angle} in {format:?}");
        }
    }
}

#[test]
fn a_save_without_variables_gives_start_values_as_a_start_in_given_states_does() {
    let old = load(
        "{ initial: walking, endless: true, states: [{ name: walking, transitions: [{ after: 9, to: walking }] }] }",
    );
    let save = old.start(&mut ()).unwrap().snapshot("Duelist").unwrap();
    let names = ["health", "heat", "rounds", "pace"];
    let expected = [100.into(), 0.1.into(), 1.into(), 0.5.into()].map(Some::<Number>);
    let placed = Duelist::start_in(&[(DuelistState::Walking, 0)], &mut ()).unwrap();
    for compiled in [Duelist::restore(&save).unwrap(), placed] {
        assert_eq!(names.map(|name| compiled.var(name)), expected);
    }
    let template = load(DUELIST);
    let placed = template.start_in([("walking", 0)], &mut ()).unwrap();
    for loaded in [template.restore(&save).unwrap(), placed] {
        assert_eq!(names.map(|name| loaded.var(name)), expected);
    }
}

#[test]
fn a_never_that_always_is_about_to_mend_is_no_reason_to_refuse() {
    let template = load(
        r#"{ initial: alive, endless: true, vars: { health: 9 }, never: [{ all: [{ in: alive }, { if: "health <= 0" }] }],
             states: [{ name: alive, transitions: [{ condition: always, if: "health <= 0", to: dead }] },
                      { name: dead, transitions: [{ on: revive, action: { set: "health = 9" }, to: alive }] }] }"#,
    );
    let mut machine = template.start(&mut ()).unwrap();
    machine.set_var("health", 0).unwrap();
    let save = machine.snapshot(USES).unwrap();
    let mut restored = template.restore(&save).unwrap();
    assert!(restored.emit("revive", &mut ()).unwrap());
    let at_rest = edited(&save, |json| json["machine"]["states"][0]["unsettled"] = false.into());
    assert!(template.restore(&at_rest).unwrap_err().to_string().contains("invariant-violated"));
}

#[test]
fn a_machine_that_had_no_room_stays_stopped() {
    let template = load(
        "{ initial: busy, endless: true, states: [{ name: busy, defer: echo, on_tick: { raise: echo },
            transitions: [{ after: 9, to: busy }] }] }",
    );
    let mut machine = template.start(&mut ()).unwrap();
    machine.tick(&mut ()).unwrap();
    machine.tick(&mut ()).unwrap_err();
    for format in Format::ALL {
        let restored = template.restore(&format.carry(&machine.snapshot(USES).unwrap())).unwrap();
        assert_eq!(restored.fault(), Some(Fault::NoRoom));
    }
}

fn keeping_a_hit(damage: i64) -> LoadedMachine<()> {
    let mut machine = load(DUELIST).start_in([("jab", 0)], &mut ()).unwrap();
    let hit = NamedSignal::new("hit").with_field("damage", damage).with_field("angle", 0.5);
    assert!(machine.emit(hit, &mut ()).unwrap());
    machine
}

#[test]
fn a_kept_int_is_not_cut_short_to_fit_its_field_in_rust() {
    fsm! {
        Narrow for () {
            signals: [Hit { damage: u8, angle: f32 }],
            initial: Busy,
            states: [
                { name: Busy, defer: Hit, transitions: [{ after: 1, to: Idle }] },
                { name: Idle, transitions: [{ on: Hit, to: Over }] },
                { name: Over, final: true },
            ],
        }
    }
    let restore = |damage| {
        Narrow::restore(&edited(&keeping_a_hit(damage).snapshot(USES).unwrap(), |json| {
            let states = &mut json["machine"]["states"];
            let mut kept = states[0]["kept"].take();
            kept[0]["name"] = "Hit".into();
            *states = serde_json::json!([{ "kept": kept }, { "name": "Busy" }]);
        }))
    };
    assert!(restore(255).unwrap().kept().eq(["Hit"]));
    assert!(restore(256).unwrap_err().to_string().contains("fits the field `damage`"));
}

#[test]
fn a_kept_int_never_changes_its_sign() {
    fsm! {
        Wide for () {
            signals: [Hit { id: u64 }],
            data: u64 = 0,
            initial: Busy,
            states: [
                { name: Busy, defer: Hit, transitions: [{ after: 1, to: Idle }] },
                { name: Idle, transitions: [{ on: Hit, action: |cx, id| *cx.fsm.data = *id, to: Over }] },
                { name: Over, final: true },
            ],
        }
    }
    let template = load(
        "{ signals: { Hit: { id: int } }, initial: Busy, states: [{ name: Over, final: true },
            { name: Busy, defer: Hit, transitions: [{ after: 1, to: Idle }] },
            { name: Idle, transitions: [{ on: Hit, to: Over }] }] }",
    );
    let keeping = |id| {
        let mut wide = Wide::start(&mut ());
        wide.emit(WideSignal::Hit { id }, &mut ());
        edited(&wide.snapshot().unwrap(), |json| json["machine"]["data"] = serde_json::Value::Null)
    };
    for format in Format::ALL {
        let mut wide = Wide::restore(&format.carry(&keeping(u64::MAX))).unwrap();
        wide.tick(&mut ());
        assert_eq!(*wide.data(), u64::MAX);
    }
    let misfit = "no value that fits the field `id`";
    assert!(template.restore(&keeping(u64::MAX / 2)).unwrap().view().kept().eq(["Hit"]));
    assert!(template.restore(&keeping(u64::MAX / 2 + 1)).unwrap_err().to_string().contains(misfit));

    let mut loaded = template.setup().start(&mut ()).unwrap();
    loaded.emit(NamedSignal::new("Hit").with_field("id", -1), &mut ()).unwrap();
    assert!(
        Wide::restore(&loaded.snapshot(USES).unwrap()).unwrap_err().to_string().contains(misfit)
    );
}

#[test]
fn damaged_values_are_refused() {
    let save = serde_json::to_string(&keeping_a_hit(7).snapshot(USES).unwrap()).unwrap();
    let error = |from: &str, to: &str| {
        assert!(save.contains(from), "{save}");
        match serde_json::from_str::<MachineSnapshot>(&save.replace(from, to)) {
            Ok(save) => Duelist::restore(&save).unwrap_err().to_string(),
            Err(error) => error.to_string(),
        }
    };
    assert!(error(r#""0.1""#, r#""warm""#).contains("`warm` is neither a number nor a bool"));
    assert!(error(r#""0.1""#, r#""NaN""#).contains("`heat` cannot be NaN"));
    let ancient = r#""name":"hit","ticks":9000000000000000"#;
    assert!(error(r#""name":"hit""#, ancient).contains("`hit` cannot have been kept"));
}

#[test]
fn a_first_version_template_keeps_running_without_its_own_keys() {
    let source = r#"{ initial: a, vars: "mine", params: [1], reads: 2, private: true, signals: 3, defer: go, parts: 4, import: x, use: y, states: [
        { name: a, use: sword, with: care, tags: { team: red }, vars: [x], defer: go, transitions: [{ after: 2, if: "a note", to: b }],
          behavior: { utility: [{ score: { input: "one", value: 3 }, do: { wait: 9 } }] } },
        { name: b, transitions: [{ on: go, to: c }] }, { name: c, final: true } ] }"#;
    let save = serde_json::json!({
        "version": 1, "template": USES, "source": [source], "machine": { "states": [{ "name": "a", "leaf": true }] },
    });
    let mut bindings = Bindings::<()>::new();
    bindings.input("one", |_| 1.0);
    let mut game = Runtime::<()>::with_bindings(bindings);
    game.restore_machine("it", &serde_json::from_value(save).unwrap()).unwrap();
    assert!(!game.emit("it", "go", &mut ()).unwrap());
    (0..2).for_each(|_| game.tick(&mut ()).unwrap());
    assert_eq!(game.machine("it").unwrap().state(), "b");
}

#[test]
fn a_first_version_recording_runs_the_templates_of_its_storage_as_it_did() {
    let root = r#"{ vars: 1, shelf: { lamp: { initial: a, vars: "mine", signal: 3, states: [
        { name: a, tags: { team: red }, defer: go, on_entre: "", transitions: [{ after: 2, if: "a note", to: b }] },
        { name: b, transitions: [{ if: "a note", on: go, choose: [{ score: { input: "one", value: 3 }, to: c }] }],
          behavior: { utility: [{ commit: "abc123", do: { wait: 9 } }] } }, { name: c, final: true } ] } } }"#;
    let recording = serde_json::json!({
        "version": 1,
        "start": { "version": 1, "tick": 0, "seed": 0, "started": 0, "generation": 0, "pools": [] },
        "calls": [{ "call": { "set_storage": { "roots": [["test:fsm", [root]]] } } }],
    });
    let mut bindings = Bindings::<()>::new();
    bindings.input("one", |_| 1.0);
    let mut game = Runtime::<()>::with_bindings(bindings);
    let recording: Recording = serde_json::from_value(recording).unwrap();
    game.replay(&recording).unwrap().finish(&mut ()).unwrap();
    assert!(game.storage().get(&"test:fsm vars".parse().unwrap()).is_ok());
    game.init("it", "test:fsm shelf.lamp", &mut ()).unwrap();
    assert!(!game.emit("it", "go", &mut ()).unwrap());
    (0..2).for_each(|_| game.tick(&mut ()).unwrap());
    assert_eq!(game.machine("it").unwrap().state(), "b");
}
