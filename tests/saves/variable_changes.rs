//! Variables and kept signals after an edit, by way of a save and by way of a reload.

use fsm_runtime::save::Migration;
use fsm_runtime::{NamedSignal, Orphans, Reload, Runtime};

use crate::formats::Format;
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

fn reloaded(edits: Edits<'_>, reload: impl Into<Reload>) -> (Runtime<()>, Vec<String>) {
    let mut game = busy();
    let report = game.reload_template(USES, parse(&edit(edits)), reload, &mut ()).unwrap();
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
    let (game, reported) = reloaded(edits, Orphans::Refuse);
    assert_eq!((summary(&game), reported), (left.to_owned(), vec![loss.to_owned()]));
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

const RENAMED: Edits<'_> = &[("heat", "warmth"), ("shots", "rounds"), ("hit", "blow")];

fn renaming() -> Reload {
    let reload = Reload::default().rename_var("heat", "warmth").rename_signal("hit", "blow");
    reload.rename_state_var("busy", "shots", "rounds")
}

#[test]
fn a_reload_renames_variables_and_kept_signals() {
    let renamed = "ammo=8 warmth=2.0 taken=0 rounds=3 blow blow";
    let (mut game, lost) = reloaded(RENAMED, renaming());
    assert_eq!((&*summary(&game), lost), (renamed, vec![]));
    game.reload_template(USES, parse(&edit(RENAMED)), renaming(), &mut ()).unwrap();
    assert_eq!(summary(&game), renamed);

    let edits = [RENAMED, &[("busy", "working")]].concat();
    let (game, lost) = reloaded(&edits, renaming().rename_state("busy", "working"));
    assert_eq!((&*summary(&game), lost), (renamed, vec![]));
}

#[test]
fn a_rename_can_be_given_ahead_of_its_edit() {
    let (game, lost) = reloaded(&[], renaming());
    assert_eq!((summary(&game), lost), (summary(&busy()), vec![]));
}

#[test]
fn a_rename_to_nothing_refuses_the_reload() {
    for reload in
        [renaming().rename_var("heat", "wramth"), renaming().rename_signal("hit", "wramth")]
    {
        let mut game = busy();
        let error = game.reload_template(USES, parse(&edit(RENAMED)), reload, &mut ()).unwrap_err();
        assert!(error.to_string().contains("`wramth`, which the new version lacks"), "{error}");
        assert_eq!(summary(&game), summary(&busy()));
    }
}

#[test]
fn a_rename_of_nothing_refuses_a_reload_that_would_lose_a_value() {
    let new = Reload::default;
    for (reload, name) in [
        (new().rename_var("haet", "warmth"), "haet"),
        (new().rename_var("shots", "rounds"), "shots"),
        (new().rename_state_var("bsuy", "shots", "rounds"), "shots"),
        (new().rename_signal("hti", "blow"), "hti"),
    ] {
        let mut game = busy();
        let error = game.reload_template(USES, parse(&edit(RENAMED)), reload, &mut ()).unwrap_err();
        assert!(
            error.to_string().contains(&format!("`{name}`, which the old version lacks")),
            "{error}"
        );
        assert_eq!(summary(&game), summary(&busy()));
    }
}

#[test]
fn a_reloads_renames_are_recorded() {
    let mut recorded = busy();
    recorded.start_recording().unwrap();
    recorded.reload_template(USES, parse(&edit(RENAMED)), renaming(), &mut ()).unwrap();
    let recording = recorded.stop_recording().unwrap();
    for format in Format::ALL {
        let mut game = game(GUNNER);
        game.replay(&format.carry(&recording)).unwrap().finish(&mut ()).unwrap();
        assert_eq!(summary(&game), summary(&recorded));
    }
}

#[test]
fn two_variables_cannot_be_given_one_name() {
    let twice = "renaming leaves two variables that are called `ammo`";
    assert_eq!(reloaded(&[], Reload::default().rename_var("taken", "ammo")).1, [twice]);
    let error = restored(&[], &Migration::new().rename_var(USES, "taken", "ammo")).map(drop);
    assert!(error.unwrap_err().contains(twice));
}

#[test]
fn a_migration_names_variables_of_the_save() {
    let error = |migration: Migration| {
        assert!(busy().snapshot().unwrap().migrate(&migration.clone().lenient()).is_ok());
        busy().snapshot().unwrap().migrate(&migration).unwrap_err().to_string()
    };
    let new = Migration::new;
    assert!(error(new().rename_var(USES, "haet", "warmth")).contains("did you mean `heat`?"));
    assert!(error(new().drop_state_var(USES, "busy", "shot")).contains("did you mean `shots`?"));
    assert!(error(new().rename_var(USES, "shots", "rounds")).contains("`rename_state_var`"));
    assert!(error(new().drop_state_var(USES, "busy", "heat")).contains("`drop_var`"));
    // Only the variables of the states that a machine is in are saved.
    assert!(restored(&[], &new().drop_state_var(USES, "idle", "aim")).is_ok());
    let unmigrated = restored(&[("shots", "rounds")], &new()).map(drop).unwrap_err();
    assert!(unmigrated.contains("one of `busy`, so use `rename_state_var`"), "{unmigrated}");
}
