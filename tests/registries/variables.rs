//! Variables, kept and private signals, and questions, in both engines.

use fsm_runtime::{
    Error, Fault, NamedSignal, Number, PlaceError, Runtime, Type, Uses, VarError, fsm,
};

use crate::game::{Game, World};

fsm! {
    Gun for World {
        vars: { ammo: { start: 1, range: [0, 6] }, heat: 0.0, jammed: false },
        signals: { Load: { rounds: int } },
        private: [Cool],
        never: [{ if: heat > 100.0 }],
        initial: Held,
        endless: true,
        states: [
            { name: Held, initial: Ready, transitions: [{ on: Stow, push: Stowed }], states: [
                { name: Ready, transitions: [
                    { on: Fire, if: ammo > 0, action: { set: ammo -= 1 }, to: Firing },
                    { on: Load, if: rounds > 0, internal: true, action: { set: ammo += rounds } },
                    { condition: always, if: jammed, to: Stuck },
                    { if: heat > 10.0, to: Hot },
                ] },
                { name: Firing, tags: [busy], defer: Fire, transitions: [{ after: 2, to: Ready }] },
                { name: Stuck, transitions: [{ on: Kick, action: { set: jammed = false }, to: Ready }] },
                { name: Hot, on_enter: { raise: Cool },
                  transitions: [{ on: Cool, internal: true, action: { set: heat = 0.0 } }, { after: 5, to: Ready }] },
            ] },
            { name: Stowed, transitions: [{ on: Draw, pop: true }] },
        ],
    }
}

fsm! {
    Armory for World {
        initial: Open,
        states: [{ name: Open, final: true, on_enter: |cx| {
            cx.fsm.init("issued", Gun::setup().vars(GunVars { ammo: 4, ..GunVars::default() }));
            cx.fsm.init("lent", Uses::new(LOADED).var("ammo", 5));
            cx.fsm.emit("lent", NamedSignal::new("Load").with_field("rounds", 1));
            cx.fsm.emit("issued", GunSignal::Load { rounds: 1 });
        } }],
    }
}

const COMPILED: &str = "test:fsm compiled";
const LOADED: &str = "test:fsm loaded";

fn armed() -> Game {
    let mut game = Game::new();
    game.runtime.register_at(COMPILED, Gun::TEMPLATE);
    game.runtime.set_template(LOADED, Gun::TEMPLATE.to_value().unwrap()).unwrap();
    game
}

/// Runs a test for each engine, with the machine `gun` on entity 1.
fn with_guns(test: impl Fn(&mut Game, &str)) {
    for uses in [COMPILED, LOADED] {
        let mut game = armed();
        game.init_as(1, "gun", uses).unwrap();
        test(&mut game, uses);
    }
}

const GUN: (u32, &str) = (1, "gun");

fn ammo(game: &Game, name: &str) -> Option<i64> {
    game.runtime
        .machine(name)
        .or_else(|_| game.runtime.machine((1, name)))
        .ok()?
        .var("ammo")?
        .as_int()
}

fn load(rounds: i64) -> NamedSignal {
    NamedSignal::new("Load").with_field("rounds", rounds)
}

#[test]
fn start_values_are_clamped_and_hold_from_the_start() {
    with_guns(|game, uses| {
        let source = Uses::new(uses).var("ammo", 9).var("jammed", true);
        game.runtime.init("spare", source, &mut game.world).unwrap();
        assert_eq!((game.state("spare"), ammo(game, "spare")), ("Stuck", Some(6)));
    });
}

#[test]
fn a_start_value_that_fits_no_variable_starts_nothing() {
    with_guns(|game, uses| {
        let mut refusal = |name, value: Number| {
            let source = Uses::new(uses).var(name, value);
            game.runtime.init("spare", source, &mut game.world).unwrap_err()
        };
        assert!(matches!(refusal("amo", 1.into()), Error::Var { problem: VarError::Unknown, .. }));
        let text = refusal("ammo", 0.5.into()).to_string();
        let template = if uses == COMPILED { "Gun" } else { LOADED };
        assert_eq!(text, format!("cannot set `ammo` in `{template}`: the variable takes an int"));
        assert_eq!(game.runtime.len(), 1);
    });
}

#[test]
fn start_values_are_held_to_never() {
    with_guns(|game, uses| {
        let source = || Uses::new(uses).var("heat", 200);
        let placed =
            game.runtime.init("spare", source().in_states([("Ready", 0)]), &mut game.world);
        assert!(matches!(placed, Err(Error::Place(PlaceError::InvariantViolated(_)))));
        game.runtime.init("spare", source(), &mut game.world).unwrap();
        let error = game.only_failure().error;
        assert!(matches!(error, Error::Fault { fault: Fault::InvariantViolated, .. }), "{error}");
    });
}

#[test]
fn hooks_give_start_values_and_fields() {
    let mut game = armed();
    game.runtime.init("armory", Armory::TEMPLATE, &mut game.world).unwrap();
    game.tick(1);
    assert_eq!((ammo(&game, "issued"), ammo(&game, "lent")), (Some(5), Some(6)));
    let issued = game.runtime.handle::<Gun>("issued").unwrap();
    assert_eq!(game.runtime.get(issued).unwrap().vars().ammo, 5);
}

#[test]
fn setting_a_variable_wakes_a_sleeper() {
    with_guns(|game, _| {
        game.tick(100);
        game.runtime.set_var(GUN, "heat", 11).unwrap();
        assert_eq!(game.state(GUN), "Ready");
        game.tick(1);
        assert_eq!(game.state(GUN), "Hot");
        assert_eq!(game.runtime.machine(GUN).unwrap().var("heat"), Some(0.0.into()));
    });
}

#[test]
fn the_next_call_begins_with_always() {
    with_guns(|game, _| {
        game.runtime.set_var(GUN, "jammed", true).unwrap();
        assert!(!game.emit(GUN, "Fire").unwrap());
        assert_eq!((game.state(GUN), ammo(game, "gun")), ("Stuck", Some(1)));
    });
}

#[test]
fn a_suspended_machine_takes_a_value_and_acts_once_it_resumes() {
    with_guns(|game, _| {
        game.runtime.suspend_entity(&1);
        game.runtime.set_var(GUN, "heat", 11).unwrap();
        game.tick(3);
        assert_eq!(game.state(GUN), "Ready");
        assert!(matches!(
            game.runtime.can(GUN, &"Fire", &mut game.world),
            Err(Error::Suspended(_))
        ));
        game.runtime.resume_entity(&1);
        game.tick(1);
        assert_eq!(game.state(GUN), "Hot");
    });
}

#[test]
fn a_refused_value_changes_nothing() {
    with_guns(|game, _| {
        let before = ammo(game, "gun");
        let refused = game.runtime.set_var(GUN, "ammo", true);
        assert!(matches!(refused, Err(Error::Var { problem: VarError::WrongType(Type::Int), .. })));
        assert!(matches!(game.runtime.set_var("gun", "ammo", 3), Err(Error::NoSuchMachine(_))));
        assert_eq!(ammo(game, "gun"), before);
    });
}

#[test]
fn a_value_that_breaks_never_stops_the_machine() {
    with_guns(|game, _| {
        game.emit(GUN, "Fire").unwrap();
        game.runtime.set_var(GUN, "heat", 200).unwrap();
        let failures = game.runtime.tick(&mut game.world).unwrap_err().to_string();
        assert!(failures.contains("heat > 100") && game.runtime.is_empty(), "{failures}");
    });
}

#[test]
fn without_always_never_is_checked_at_once() {
    let mut game = Game::new();
    let text = "{ vars: { n: 0 }, never: [{ if: 'n > 1' }], initial: a, endless: true, states: [
        { name: a, transitions: [{ on: go, to: a }] },
    ] }";
    game.store("test:fsm counter", text);
    game.init("counter", "test:fsm counter").unwrap();
    game.runtime.set_var("counter", "n", 2).unwrap();
    assert!(game.runtime.is_empty());
    assert!(game.only_failure().error.to_string().contains("n > 1"));
}

#[test]
fn can_reads_guards_and_fields_and_changes_nothing() {
    with_guns(|game, _| {
        let mut can = |signal| game.runtime.can(GUN, &signal, &mut game.world).unwrap();
        let signals = ["Fire".into(), load(1), load(0), "Kick".into(), "Unknown".into()];
        assert_eq!(signals.map(&mut can), [true, true, false, false, false]);
        assert_eq!((game.state(GUN), ammo(game, "gun")), ("Ready", Some(1)));
        game.emit(GUN, "Fire").unwrap();
        assert!(!game.runtime.can(GUN, &GunSignal::Fire, &mut game.world).unwrap());
    });
}

#[test]
fn a_guard_that_panics_in_can_fails_only_that_call() {
    fsm! {
        Trap for World {
            initial: Set,
            endless: true,
            states: [{ name: Set, transitions: [{ on: Touch, when: |cx| cx.said[0] == "go", to: Set }] }],
        }
    }
    let mut game = Game::new();
    let trap = game.runtime.init("trap", Trap::TEMPLATE, &mut game.world).unwrap();
    assert!(matches!(game.runtime.can(trap, &"Touch", &mut game.world), Err(Error::Panicked(_))));
    game.world.say("go");
    assert!(game.emit(trap, "Touch").unwrap());
}

#[test]
fn views_tell_of_tags_children_and_paused_leaves() {
    with_guns(|game, _| {
        game.emit(GUN, "Fire").unwrap();
        let gun = game.runtime.machine(GUN).unwrap();
        assert_eq!((gun.has_tag("busy"), gun.active_child("Held")), (true, Some("Firing")));
        game.emit(GUN, "Stow").unwrap();
        let gun = game.runtime.machine(GUN).unwrap();
        assert_eq!((gun.has_tag("busy"), gun.active_child("Held")), (false, None));
        assert_eq!(gun.paused().collect::<Vec<_>>(), ["Firing"]);
    });
}

#[test]
fn a_kept_signal_counts_as_taken_and_fires_later() {
    with_guns(|game, uses| {
        assert!(game.runtime.emit(GUN, load(2), &mut game.world).unwrap());
        assert!(game.emit(GUN, "Fire").unwrap());
        assert_eq!(game.runtime.broadcast(uses, "Fire", &mut game.world).unwrap(), 1);
        assert!(!game.emit(GUN, "Fire").unwrap(), "there is room for one");
        game.tick(2);
        assert_eq!((game.state(GUN), ammo(game, "gun")), ("Firing", Some(1)));
    });
}

#[test]
fn a_private_signal_or_a_missing_field_cannot_be_delivered() {
    with_guns(|game, uses| {
        game.actor("meddler", "'emit spare Cool'");
        game.init("spare", uses).unwrap();
        game.emit("meddler", "go").unwrap();
        let errors = [
            game.only_failure().error,
            game.emit(GUN, "Cool").unwrap_err(),
            game.runtime.emit(GUN, GunSignal::Cool, &mut game.world).unwrap_err(),
            game.runtime.broadcast(uses, "Cool", &mut game.world).unwrap_err(),
            game.runtime.can(GUN, &"Cool", &mut game.world).unwrap_err(),
        ];
        for error in errors {
            assert!(matches!(error, Error::Undeliverable(_)));
            assert!(error.to_string().contains("`Cool` is private"), "{error}");
        }
        assert!(matches!(game.emit(GUN, "Load"), Err(Error::Undeliverable(_))));
    });
}

#[test]
fn rolling_back_restores_variables_and_kept_signals() {
    with_guns(|game, _| {
        game.runtime.set_var(GUN, "ammo", 5).unwrap();
        game.emit(GUN, "Fire").unwrap();
        game.emit(GUN, "Fire").unwrap();
        let checkpoint = game.runtime.checkpoint().unwrap();
        for _ in 0..2 {
            let kept: Vec<_> = game.runtime.machine(GUN).unwrap().kept().collect();
            assert_eq!((kept, ammo(game, "gun")), (vec!["Fire"], Some(4)));
            game.tick(4);
            assert_eq!((game.state(GUN), ammo(game, "gun")), ("Ready", Some(3)));
            game.runtime.set_var(GUN, "jammed", true).unwrap();
            game.runtime.roll_back(&checkpoint);
        }
    });
}

fsm! {
    Scout for () {
        signals: [Spot { range: i64, name: String }, Hear { range: i64 }],
        initial: Idle,
        endless: true,
        states: [{ name: Idle, transitions: [
            { on: Spot, when: |_, _, name| name == "wolf", to: Idle },
            { on: Hear, to: Idle },
            { on: Rest, to: Idle },
        ] }],
    }
}

/// A compiled scout, and a loaded one that defers what it spots.
fn scouts() -> Runtime<()> {
    let text = "{ initial: a, endless: true, signals: { Spot: { range: int }, Hear: { range: int } }, states: [
        { name: a, defer: Spot, transitions: [{ on: Hear, to: a }, { on: Rest, to: b }] },
        { name: b, transitions: [{ on: Spot, to: a }] }] }";
    let (mut game, template) =
        (Runtime::<()>::new(), fsm_runtime::template::snbt::parse("scout", text));
    game.set_template("test:fsm scout", template.unwrap()).unwrap();
    game.init("loaded", "test:fsm scout", &mut ()).unwrap();
    game.init("compiled", Scout::TEMPLATE, &mut ()).unwrap();
    game
}

#[test]
fn a_field_that_is_not_declared_is_refused() {
    for machine in ["loaded", "compiled"] {
        for (name, declared) in [("Hear", "`range`"), ("Rest", "none")] {
            let signal = NamedSignal::new(name).with_field("pitch", 2).with_field("range", 1);
            let error = scouts().emit(machine, signal, &mut ()).unwrap_err().to_string();
            assert!(
                error.ends_with(&format!("no field `pitch`; `signals` declares {declared}")),
                "{error}"
            );
        }
    }
}

#[test]
fn a_variant_that_could_not_be_kept_whole_is_refused() {
    let spot = ScoutSignal::Spot { range: 3, name: "wolf".into() };
    let error = scouts().emit("loaded", spot, &mut ()).unwrap_err().to_string();
    assert!(error.contains("`Spot` is deferred, and only the fields"), "{error}");
}
