//! Variables and kept signals after an edit, by way of a save and by way of a reload.

use fsm_runtime::save::Migration;
use fsm_runtime::{NamedSignal, Orphans, Runtime};

use crate::game::parse;

const USES: &str = "test:fsm gunner";

const GUNNER: &str = r#"{ initial: busy, endless: true, params: { gain: 1 },
    vars: { ammo: { start: 6, range: [0, 9] }, heat: 0.5, taken: 0 },
    signals: { hit: { damage: int } },
    states: [
        { name: busy, vars: { shots: 0 }, defer: { signal: hit, for: 20, room: 2 },
          on_enter: [{ set: "ammo = 8" }, { set: "heat = 2" }, { set: "shots = 3" }],
          transitions: [{ after: "ammo", to: idle }] },
        { name: idle, transitions: [{ on: hit, internal: true, action: { set: "taken = taken * 10 + damage * gain" } }] },
    ] }"#;

type Edits<'a> = &'a [(&'a str, &'a str)];

fn edit(edits: Edits<'_>) -> String {
    edits.iter().fold(GUNNER.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    })
}

fn game(text: &str) -> Runtime<()> {
    let mut game = Runtime::new();
    game.set_template(USES, parse(text)).unwrap();
    game
}

/// It has kept two hits, and is busy for 7 more ticks.
fn busy() -> Runtime<()> {
    let mut game = game(GUNNER);
    game.init("it", USES, &mut ()).unwrap();
    for damage in [1, 2] {
        game.emit("it", NamedSignal::new("hit").with_field("damage", damage), &mut ()).unwrap();
    }
    game.tick(&mut ()).unwrap();
    game
}

fn summary(game: &Runtime<()>) -> String {
    let machine = game.machine("it").unwrap();
    let is_of_a_state = |name: &&str| machine.variables().all(|(own, _)| own != *name);
    let of_states = ["aim", "shots", "rounds", "heat"].into_iter().filter(is_of_a_state);
    let of_states = of_states.filter_map(|name| Some((name, machine.var(name)?)));
    let variables =
        machine.variables().chain(of_states).map(|(name, value)| format!("{name}={value}"));
    variables.chain(machine.kept().map(str::to_owned)).collect::<Vec<_>>().join(" ")
}

fn restored(edits: Edits<'_>, migration: &Migration) -> Result<Runtime<()>, String> {
    let (mut save, mut game) = (busy().snapshot().unwrap(), game(&edit(edits)));
    save.migrate(migration).map_err(|error| error.to_string())?;
    game.restore(&save).map(|()| game).map_err(|error| error.to_string())
}

fn reloaded(edits: Edits<'_>, orphans: Orphans) -> (Runtime<()>, Vec<String>) {
    let mut game = busy();
    let report = game.reload_template(USES, parse(&edit(edits)), orphans, &mut ()).unwrap();
    assert!(report.lost.iter().all(|loss| report.to_string().contains(loss)));
    (game, report.lost.into_iter().collect())
}

/// What it holds right after the edit, and when it has been idle for a tick.
#[track_caller]
fn assert_carried(edits: Edits<'_>, at_once: &str, later: &str) {
    let (reloaded, lost) = reloaded(edits, Orphans::Refuse);
    assert_eq!(lost, [""; 0]);
    for mut game in [reloaded, restored(edits, &Migration::new()).unwrap()] {
        assert_eq!(summary(&game), at_once);
        assert_eq!(game.machine("it").unwrap().ticks_in_state(), 1);
        (0..7).for_each(|_| game.tick(&mut ()).unwrap());
        let machine = game.machine("it").unwrap();
        assert_eq!((machine.state(), machine.ticks_in_state()), ("idle", 0));
        assert_eq!(summary(&game), later);
    }
}

/// A reload reports the loss, and a save is refused for it until it is migrated.
#[track_caller]
fn assert_lost(edits: Edits<'_>, loss: &str, left: &str, (fix, fixed): (Migration, &str)) {
    let (game, lost) = reloaded(edits, Orphans::Refuse);
    assert_eq!((summary(&game), lost), (left.to_owned(), vec![loss.to_owned()]));
    let error = restored(edits, &Migration::new()).map(drop).unwrap_err();
    assert!([USES, loss, "`Migration`"].iter().all(|part| error.contains(part)), "{error}");
    assert_eq!(summary(&restored(edits, &fix).unwrap()), fixed);
}

#[test]
fn a_new_variable_starts_and_a_new_parameter_takes_effect() {
    assert_carried(
        &[
            ("vars: { ammo", "vars: { luck: 7, ammo"),
            ("{ shots", "{ aim: true, shots"),
            ("gain: 1", "gain: 2"),
        ],
        "luck=7 ammo=8 heat=2.0 taken=0 aim=true shots=3 hit hit",
        "luck=7 ammo=8 heat=2.0 taken=24",
    );
}

#[test]
fn a_value_is_clamped_and_the_delay_that_was_computed_from_it_runs_on() {
    let edits = &[("[0, 9]", "[0, 6]")];
    assert_carried(edits, "ammo=6 heat=2.0 taken=0 shots=3 hit hit", "ammo=6 heat=2.0 taken=12");
}

#[test]
fn an_int_becomes_a_float() {
    assert_carried(
        &[("shots: 0", "shots: 0.0"), ("taken: 0", "taken: 0.0"), ("damage: int", "damage: float")],
        "ammo=8 heat=2.0 taken=0.0 shots=3.0 hit hit",
        "ammo=8 heat=2.0 taken=12.0",
    );
}

#[test]
fn a_variable_moves_outwards_or_inwards() {
    assert_carried(
        &[("shots: 0", "heat: 1.5"), ("heat: 0.5", "shots: 0")],
        "ammo=8 shots=3 taken=0 heat=2.0 hit hit",
        "ammo=8 shots=3 taken=12",
    );
}

#[test]
fn a_variable_that_is_gone_or_has_another_type_is_reported() {
    assert_lost(
        &[("heat", "warmth")],
        "the variable `heat` is gone",
        "ammo=8 warmth=0.5 taken=0 shots=3 hit hit",
        (
            Migration::new().rename_var(USES, "heat", "warmth"),
            "ammo=8 warmth=2.0 taken=0 shots=3 hit hit",
        ),
    );
    let fix = Migration::new().rename_state_var(USES, "busy", "shots", "rounds");
    assert_lost(
        &[("shots", "rounds")],
        "the variable `shots` is gone",
        "ammo=8 heat=2.0 taken=0 rounds=0 hit hit",
        (fix, "ammo=8 heat=2.0 taken=0 rounds=3 hit hit"),
    );
    let left = "ammo=8 heat=1 taken=0 shots=3 hit hit";
    let fix = Migration::new().drop_var(USES, "heat");
    assert_lost(&[("0.5", "1")], "the variable `heat` has another type now", left, (fix, left));
}

#[test]
fn a_kept_signal_that_no_longer_fits_is_reported() {
    let none = "ammo=8 heat=2.0 taken=0 shots=3";
    let (one, both) = (&format!("{none} hit"), &format!("{none} hit hit"));
    let dropped = || (Migration::new().drop_signal(USES, "hit"), none);
    let renamed =
        (Migration::new().rename_signal(USES, "hit", "blow"), &*format!("{none} blow blow"));
    assert_lost(&[("hit", "blow")], "the kept signal `hit` is no longer deferred", none, renamed);
    assert_lost(
        &[("room: 2", "room: 1")],
        "there is no `room` for a kept signal `hit`",
        one,
        dropped(),
    );
    let missing = "the kept signal `hit` has no value that fits the field `angle`";
    assert_lost(&[("damage: int", "angle: float, damage: int")], missing, none, dropped());
    let surplus = "the field `damage` of the kept signal `hit` is gone";
    assert_lost(&[("damage: int", ""), ("damage * ", "")], surplus, both, dropped());
}

#[test]
fn a_migration_of_a_states_variables_names_a_state_of_the_save() {
    let migration = Migration::new().drop_state_var(USES, "bussy", "shots");
    assert!(restored(&[], &migration).map(drop).unwrap_err().contains("did you mean `busy`?"));
}

#[test]
fn an_orphan_keeps_the_templates_variables_and_reads_its_delay_after_on_enter() {
    let edits =
        &[("busy", "working"), ("ammo = 8", "ammo -= 3"), (r#", { set: "shots = 3" }"#, "")];
    let (game, lost) = reloaded(edits, Orphans::Restart);
    assert_eq!((&*summary(&game), lost), ("ammo=5 heat=2.0 taken=0 shots=0 hit hit", vec![]));
    assert_eq!(game.machine("it").unwrap().ticks_until_due(), Some(5));
}
