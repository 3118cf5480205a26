//! The inspector, through its server.

use std::net::TcpListener;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use fsm_bevy::runtime::{Orphans, Reload, Status};
use serde_json::{Value, json};

use crate::assets::CHORE;
use crate::game::{Chores, Game, Health, Stage, Worker, WorkerState};
use crate::page::{Key, Page};

const SHIFT: u64 = 700;

fsm! {
    Sentry for () {
        data: AtomicU32,
        signals: [Hurt(u32)],
        initial: Watching,
        endless: true,
        states: [
            { name: Watching, behavior: { wait: 900, name: stare }, transitions: [
                { when: |cx| cx.fsm.data.fetch_add(1, Relaxed) > 100_000, to: Away },
                { after: SHIFT, to: Away },
                { on: Hurt, to: Away },
            ] },
            { name: Away, transitions: [{ after: 20, to: Watching }] },
        ],
    }
}

fsm! {
    Clock for () {
        initial: Tick,
        endless: true,
        states: [
            { name: Tick, transitions: [{ after: 3, to: Tock }] },
            { name: Tock, transitions: [{ after: 100_000, to: Tick }] },
        ],
    }
}

/// Two charts come before the inspector, and two after it. Only tests run `FixedUpdate`.
fn inspected(inspector: Inspector) -> Game {
    let mut game = Game::new();
    game.app.add_plugins((
        InspectorPlugin::new(inspector),
        MachinePlugin::<Sentry>::default().in_schedule(PostUpdate),
        MachinePlugin::<Clock>::default(),
    ));
    game
}

fn open() -> Page {
    Page::open(inspected(Inspector::default()))
}

fn run_fixed(page: &mut Page, runs: u32) {
    (0..runs).for_each(|_| page.game.world().run_schedule(FixedUpdate));
}

#[test]
fn every_kind_of_machine_is_listed_by_name() {
    let mut game = inspected(Inspector::default());
    game.write("chore.snbt", CHORE);
    game.load("chore.snbt");
    let named = game.spawn((Name::new("Ada"), StateMachine::<Worker>::default()));
    let plain = game.spawn(StateMachine::<Worker>::default());
    game.world().entity_mut(plain).insert(Disabled);
    game.world().init_resource::<GlobalMachine<Clock>>();
    let mut page = Page::open(game);
    assert_eq!(page.templates(), json!([["Worker", 2], ["chore.snbt", 1], ["Clock", 1]]));
    let (worker, clock, chore) = (page.find("Worker"), page.find("Clock"), page.find("chore.snbt"));
    let rows = page.look(&worker)["census"]["rows"].take();
    assert_eq!(rows[0]["title"], format!("Ada of {named:?}"));
    assert_eq!(rows[1]["title"], format!("{plain:?}"));
    let disabled = (worker.0.clone(), rows[1]["key"]["machine"].clone());
    assert_eq!(page.look(&disabled)["machine"]["status"], "suspended");
    assert_eq!(page.emit(&disabled, "Rest"), Ok(json!(false)));
    assert_eq!(page.look(&clock)["machine"]["title"], "global");
    for ((template, _), first) in [(worker, "Working"), (chore, "idle")] {
        let chart = page.call(&json!({ "call": "chart", "template": template })).unwrap();
        assert_eq!(chart["states"][1]["name"], first);
    }
}

#[test]
fn a_machine_says_why_it_is_not_moving() {
    let mut page = open();
    page.game.spawn(StateMachine::<Sentry>::default());
    page.step(2);
    let key = page.find("Sentry");
    let sight = page.look(&key);
    let (ways, root) = (&sight["machine"]["ways"], &sight["machine"]["trees"][0]["root"]);
    let guard = &ways[0]["tests"][0];
    assert_eq!((&guard["line"]["verdict"], &guard["tick"]), (&json!("failed"), &sight["tick"]));
    assert_eq!((&ways[1]["delay"], &root["verdict"]), (&json!([2, SHIFT]), &json!("running")));
}

#[test]
fn looking_asks_no_guard() {
    let mut alone = Game::new();
    alone.app.add_plugins(MachinePlugin::<Sentry>::default().in_schedule(Update));
    let unseen = alone.spawn(StateMachine::<Sentry>::default());
    alone.tick(5);
    let mut page = open();
    let seen = page.game.spawn(StateMachine::<Sentry>::default());
    let key = page.find("Sentry");
    for _ in 0..5 {
        page.step(1);
        page.look(&key);
    }
    let asked = |game: &Game, entity| game.machine::<Sentry>(entity).data().load(Relaxed);
    assert_eq!((asked(&page.game, seen), asked(&alone, unseen)), (5, 5));
}

#[test]
fn signals_and_cancels_reach_the_world() {
    let mut page = open();
    let entity = page.game.spawn((Health(3), StateMachine::<Worker>::default()));
    let key = page.find("Worker");
    page.game.heard();
    assert_eq!(page.emit(&key, "Rest"), Ok(json!(true)));
    assert_eq!(page.emit(&key, "Rest"), Ok(json!(false)));
    assert!(!page.game.is_busy(entity));
    assert_eq!(page.look(&key)["machine"]["fired"].as_array().unwrap().len(), 1);
    page.cancel(&key).unwrap();
    assert_eq!(page.game.heard(), "cancelled with Some(3)");
    assert_eq!(page.look(&key)["machine"]["status"], "cancelled");
    assert!(page.cancel(&key).is_err());
    page.game.world().entity_mut(entity).insert(StateMachine::<Worker>::default());
    assert_eq!(page.look(&key)["machine"]["fired"], json!([]));
    page.game.world().despawn(entity);
    assert_eq!(page.look(&key)["machine"], Value::Null);
}

#[test]
fn bad_orders_are_refused_and_a_global_machine_obeys_good_ones() {
    let mut page = open();
    page.game.world().init_resource::<GlobalMachine<Sentry>>();
    let key = page.find("Sentry");
    assert!(page.emit(&key, "Hurt").unwrap_err().contains("payload"));
    assert!(page.cancel(&(key.0.clone(), json!("0"))).is_err());
    assert!(page.cancel(&(json!("0"), key.1.clone())).is_err());
    page.cancel(&key).unwrap();
    assert_eq!(
        page.game.world().resource::<GlobalMachine<Sentry>>().status(),
        Some(Status::Cancelled)
    );
}

fsm! {
    Keeper for () {
        entity: Entity,
        vars: { gold: 0 },
        signals: { Pay: { coins: int } },
        initial: Counting,
        endless: true,
        states: [{ name: Counting, children: [{ name: "clock", uses: Clock::TEMPLATE }],
            transitions: [{ on: Pay, internal: true, action: { set: gold += coins } }] }],
    }
}

#[test]
fn variables_are_set_fields_are_sent_and_a_family_is_listed() {
    let mut page = open();
    page.game.app.add_plugins(MachinePlugin::<Keeper>::default().in_schedule(Update));
    let entity = page.game.spawn(StateMachine::<Keeper>::default());
    let key = page.find("Keeper");
    let machine = json!({ "template": key.0, "machine": key.1 });
    let set = |value| json!({ "call": "order", "order": "set", "machine": machine, "name": "gold", "value": value });
    assert!(page.call(&set("0.5")).is_err());
    page.call(&set("5")).unwrap();
    let pay = json!({ "call": "order", "order": "emit", "machine": machine, "signal": "Pay", "fields": { "coins": "2" } });
    page.call(&pay).unwrap();
    assert_eq!(page.game.machine::<Keeper>(entity).vars().gold, 7);
    let child = page.find("Clock");
    assert_eq!(page.look(&key)["children"][0]["key"]["machine"], child.1);
    assert_eq!(page.look(&child)["owner"]["key"], machine);
}

#[test]
fn a_step_is_one_tick_in_each_schedule() {
    let mut page = open();
    let sentry = page.game.spawn(StateMachine::<Sentry>::default());
    let clock = page.game.spawn(StateMachine::<Clock>::default());
    let ticks = |Page { game, .. }: &Page| {
        (
            game.machine::<Sentry>(sentry).ticks_in_state(),
            game.machine::<Clock>(clock).ticks_in_state(),
        )
    };
    for expected in 0..3 {
        page.game.tick(4);
        run_fixed(&mut page, 4);
        assert_eq!(ticks(&page), (expected, expected));
        assert!(page.game.world().run_system_cached(inspector_is_paused).unwrap());
        page.step(1);
    }
    page.order("resume");
    assert!(!page.game.world().resource::<Inspection>().is_paused());
    run_fixed(&mut page, 5);
    assert_eq!(ticks(&page).1, 4);
}

#[test]
fn a_breakpoint_stops_within_a_frame_and_sees_a_state_that_only_waits() {
    let mut page = open();
    let entity = page.game.spawn(StateMachine::<Clock>::default());
    let key = page.find("Clock");
    page.break_on("Clock", "Tock");
    page.order("resume");
    run_fixed(&mut page, 10);
    assert_eq!(page.game.machine::<Clock>(entity).ticks_in(ClockState::Tock), Some(0));
    let sight = page.look(&key);
    assert_eq!(
        (&sight["is_paused"], &sight["hit"]),
        (&json!(true), &json!([{ "template": key.0, "machine": key.1 }, 2]))
    );
    assert_eq!(sight["machine"]["fired"][0]["heading"], "Tick → Tock");
    page.order("resume");
    run_fixed(&mut page, 10);
    assert_eq!(page.game.machine::<Clock>(entity).ticks_in(ClockState::Tock), Some(10));
}

#[test]
fn a_breakpoint_stops_before_the_tick_that_follows_a_message() {
    let mut page = open();
    let entity = page.game.spawn(StateMachine::<Worker>::default());
    page.break_on("Worker", "Resting");
    page.order("resume");
    page.game.world().write_message(Emit::new(entity, crate::game::WorkerSignal::Rest));
    page.game.tick(3);
    assert_eq!(page.game.machine::<Worker>(entity).ticks_in(WorkerState::Resting), Some(0));
}

fn editing(name: &str) -> (Game, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("chore.snbt");
    std::fs::write(&path, CHORE).unwrap();
    let game = inspected(Inspector::default().editing(name, path));
    game.write(name, CHORE);
    (game, folder)
}

#[test]
fn saving_reloads_unless_the_version_cannot_be_bound() {
    for name in ["ai/chore.snbt", "Chore.snbt", "my chore.snbt"] {
        let (mut game, _folder) = editing(name);
        let entity = game.load(name);
        let mut page = Page::open(game);
        let old = page.find(name);
        page.emit(&old, "go").unwrap();
        let refusal = page.save(name, &CHORE.replace("echo", "unbound"));
        assert!(refusal.as_str().unwrap().contains("unbound"), "{refusal}");
        assert_eq!(page.find(name), old);
        let child = "name: sweeping, initial: hall, states: [{ name: hall }],";
        assert_eq!(page.save(name, &CHORE.replace("name: sweeping,", child)), Value::Null);
        assert_eq!(page.game.machine::<Loaded<Chores>>(entity).state(), Some("hall"));
        assert_ne!(page.find(name).0, old.0);
        assert_eq!(page.templates(), json!([[name, 1]]));
    }
}

#[test]
fn a_machine_stays_in_a_state_that_is_renamed() {
    let (mut game, _folder) = editing("chore.snbt");
    let entity = game.load("chore.snbt");
    let mut page = Page::open(game);
    let key = page.find("chore.snbt");
    page.emit(&key, "go").unwrap();
    let renames = [["sweeping", "dusting"], ["dusting", "mopping"]];
    let refusal = page.save_renamed("chore.snbt", &CHORE.replace("sweeping", "mopping"), &renames);
    assert_eq!(refusal, Value::Null);
    assert_eq!(page.game.machine::<Loaded<Chores>>(entity).state(), Some("mopping"));
}

#[test]
fn the_page_hears_of_machines_that_cannot_move() {
    struct Strict;
    impl Vocabulary for Strict {
        type Param = Stage<'static, 'static>;

        fn bind(bindings: &mut Bindings<Self>) {
            Chores::bind(bindings);
        }

        fn reload() -> Reload {
            Orphans::Refuse.into()
        }
    }
    let (mut game, _folder) = editing("chore.snbt");
    game.app.add_plugins(LoadedPlugin::<Strict>::default().in_schedule(Update));
    let entity = game.spawn(StateMachine::<Loaded<Strict>>::load(game.assets().load("chore.snbt")));
    game.until(|game| game.machine::<Loaded<Strict>>(entity).is_running());
    let mut page = Page::open(game);
    let refusal = page.save("chore.snbt", &CHORE.replace("idle", "lazy"));
    assert!(refusal.as_str().unwrap().contains("could not move"), "{refusal}");
    assert_eq!(page.look(&Key::default())["templates"][0][2], 1);
}

#[test]
fn the_game_runs_on_if_the_port_is_taken() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut game = inspected(Inspector::default().port(taken.local_addr().unwrap().port()));
    let entity = game.spawn(StateMachine::<Worker>::default());
    game.tick(2);
    assert!(!game.world().contains_resource::<Inspection>());
    assert!(!game.world().run_system_cached(inspector_is_paused).unwrap());
    assert_eq!(game.machine::<Worker>(entity).state(), WorkerState::Carrying);
}
