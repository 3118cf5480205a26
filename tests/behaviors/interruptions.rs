//! Pausing a tree, taking over from a branch, and hearing how a tree ended.

use fsm_runtime::{Bindings, LoadedMachine, LoadedTemplate, Progress};

use crate::text::{USES, load, looping};

#[derive(Default)]
struct World {
    log: Vec<String>,
    is_danger: bool,
    hunger: f32,
}

struct Game {
    template: LoadedTemplate<World>,
    machine: LoadedMachine<World>,
    world: World,
}

impl Game {
    fn new(text: &str) -> Self {
        let mut bindings = Bindings::<World>::new();
        bindings
            .command_with("do", |cx, what: &String| cx.log.push(what.clone()))
            .command_with("keep", |cx, what: &String| {
                cx.log.push(what.clone());
                Progress::Running
            })
            .command("eat", |cx| cx.hunger = 0.0)
            .predicate("danger", |cx| cx.is_danger)
            .input("hunger", |cx| cx.hunger);
        let (template, mut world) = (load(text, &bindings), World::default());
        Self { machine: template.start(&mut world).unwrap(), template, world }
    }

    /// What happens in some ticks. The machine is saved and restored before each.
    fn tick(&mut self, ticks: u32) -> String {
        for _ in 0..ticks {
            self.machine = self.template.restore(&self.machine.snapshot(USES).unwrap()).unwrap();
            self.machine.tick(&mut self.world).unwrap();
        }
        std::mem::take(&mut self.world.log).join(" ")
    }

    fn emit(&mut self, signal: &str) -> String {
        assert!(self.machine.emit(signal, &mut self.world).unwrap());
        self.tick(0)
    }
}

fn stunnable(tree: &str) -> Game {
    Game::new(&format!(
        "{{ initial: busy, states: [
            {{ name: busy, behavior: {tree}, transitions: [{{ on: stun, push: stunned }}] }},
            {{ name: stunned, transitions: [{{ on: wake, pop: true }}, {{ on: die, to: dead }}] }},
            {{ name: dead, final: true }}] }}"
    ))
}

const WALK: &str = r#"{ action: "keep walk", on_interrupt: "do halt" }"#;

#[test]
fn a_paused_tree_tells_its_action_and_goes_on_there() {
    let mut game = stunnable(&format!(r#"{{ sequence: ["do pay", {WALK}] }}"#));
    assert_eq!(game.tick(2), "pay walk walk");
    assert_eq!([game.emit("stun"), game.tick(5), game.emit("wake")], ["halt", "", ""]);
    assert_eq!(game.tick(1), "walk");
}

#[test]
fn an_action_is_told_once_however_its_pause_ends() {
    let mut game = stunnable(WALK);
    game.tick(1);
    let told = ["stun", "wake", "stun", "die"].map(|signal| game.emit(signal));
    assert_eq!(told, ["halt", "", "", ""]);
}

#[test]
fn a_pause_stops_the_clocks_of_a_tree() {
    let ticks_to_ring = |pause| {
        let mut game = stunnable(r#"{ timeout: 8, do: { sequence: [{ wait: 5 }, "do ring"] } }"#);
        game.tick(2);
        if pause > 0 {
            _ = (game.emit("stun"), game.tick(pause), game.emit("wake"));
        }
        (1..20).find(|_| game.tick(1) == "ring")
    };
    assert_eq!([0, 1, 50].map(ticks_to_ring), [Some(4); 3]);
}

#[test]
fn the_old_action_is_interrupted_before_the_new_one_starts() {
    for higher in [
        r#"{ sequence: [{ condition: danger }, "keep flee"] }"#,
        r#"{ sequence: [{ condition: danger }, { selector: [{ sequence: ["keep flee"] }] }] }"#,
        r#"{ sequence: [{ invert: { condition: { not: danger } } }, "keep flee"] }"#,
    ] {
        let mut game =
            Game::new(&looping(&format!("{{ reactive: true, selector: [{higher}, {WALK}] }}")));
        assert_eq!(game.tick(2), "walk walk", "{higher}");
        game.world.is_danger = true;
        assert_eq!(game.tick(2), "halt flee flee", "{higher}");
    }
}

#[test]
fn a_committed_option_runs_to_its_end() {
    for (commit, expected) in [(true, "wash"), (false, "")] {
        let mut game = Game::new(&looping(&format!(
            r#"{{ utility: [
                {{ score: hunger, commit: {commit}, do: {{ sequence: [eat, {{ wait: 2 }}, "do wash"] }} }},
                {{ weight: 0.2, do: {{ wait: 99 }} }}] }}"#
        )));
        game.world.hunger = 1.0;
        assert_eq!(game.tick(6), expected);
    }
}

#[test]
fn an_ending_is_heard_although_an_earlier_transition_fires() {
    for earlier in ["every: 1, internal: true", "when: { not: danger }, internal: true"] {
        let mut game = Game::new(&format!(
            r#"{{ initial: quest, states: [
                {{ name: quest, behavior: "do reward",
                   transitions: [{{ {earlier}, action: eat }}, {{ condition: success, to: over }}] }},
                {{ name: over, final: true }}] }}"#
        ));
        assert_eq!((&*game.tick(50), game.machine.state()), ("reward", "over"));
    }
}
