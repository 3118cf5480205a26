//! A running game.

use std::cell::Cell;
use std::net::TcpListener;
use std::sync::mpsc;

use fsm_runtime::template::{Value, files};
use fsm_runtime::{Bindings, Inspector, Orphans, Runtime, fsm};
use serde_json::{Value as Json, json};

use crate::client::{Client, NAME, while_ticking};

/// Its answers depend on how often it has been asked.
#[derive(Default)]
struct World {
    asked: Cell<u64>,
}

impl World {
    fn is_ready(&self) -> bool {
        self.asked.set(self.asked.get() + 1);
        self.asked.get() % 7 < 2
    }
}

fsm! {
    Blinker for World {
        initial: Off,
        endless: true,
        states: [
            { name: Off, transitions: [{ when: World::is_ready, to: On }] },
            { name: On, transitions: [
                { becomes: World::is_ready, to: Off },
                { after: 2, when: World::is_ready, to: Off },
            ] },
        ],
    }
}

const BLINKER: &str = "{ initial: off, endless: true, states: [
    { name: off, transitions: [{ when: is_ready, to: on }] },
    { name: on, transitions: [{ becomes: is_ready, to: off }, { after: 2, when: is_ready, to: off }] },
] }";

const WALKER: &str = "{ initial: idle, endless: true, states: [
    { name: idle, transitions: [{ after: 3, to: hall }] },
    { name: hall, on_enter: { raise: leave }, transitions: [{ on: leave, to: out }] },
    { name: out, parallel: true, transitions: [{ on: home, to: idle }], states: [
        { name: legs, initial: walk, states: [{ name: walk, transitions: [{ on: run, to: run }] }, { name: run }] },
        { name: arms },
    ] },
] }";
const IDLE: u32 = 1;
const HALL: u32 = 2;
const WALK: u32 = 5;

fn parse(text: &str) -> Value {
    files::parse("a.snbt", text.as_bytes()).unwrap().template(None).unwrap()
}

struct Game {
    runtime: Runtime<World, u32>,
    world: World,
}

impl Game {
    fn new(template: &str) -> Self {
        let mut bindings = Bindings::<World, u32>::new();
        bindings.predicate("is_ready", |cx| cx.is_ready());
        let mut runtime = Runtime::with_bindings(bindings);
        runtime.set_template(NAME, parse(template)).unwrap();
        Self { runtime, world: World::default() }
    }

    fn attach(&mut self) -> Client {
        Client::new(&self.runtime.inspect_with(Inspector::default()).unwrap())
    }

    fn spawn(&mut self, entity: u32) {
        self.runtime.init_as(entity, "it", NAME, &mut self.world).unwrap();
    }

    fn tick(&mut self, count: u64) {
        (0..count).for_each(|_| self.runtime.tick(&mut self.world).unwrap());
    }

    fn ask(&mut self, client: &Client, request: &Json) -> Result<Json, String> {
        while_ticking(|| self.tick(1), || client.call(request))
    }
}

fn look(template: &Json, machine: &Json) -> Json {
    let filter = template.as_str().map(|id| json!({ "template": id, "text": "", "skip": 0 }));
    json!({ "call": "look", "filter": filter, "machine": machine })
}

/// A game of one walker, which was paused before that started, and a page that follows it.
struct Page {
    game: Game,
    client: Client,
    start: u64,
    template: Json,
}

impl Page {
    fn new(breakpoints: &[u32]) -> Self {
        Self::of(WALKER, breakpoints)
    }

    fn of(template: &str, breakpoints: &[u32]) -> Self {
        let mut game = Game::new(template);
        let client = game.attach();
        let mut page = Self { client, game, start: 0, template: Json::Null };
        page.order("pause");
        page.start = page.game.runtime.now();
        page.game.spawn(0);
        page.sight();
        let chart = page.ask(&json!({ "call": "chart", "template": page.template }));
        for &state in breakpoints {
            let state = &chart["states"][state as usize]["name"];
            page.ask(&json!({ "call": "order", "order": "break", "template": NAME, "state": state, "is_set": true }));
        }
        page
    }

    fn ask(&mut self, request: &Json) -> Json {
        self.game.ask(&self.client, request).unwrap()
    }

    fn order(&mut self, order: &str) {
        self.ask(&json!({ "call": "order", "order": order }));
    }

    fn step(&mut self, count: u32) {
        (0..count).for_each(|_| self.order("step"));
    }

    /// Of the first machine.
    fn sight(&mut self) -> Json {
        // As on the page, a template stays in view after its last machine has ended.
        if let Some(first) = self.ask(&look(&Json::Null, &Json::Null))["templates"].get(0) {
            self.template = first[0].clone();
        }
        let template = &self.template.clone();
        let machine = &self.ask(&look(template, &Json::Null))["census"]["rows"][0]["key"];
        self.ask(&look(template, machine))
    }

    /// The state that it stops at, and the ticks since the start.
    fn run(&mut self) -> (Json, u64) {
        self.order("resume");
        self.game.tick(10);
        assert!(self.game.runtime.inspector_is_paused());
        (self.sight()["hit"][1].clone(), self.game.runtime.now() - self.start)
    }
}

#[test]
fn looking_changes_neither_the_trace_nor_how_often_guards_are_asked() {
    let [(mut watched, seen), (mut alone, expected)] = [(); 2].map(|()| {
        let (mut game, (sender, trace)) = (Game::new(BLINKER), mpsc::channel());
        game.runtime.set_observer(move |seen| sender.send(seen.to_string()).unwrap());
        game.spawn(0);
        game.runtime.init("compiled", Blinker::TEMPLATE, &mut game.world).unwrap();
        (game, trace)
    });
    let client = watched.attach();
    let sight = watched.ask(&client, &look(&Json::Null, &Json::Null)).unwrap();
    for index in [0, 1].repeat(3) {
        let template = &sight["templates"][index][0];
        watched.ask(&client, &json!({ "call": "chart", "template": template })).unwrap();
        let census = &watched.ask(&client, &look(template, &Json::Null)).unwrap()["census"];
        watched.tick(30);
        let sight = watched.ask(&client, &look(template, &census["rows"][0]["key"])).unwrap();
        let ways = sight["machine"]["ways"].as_array().unwrap();
        assert!(ways.iter().any(|way| way["tests"][0]["tick"].is_number()), "{sight}");
    }
    alone.tick(watched.runtime.now());
    assert_eq!(watched.world.asked, alone.world.asked);
    assert_eq!(seen.try_iter().collect::<Vec<_>>(), expected.try_iter().collect::<Vec<_>>());
}

#[test]
fn stalled_connections_and_unread_answers_hold_nothing_up() {
    let mut game = Game::new(BLINKER);
    let client = game.attach();
    game.spawn(0);
    let request = client.post(&look(&Json::Null, &Json::Null).to_string());
    let ends = [0, 10, request.len() - 1, request.len(), request.len()];
    let _open = ends.map(|end| client.send(&request[..end]));
    game.tick(100);
    assert_eq!(game.runtime.now(), 100);
    assert!(game.ask(&client, &look(&Json::Null, &Json::Null)).is_ok());
}

#[test]
fn a_paused_game_ticks_once_for_each_step() {
    let mut page = Page::new(&[]);
    page.game.tick(5);
    page.step(2);
    page.game.tick(5);
    let sight = page.sight();
    assert_eq!((&sight["tick"], &sight["is_paused"]), (&json!(page.start + 2), &json!(true)));
    assert_eq!(sight["machine"]["ways"][0]["delay"], json!([2, 3]));
}

#[test]
fn a_breakpoint_stops_at_a_nested_default_and_at_a_state_that_is_passed_through() {
    for state in [WALK, HALL] {
        let mut page = Page::new(&[state]);
        assert_eq!(page.run(), (json!(state), 3));
        page.order("resume");
        page.game.tick(5);
        assert!(!page.game.runtime.inspector_is_paused());
    }
}

#[test]
fn a_breakpoint_stops_at_the_initial_state_of_a_new_machine() {
    let mut page = Page::new(&[IDLE]);
    page.order("resume");
    page.game.tick(5);
    assert!(!page.game.runtime.inspector_is_paused());
    page.game.spawn(1);
    let now = page.game.runtime.now();
    page.game.tick(5);
    let sight = page.sight();
    assert_eq!((&sight["tick"], &sight["hit"][1]), (&json!(now), &json!(IDLE)));
    assert_eq!(sight["hit"][0], sight["census"]["rows"][1]["key"]);
}

#[test]
fn a_breakpoint_stops_at_the_state_that_a_machine_ends_in() {
    let ending = "{ initial: a, states: [{ name: a, transitions: [{ after: 4, to: b }] }, { name: b, final: true }] }";
    let mut page = Page::of(ending, &[2]);
    assert_eq!(page.run(), (json!(2), 4));
    assert!(page.game.runtime.is_empty());
}

#[test]
fn a_machine_counts_once_in_each_active_state() {
    let mut page = Page::new(&[]);
    (1..3).for_each(|entity| page.game.spawn(entity));
    page.step(3);
    page.game.spawn(3);
    page.game.runtime.emit((1, "it"), "run", &mut page.game.world).unwrap();
    page.order("pause");
    assert_eq!(page.sight()["census"]["counts"], json!([4, 1, 0, 3, 3, 2, 1, 3]));
}

#[test]
fn going_back_forgets_what_came_later_and_stops_there_again() {
    for is_restored in [false, true] {
        let mut page = Page::new(&[WALK]);
        let (checkpoint, snapshot) = (page.game.runtime.checkpoint(), page.game.runtime.snapshot());
        assert_eq!(page.run(), (json!(WALK), 3));
        if is_restored {
            page.game.runtime.restore(&snapshot.unwrap()).unwrap();
        } else {
            page.game.runtime.roll_back(&checkpoint.unwrap());
        }
        let machine = &page.sight()["machine"];
        assert_eq!((&machine["active"], &machine["fired"]), (&json!([[IDLE, 0]]), &json!([])));
        assert_eq!(page.run(), (json!(WALK), 3));
    }
}

#[test]
fn a_reload_gives_a_new_template_with_the_same_machines() {
    let mut page = Page::new(&[]);
    page.step(3);
    let before = page.sight();
    let new = parse(&WALKER.replace("{ name: idle,", "{ name: nap, final: true }, { name: idle,"));
    let Game { runtime, world } = &mut page.game;
    runtime.reload_template(NAME, new, Orphans::KeepTheRest, world).unwrap();
    let after = page.sight();
    let (old, machine) = (&before["templates"][0][0], &before["census"]["rows"][0]["key"]);
    assert_ne!(&after["templates"][0][0], old);
    assert_eq!(after["census"]["rows"][0]["key"]["machine"], machine["machine"]);
    let fired = after["machine"]["fired"].as_array().unwrap().iter();
    assert_eq!(fired.map(|it| &it["heading"]).collect::<Vec<_>>(), ["hall → out", "idle → hall"]);
    assert_eq!(after["census"]["counts"][WALK as usize + 1], 1);
    assert_eq!(page.ask(&look(old, machine))["machine"], Json::Null);
    let cancel = json!({ "call": "order", "order": "cancel", "machine": machine });
    assert_eq!(page.game.ask(&page.client, &cancel).unwrap_err(), "that machine has stopped");
}

#[test]
fn the_port_is_free_once_the_inspector_is_replaced_or_dropped() {
    let mut game = Game::new(BLINKER);
    let port = game.attach().port();
    let client = Client::new(&game.runtime.inspect_with(Inspector::default().port(port)).unwrap());
    let _waiting = client.send(&client.post(&look(&Json::Null, &Json::Null).to_string()));
    let taken = Game::new(BLINKER).runtime.inspect_with(Inspector::default().port(port));
    assert!(taken.unwrap_err().to_string().contains(&format!("cannot listen on port {port}")));
    drop(game);
    TcpListener::bind(("127.0.0.1", port)).unwrap();
}
