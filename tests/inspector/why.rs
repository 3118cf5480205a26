//! The reasons that the page is given, which are the same in both engines.

use fsm_runtime::template::files;
use fsm_runtime::{Bindings, Inspector, Runtime, fsm};
use serde_json::{Value as Json, json};

use crate::client::{Client, NAME, while_ticking};

fsm! {
    Thinker for () {
        include: "tests/inspector/thinker.snbt",
        predicates: { "armed": |_| true },
        inputs: { "health": |_| 4.0 },
    }
}

/// A paused game with one machine of each engine.
struct Pair {
    runtime: Runtime<()>,
    client: Client,
    machines: Vec<Json>,
}

impl Pair {
    fn new() -> Self {
        let mut bindings = Bindings::<()>::new();
        bindings.predicate("armed", |_| true).input("health", |_| 4.0);
        let mut runtime = Runtime::with_bindings(bindings);
        let template = files::parse("a.snbt", include_bytes!("thinker.snbt")).unwrap();
        runtime.set_template(NAME, template.template(None).unwrap()).unwrap();
        let client = Client::new(&runtime.inspect_with(Inspector::default()).unwrap());
        let mut this = Self { runtime, client, machines: Vec::new() };
        this.runtime.init("it", NAME, &mut ()).unwrap();
        this.runtime.init("twin", Thinker::TEMPLATE, &mut ()).unwrap();
        for template in this.ask(&json!({ "call": "look" }))["templates"].as_array().unwrap() {
            let filter = json!({ "template": template[0], "text": "", "skip": 0 });
            let mut sight = this.ask(&json!({ "call": "look", "filter": filter }));
            this.machines.push(sight["census"]["rows"][0]["key"].take());
        }
        this
    }

    /// The game answers, and does not tick.
    fn ask(&mut self, request: &Json) -> Json {
        while_ticking(|| self.runtime.answer_inspector(&mut ()), || self.client.call(request))
            .unwrap()
    }

    fn tick(&mut self, count: u32) {
        (0..count).for_each(|_| self.runtime.tick(&mut ()).unwrap());
    }

    fn order(&mut self, mut order: Json) {
        for machine in self.machines.clone() {
            (order["call"], order["machine"]) = (json!("order"), machine);
            self.ask(&order);
        }
    }

    fn hit(&mut self, damage: &str) {
        self.order(json!({ "order": "emit", "signal": "hit", "fields": { "damage": damage } }));
    }

    fn detail(&mut self) -> Json {
        let [loaded, compiled] = [0, 1].map(|engine| {
            let mut sight = self.ask(&json!({ "call": "look", "machine": self.machines[engine] }));
            sight["machine"]["title"].take();
            sight["machine"].take()
        });
        assert_eq!(loaded, compiled);
        loaded
    }
}

/// A line for each part that has been tried or scored.
fn outline(line: &Json) -> Vec<String> {
    let remarks = line["remarks"].as_array().unwrap().iter();
    let words = [&line["verdict"], &line["text"], &line["figure"]].into_iter().chain(remarks);
    let words: Vec<_> = words.filter_map(Json::as_str).collect();
    let own = (words.len() > 1 && line["is_old"] == false).then(|| words.join(" | "));
    own.into_iter().chain(line["parts"].as_array().unwrap().iter().flat_map(outline)).collect()
}

#[test]
fn a_tree_shows_the_path_of_its_last_tick_with_its_values_and_scores() {
    let mut pair = Pair::new();
    pair.tick(2);
    let expected =
        ["running | selector", "running | shoot", "running | wait ammo + 2 | 2 ticks left"];
    assert_eq!(outline(&pair.detail()["trees"][0]["root"]), expected);
    pair.tick(6);
    let expected = [
        "running | selector",
        "failed | shoot",
        "failed | [ammo > 0] | ammo = 0",
        "failed | shoot",
        "failed | [ammo > 0] | ammo = 0",
        "running | utility",
        "running | heal | 0.60 | 2 ticks left",
        "inverse(health, 0 to 10) | 0.60 | health = 4",
        "ammo + 1 | 1.00 | ammo = 0 | ammo + 1 = 1",
        "idle | 0.10",
    ];
    assert_eq!(outline(&pair.detail()["trees"][0]["root"]), expected);
}

#[test]
fn a_guard_shows_which_part_failed_and_a_choice_which_option_it_picked() {
    let mut pair = Pair::new();
    pair.tick(1);
    pair.hit("3");
    let ways = &pair.detail()["ways"];
    let guard = outline(&ways[0]["tests"][0]["line"]);
    assert_eq!(guard.last().unwrap(), "failed | damage > brave | damage = 3 | brave = 3");
    let sample = ["failed | all of", "passed | armed", "failed | ticks > 99 | ticks = 1"];
    assert_eq!(outline(&ways[1]["tests"][0]["line"]), sample);
    pair.hit("4");
    let guard = outline(&pair.detail()["fired"][0]["guard"]);
    let expected = [
        "failed | not armed",
        "passed | health < 5 && calm | health = 4 | calm = true",
        "passed | choose | draws by score among the best 2",
        "passed | → planning | 2.00 | picked",
        "→ fighting | 0 | not picked",
    ];
    assert!(guard.ends_with(&expected.map(String::from)), "{guard:#?}");
}

#[test]
fn a_plan_shows_its_cost_and_the_stack_rules_transitions_out() {
    let mut pair = Pair::new();
    pair.hit("9");
    pair.order(json!({ "order": "set", "name": "ammo", "value": "4" }));
    pair.tick(2);
    let detail = pair.detail();
    let expected = [
        "running | plan | cost 3 | for safe | walk, then hide",
        "failed | safe: ammo > 5 | ammo = 4",
        "failed | near: not armed",
        "running | walk | step 1 | → near, cost 2 | 4 ticks left",
        "hide | step 2 | near → safe",
    ];
    assert_eq!(outline(&detail["trees"][0]["root"]), expected);
    let reasons = [0, 1].map(|way| &detail["ways"][way]["reason"]);
    assert_eq!(reasons, ["cannot fire: planning is active", "cannot fire: nothing is paused"]);
}
