//! Setting, validating, editing and removing templates.

use fsm_runtime::Error;
use fsm_runtime::template::Value;

use crate::game::{Game, LAMP, World, parse, rules};

const BROKEN: &str = "{ initial: z, states: [
    { name: a, on_enter: 'dance', transitions: [{ on: go, to: nowhere }] },
    { name: b, final: true },
] }";

fn edit(game: &mut Game, uses: &str, value: impl Into<Value>) {
    game.runtime.storage_mut().set(&uses.parse().unwrap(), value).unwrap();
}

#[test]
fn validate_reports_every_problem() {
    let mut game = Game::new();
    edit(&mut game, "test:fsm broken", parse(BROKEN));
    let problems = game.runtime.validate("test:fsm broken").unwrap();
    assert_eq!(rules(&problems), ["unknown-initial", "unbound-command", "unknown-target"]);
    assert!(game.runtime.validate(LAMP).unwrap().is_empty());
    assert!(matches!(game.runtime.validate("test:fsm torch"), Err(Error::TemplateNotFound { .. })));
}

#[test]
fn validate_reports_a_child_whose_address_names_nothing() {
    fsm_runtime::fsm! { Moth for World { entity: u32, initial: Gone, states: [{ name: Gone, final: true }] } }
    let mut game = Game::new();
    game.runtime.register_at("test:fsm moth", Moth::TEMPLATE);
    let text = "{ initial: a, states: [
        { name: a, transitions: [{ on: go, to: b }], children: [
            { name: stored, uses: 'test:fsm lamp' },
            { name: compiled, uses: 'test:fsm moth' },
            { name: misspelt, uses: 'test:fsm lmap' },
        ] },
        { name: b, final: true },
    ] }";
    game.runtime.set_template("test:fsm room", parse(text)).unwrap();
    let problems = game.runtime.validate("test:fsm room").unwrap();
    assert_eq!(rules(&problems), ["unknown-template"]);
    assert!(problems.to_string().contains("test:fsm lmap"), "{problems}");
}

#[test]
fn a_broken_template_does_not_replace_a_good_one() {
    let mut game = Game::new();
    let error = game.runtime.set_template(LAMP, parse(BROKEN)).unwrap_err();
    assert!(matches!(error, Error::InvalidTemplate { diagnostics, .. } if diagnostics.len() == 3));
    game.init("hall", LAMP).unwrap();
    assert_eq!(game.state("hall"), "off");
}

#[test]
fn a_template_that_breaks_only_policy_rules_starts() {
    let mut game = Game::new();
    let text = "{ initial: a, states: [{ name: a, transitions: [{ on: go, to: a }] }] }";
    let problems = game.runtime.set_template("test:fsm loop", parse(text)).unwrap();
    assert_eq!(rules(&problems), ["no-final-state"]);
    assert!(game.runtime.validate("test:fsm loop").unwrap().has_errors());
    game.init("loop", "test:fsm loop").unwrap();
}

#[test]
fn an_edit_reaches_new_machines_only() {
    let mut game = Game::new();
    game.init("old", LAMP).unwrap();
    edit(&mut game, "test:fsm lamp.states[{name:on}].on_enter", "say bright");
    game.init("new", LAMP).unwrap();
    game.heard();
    game.emit("old", "flip").unwrap();
    game.emit("new", "flip").unwrap();
    assert_eq!(game.heard(), ["leaving", "on", "leaving", "bright"]);
}

#[test]
fn a_broadcast_reaches_every_version() {
    let mut game = Game::new();
    game.init("old", LAMP).unwrap();
    edit(&mut game, "test:fsm lamp.on_cancel", "say bye");
    game.init("new", LAMP).unwrap();
    assert_eq!(game.runtime.broadcast(LAMP, "flip", &mut game.world).unwrap(), 2);
}

#[test]
fn a_bad_edit_fails_the_next_init() {
    let mut game = Game::new();
    edit(&mut game, "test:fsm lamp.initial", "of");
    let Err(Error::InvalidTemplate { diagnostics, .. }) = game.init("hall", LAMP) else {
        panic!("it started");
    };
    assert_eq!(rules(&diagnostics), ["unknown-initial"]);
    assert_eq!(diagnostics[0].location().unwrap().to_string(), "test:fsm lamp, at initial");
    assert!(game.runtime.is_empty());
}

#[test]
fn a_running_machine_outlives_its_template() {
    let mut game = Game::new();
    game.init("hall", LAMP).unwrap();
    game.runtime.remove_template(LAMP).unwrap();
    assert!(matches!(game.init("attic", LAMP), Err(Error::TemplateNotFound { .. })));
    assert!(matches!(game.runtime.remove_template(LAMP), Err(Error::TemplateNotFound { .. })));
    game.emit("hall", "flip").unwrap();
    game.tick(3);
    assert_eq!(game.heard(), ["off", "leaving", "on", "out"]);
}

#[test]
fn a_template_removed_from_the_storage_cannot_start() {
    let mut game = Game::new();
    assert_eq!(game.runtime.storage_mut().remove(&LAMP.parse().unwrap()), 1);
    assert!(matches!(game.init("hall", LAMP), Err(Error::TemplateNotFound { .. })));
}
