//! Moving running machines onto a new version of their template.

mod watching;

use fsm_runtime::{Error, Orphans, PlaceError, Reload, Reloaded};

use crate::game::{Game, LAMP, parse};

const LONGER: &str = r#"{ initial: off, states: [
    { name: out, on_enter: "say gone", final: true },
    { name: on, on_enter: "say never", transitions: [{ after: 5, to: out }] },
    { name: off, transitions: [{ on: flip, to: on }] },
] }"#;

const RENAMED: &str = r#"{ initial: off, states: [
    { name: off, on_enter: "say dark", transitions: [{ on: flip, to: lit }] },
    { name: lit, on_enter: "say lit", transitions: [{ after: 3, to: out }] },
    { name: out, final: true },
] }"#;

/// `a` has been on for two ticks, and `b` is off.
fn two_lamps() -> Game {
    let mut game = Game::new();
    game.init("a", LAMP).unwrap();
    game.init("b", LAMP).unwrap();
    game.emit("a", "flip").unwrap();
    game.tick(2);
    game.heard();
    game
}

fn reload(game: &mut Game, text: &str, how: impl Into<Reload>) -> Result<Reloaded, Error<u32>> {
    game.runtime.reload_template(LAMP, parse(text), how, &mut game.world)
}

#[test]
fn the_states_of_a_part_follow_a_rename_of_the_state_that_uses_it() {
    const FENCER: &str = "{ initial: slash, endless: true,
        parts: { attack: { initial: windup, states: [
            { name: windup, transitions: [{ after: 1, to: swing }] }, { name: swing },
        ] } },
        states: [{ name: slash, use: attack, transitions: [{ on: stop, to: slash }] }] }";
    let mut game = Game::new();
    game.store(LAMP, FENCER);
    game.init("a", LAMP).unwrap();
    game.tick(1);
    let how = Reload::new(Orphans::Refuse).rename_state("slash", "cut");
    reload(&mut game, &FENCER.replace("slash", "cut"), how).unwrap();
    assert_eq!(game.state("a"), "cut.swing");
}

#[test]
fn a_state_that_stays_keeps_its_ticks_and_its_handle_and_runs_no_hook() {
    let mut game = two_lamps();
    let handle = game.runtime.machine("a").unwrap().handle();
    let report = reload(&mut game, LONGER, Orphans::Refuse).unwrap();
    assert_eq!((report.moved, report.orphaned), (2, 0));
    game.tick(2);
    assert_eq!(
        (game.state(handle), game.runtime.machine("a").unwrap().ticks_in_state()),
        ("on", 4)
    );
    game.tick(1);
    assert_eq!(game.heard(), ["gone"]);
}

#[test]
fn a_delay_that_is_now_overdue_fires_on_the_next_tick() {
    let mut game = two_lamps();
    reload(&mut game, LONGER, Orphans::Refuse).unwrap();
    reload(&mut game, &LONGER.replace("after: 5", "after: 1"), Orphans::Refuse).unwrap();
    game.tick(1);
    assert_eq!(game.heard(), ["gone"]);
}

#[test]
fn a_broken_edit_leaves_the_old_version_running() {
    let mut game = two_lamps();
    let error =
        reload(&mut game, &LONGER.replace("to: out", "to: otu"), Orphans::Restart).unwrap_err();
    assert!(error.to_string().contains("test.snbt:3:"), "{error}");
    game.tick(1);
    game.init("c", LAMP).unwrap();
    assert_eq!(game.heard(), ["out", "off"]);
}

#[test]
fn refusing_names_the_machine_and_changes_nothing() {
    let mut game = two_lamps();
    let error = reload(&mut game, RENAMED, Orphans::Refuse).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the global machine `a` is in `on`, for which the new version has no place; \
         use `Reload::rename_state`, or other `Orphans`"
    );
    game.emit("b", "flip").unwrap();
    assert_eq!(game.heard(), ["leaving", "on"]);
}

#[test]
fn the_caller_picks_what_becomes_of_an_orphan() {
    for (orphans, state, heard) in [
        (Orphans::Restart, Some("off"), "dark"),
        (Orphans::KeepTheRest, Some("off"), "dark"),
        (Orphans::MoveTo("lit".into()), Some("lit"), "lit"),
        (Orphans::Cancel, None, "cancelled"),
    ] {
        let mut game = two_lamps();
        let report = reload(&mut game, RENAMED, orphans).unwrap();
        assert_eq!((report.moved, report.orphaned), (1, 1));
        assert_eq!(game.runtime.machine("a").ok().map(|machine| machine.state()), state);
        assert_eq!(game.heard(), [heard]);
    }
}

#[test]
fn a_renamed_state_stays() {
    let mut game = two_lamps();
    let misspelt = reload(&mut game, RENAMED, Reload::default().rename_state("on", "lti"));
    assert!(matches!(misspelt, Err(Error::Place(PlaceError::Unknown(name))) if name == "lti"));
    reload(&mut game, RENAMED, Reload::default().rename_state("on", "lit")).unwrap();
    assert_eq!(
        (game.state("a"), game.runtime.machine("a").unwrap().ticks_until_due()),
        ("lit", Some(1))
    );
    assert!(game.heard().is_empty());
}

#[test]
fn a_rename_can_be_given_ahead_of_the_edit() {
    let (mut game, how) = (two_lamps(), Reload::default().rename_state("on", "lit"));
    reload(&mut game, LONGER, how.clone()).unwrap();
    assert_eq!(game.state("a"), "on");
    reload(&mut game, RENAMED, how).unwrap();
    assert_eq!(game.state("a"), "lit");
}

#[test]
fn the_report_names_the_states_that_are_gone() {
    let report = reload(&mut two_lamps(), RENAMED, Orphans::Restart).unwrap();
    assert_eq!(report.to_string(), "machines moved: 1, orphaned: 1; `on` is gone");
}

#[test]
fn a_near_miss_of_a_key_is_always_refused() {
    let (mut game, typo) = (two_lamps(), LONGER.replace("on_enter", "on_entre"));
    reload(&mut game, &typo, Reload::default().lenient()).unwrap_err();
    let error = game.runtime.set_template("test:fsm other", parse(&typo)).unwrap_err();
    assert!(error.to_string().contains("did you mean `on_enter`?"), "{error}");
}

#[test]
fn a_new_mistake_is_refused_unless_the_reload_is_lenient() {
    let unknown_key = LONGER.replace("on_enter: \"say gone", "colour: \"say gone");
    let no_end = LONGER.replace(", final: true", "");
    for (edit, rule) in [(unknown_key, "unknown-key"), (no_end, "no-final-state")] {
        let mut game = two_lamps();
        let error = reload(&mut game, &edit, Orphans::Restart).unwrap_err().to_string();
        assert!(error.contains(rule), "{error}");
        assert_eq!(game.runtime.machine("a").unwrap().ticks_until_due(), Some(1));

        reload(&mut game, &edit, Reload::default().lenient()).unwrap();
        // The mistake is no longer new, so other edits go through.
        reload(&mut game, &edit.replace("after: 5", "after: 9"), Orphans::Refuse).unwrap();
        assert_eq!(game.runtime.machine("a").unwrap().ticks_until_due(), Some(7));
    }
}

#[test]
fn a_new_child_is_entered_and_its_parent_is_not() {
    let mut game = two_lamps();
    let children =
        "initial: dim, states: [{ name: dim, on_enter: 'say dim' }], transitions: [{ after";
    reload(&mut game, &LONGER.replace("transitions: [{ after", children), Orphans::Refuse).unwrap();
    let lamp = game.runtime.machine("a").unwrap();
    assert_eq!((lamp.ticks_in("on"), lamp.ticks_in("dim")), (Some(2), Some(0)));
    assert_eq!(game.heard(), ["dim"]);
}

#[test]
fn a_state_that_now_ends_the_machine_does() {
    let mut game = two_lamps();
    reload(
        &mut game,
        &LONGER.replace("transitions: [{ after: 5, to: out }]", "final: true"),
        Orphans::Refuse,
    )
    .unwrap();
    assert_eq!((game.runtime.contains("a"), game.runtime.contains("b")), (false, true));
}

#[test]
fn suspended_machines_and_those_of_earlier_versions_move_too() {
    let mut game = Game::new();
    game.init_as(1, "lamp", LAMP).unwrap();
    game.emit((1, "lamp"), "flip").unwrap();
    game.tick(2);
    game.runtime.suspend_entity(&1);
    game.store(LAMP, RENAMED);
    game.tick(50);
    assert_eq!(reload(&mut game, LONGER, Orphans::Refuse).unwrap().moved, 1);
    game.tick(50);
    game.runtime.resume_entity(&1);
    assert_eq!(game.runtime.machine((1, "lamp")).unwrap().ticks_until_due(), Some(3));
}

#[test]
fn a_state_that_has_become_a_dead_end_counts_as_gone() {
    let half_done = LONGER.replace(", transitions: [{ after: 5, to: out }]", "");
    let error = reload(&mut two_lamps(), &half_done, Reload::default().lenient()).unwrap_err();
    assert!(matches!(error, Error::Orphaned { state, .. } if state == "on"));
}

#[test]
fn a_state_that_can_no_longer_be_paused_is_the_one_that_is_named() {
    let chart = |stun: &str, wake: &str| {
        format!(
            "{{ initial: up, endless: true, states: [
                {{ name: up, transitions: [{{ on: stun, {stun}: down }}] }},
                {{ name: down, transitions: [{{ after: 3, {wake} }}] }}] }}"
        )
    };
    let mut game = Game::new();
    game.store(LAMP, &chart("push", "pop: true"));
    game.init("a", LAMP).unwrap();
    game.emit("a", "stun").unwrap();
    let error = reload(&mut game, &chart("to", "to: up"), Orphans::Refuse).unwrap_err();
    assert!(matches!(error, Error::Orphaned { state, .. } if state == "up"));
}

#[test]
fn paused_states_and_history_outlive_the_states_around_them() {
    let chart = |swing: &str, menu: &str| {
        format!(
            "{{ initial: play, endless: true, states: [
                {{ name: play, initial: walk, on_enter: 'say play', states: [
                    {{ name: walk, transitions: [{{ on: fight, to: combat }}] }},
                    {{ name: combat, initial: {swing}, states: [{{ name: {swing} }}] }},
                    {{ name: last, history: shallow }},
                ], transitions: [{{ on: restart, to: play }}, {{ on: back, to: last, internal: true }}, {{ on: menu, push: {menu} }}] }},
                {{ name: {menu}, transitions: [{{ on: close, pop: true }}] }},
            ] }}"
        )
    };
    let mut game = Game::new();
    game.store(LAMP, &chart("swing", "menu"));
    game.init("a", LAMP).unwrap();
    for signal in ["fight", "restart", "menu"] {
        game.tick(2);
        game.emit("a", signal).unwrap();
    }
    game.heard();
    reload(&mut game, &chart("stab", "options"), Orphans::KeepTheRest).unwrap();
    assert_eq!(game.runtime.machine("a").unwrap().ticks_in("walk"), Some(2));
    game.emit("a", "back").unwrap();
    assert_eq!(game.state("a"), "stab");
    assert!(game.heard().is_empty());
}
