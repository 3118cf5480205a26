//! The builder gives the values that SNBT gives.

use fsm_runtime::template::build::{
    Action, Choice, Condition, Consideration, Deferral, Delay, Fact, Invariant, Node, Part,
    PlanStep, State, Template, Transition, Variable,
};
use fsm_runtime::template::{Rule, Value, snbt};
use fsm_runtime::{Bindings, Runtime, Type};

#[track_caller]
fn assert_spells(built: impl Into<Value>, text: &str) {
    let (built, parsed) = (built.into(), snbt::parse("test", text));
    assert!(built == parsed.unwrap(), "built {built}\nwanted {text}");
}

#[test]
fn template_keys() {
    let template = Template::new("a")
        .state(State::new("a"))
        .states(["b", "c"].map(State::new))
        .transition(Transition::on("x").to("a"))
        .on_cancel("bye")
        .endless()
        .allow(Rule::DeadEnd)
        .allow(Rule::UnusedHook);
    assert_spells(
        template,
        "{ initial: a, states: [{ name: a }, { name: b }, { name: c }], on_cancel: bye,
           transitions: [{ on: x, to: a }], endless: true, allow: [dead-end, unused-hook] }",
    );
    assert_spells(Template::new_all(["a", "b"]), "{ initial: [a, b] }");
}

#[test]
fn state_keys() {
    assert_spells(
        State::new("1").on_enter("a").on_tick("b").on_exit("c").on_pause("d").on_resume("e"),
        "{ name: '1', on_enter: a, on_tick: b, on_exit: c, on_pause: d, on_resume: e }",
    );
    assert_spells(State::new("a").final_state().ident("A"), "{ name: a, final: true, ident: A }");
    assert_spells(
        State::new("p").parallel().initial_all(["a", "b"]).state(State::deep_history("h")),
        "{ name: p, parallel: true, initial: [a, b], states: [{ name: h, history: deep }] }",
    );
    assert_spells(
        State::shallow_history("h").initial("a"),
        "{ name: h, history: shallow, initial: a }",
    );
}

#[test]
fn triggers() {
    assert_spells(Transition::after(3), "{ after: 3 }");
    assert_spells(Transition::every(5_000_000_000), "{ every: 5000000000L }");
    assert_spells(Transition::when("p"), "{ when: p }");
    assert_spells(Transition::becomes("p"), "{ becomes: p }");
    assert_spells(Transition::done(), "{ condition: done }");
    assert_spells(Transition::manual("go"), "{ condition: manual, name: go }");
    assert_spells(Transition::delay(2), "{ condition: { type: delay, wait: 2 } }");
    assert_spells(Transition::predicate("p"), "{ condition: { type: predicate, wait: p } }");
    assert_spells(Transition::command("c"), "{ condition: { type: command, wait: c } }");
}

#[test]
fn transition_keys() {
    let on = || Transition::on("x");
    assert_spells(on().to_all(["a", "b"]).internal(), "{ on: x, to: [a, b], internal: true }");
    assert_spells(on().push("a").priority(-2), "{ on: x, push: a, priority: -2 }");
    assert_spells(on().pop().reset("a").action("c"), "{ on: x, pop: true, reset: a, action: c }");
    assert_spells(on().guard("p").name("n").ident("X"), "{ on: x, when: p, name: n, ident: X }");
}

#[test]
fn conditions() {
    let any = Condition::any([Condition::command("c"), Condition::chance(0.25)]);
    assert_spells(
        Condition::all([!Condition::predicate("p"), Condition::in_state("a"), any]),
        "{ all: [{ not: p }, { in: a }, { any: [{ command: c }, { chance: 0.25 }] }] }",
    );
}

#[test]
fn actions_and_guards_add_up() {
    assert_spells(
        State::new("s").on_enter("a").on_enter(Action::raise("x")).on_enter("b"),
        "{ name: s, on_enter: [a, { raise: x }, b] }",
    );
    assert_spells(Action::sequence(["a", "b"]), "[a, b]");
    assert_spells(Transition::when("p").guard("q"), "{ when: { all: [p, q] } }");
}

#[test]
fn delays_in_seconds() {
    assert_spells(
        Template::new("a").tick_rate(20.0).transition(Transition::after(Delay::seconds(1.5))),
        "{ initial: a, tick_rate: 20.0, transitions: [{ after: { seconds: 1.5 } }] }",
    );
}

#[test]
fn nodes() {
    let wait = || Node::wait(2);
    assert_spells(
        Node::selector([Node::sequence(["a"]).reactive(), Node::parallel([wait()]).needs(1)]),
        "{ selector: [{ sequence: [{ action: a }], reactive: true }, { parallel: [{ wait: 2 }], needs: 1 }] }",
    );
    assert_spells(
        Node::invert(Node::until_fail(Node::repeat(3, Node::repeat_forever(Node::condition("p"))))),
        "{ invert: { until_fail: { repeat: 3, do: { repeat: forever, do: { condition: p } } } } }",
    );
    assert_spells(
        Node::timeout(4, Node::cooldown(5, Node::task("t").on_interrupt("a").name("n"))),
        "{ timeout: 4, do: { cooldown: 5, do: { task: t, on_interrupt: a, name: n } } }",
    );
    assert_spells(
        Template::new("a").subtree("s", wait()).state(State::new("a").behavior(Node::subtree("s"))),
        "{ initial: a, subtrees: [{ name: s, wait: 2 }], states: [{ name: a, behavior: { subtree: s } }] }",
    );
}

#[test]
fn choices() {
    let hunger = Consideration::input("h").range(0.0, 9.0).curve("logistic").steepness(2.0).at(3.0);
    assert_spells(
        Node::utility([Choice::run("a").score(hunger).score("i")]).among(1).margin(0.5),
        "{ among: 1, margin: 0.5, utility: [{ do: { action: a }, score: [
           { input: h, range: [0.0, 9.0], curve: logistic, steepness: 2.0, at: 3.0 }, { input: i }] }] }",
    );
    assert_spells(
        Transition::success().choose([Choice::to("a").weight(2.0), Choice::stay()]).among(2),
        "{ condition: success, choose: [{ to: a, weight: 2.0 }, { internal: true }], among: 2 }",
    );
    assert_spells(
        Transition::failure().choose([Choice::to_all(["a", "b"]).internal()]),
        "{ condition: failure, choose: [{ to: [a, b], internal: true }] }",
    );
}

#[test]
fn planners() {
    let step = PlanStep::new("a").needs(!Fact::new("f")).gives(!!Fact::new("f")).cost(2);
    assert_spells(
        Node::plan([step]).fact("f", "p").goal(["f"]).budget(9),
        "{ plan: [{ do: { action: a }, needs: { not: f }, gives: f, cost: 2 }],
           facts: [{ name: f, when: p }], goals: [[f]], budget: 9 }",
    );
}

fn counter(target: &str) -> Template {
    Template::new("wait")
        .state(State::new("wait").transition(Transition::after(1).to(target)))
        .state(State::new("end").on_enter("add 3").final_state())
}

fn runtime() -> Runtime<u32> {
    let mut bindings = Bindings::<u32>::new();
    bindings.command_with("add", |cx, amount: &u32| **cx += amount);
    Runtime::with_bindings(bindings)
}

#[test]
fn a_runtime_takes_a_builder() {
    let (mut runtime, mut total) = (runtime(), 0);
    runtime.set_template("demo:fsm counter", counter("end")).unwrap();
    runtime.init("c", "demo:fsm counter", &mut total).unwrap();
    runtime.tick(&mut total).unwrap();
    assert_eq!(total, 3);
}

#[test]
fn a_mistake_is_placed_by_its_path() {
    let error = runtime().set_template("demo:fsm counter", counter("ned")).unwrap_err().to_string();
    assert!(error.contains("at states[0].transitions[0].to: error[unknown-target]"), "{error}");
}

#[test]
fn declarations() {
    let template = Template::new("a")
        .param("full", 6)
        .param("hard", true)
        .var("heat", 1.0)
        .var("ammo", Variable::from_param("full").range(0, 6))
        .reads("health")
        .signal("hit", [("damage", Type::Int)])
        .private("click")
        .defer("hit");
    assert_spells(
        template,
        "{ initial: a, params: { full: 6, hard: true }, reads: [health], private: [click],
           vars: { heat: { start: 1.0 }, ammo: { start: full, range: [0, 6] } },
           signals: { hit: { damage: int } }, defer: [{ signal: hit }] }",
    );
    assert_spells(
        State::new("a").var("n", 0).tag("busy").defer(Deferral::new("fire").lasting(6).room(2)),
        "{ name: a, vars: { n: { start: 0 } }, tags: [busy], defer: [{ signal: fire, for: 6, room: 2 }] }",
    );
}

#[test]
fn expressions() {
    assert_spells(
        Transition::always().guard(Condition::expression("n > 0")).action(Action::set("n -= 1")),
        "{ condition: always, when: { if: 'n > 0' }, action: { set: 'n -= 1' } }",
    );
    assert_spells(Condition::tag("busy"), "{ tag: busy }");
    assert_spells(Transition::after(Delay::expression("n")), "{ after: n }");
    assert_spells(Delay::expression_in_seconds("n"), "{ seconds: n }");
    assert_spells(Consideration::value("n"), "{ value: n }");
}

#[test]
fn parts_and_their_arguments() {
    let adding = State::new("adding").on_enter("add $(amount)").final_state();
    let part = Part::new(adding).required_param("amount").param("pause", 3);
    let template = Template::new("a")
        .part(part.clone())
        .state(State::new("a").uses("adding").with("amount", 4));
    let (mut runtime, mut total) = (runtime(), 0);
    runtime.set_template("demo:fsm adder", template).unwrap();
    runtime.init("adder", "demo:fsm adder", &mut total).unwrap();
    assert_eq!(total, 4);
    assert_spells(
        Template::variant_of("enemy").import("demo:fsm common").part(part.reads("heat")).with("hard", true),
        "{ use: enemy, import: ['demo:fsm common'], with: { hard: true }, parts: { adding: {
           on_enter: 'add $(amount)', final: true, params: [amount, { pause: 3 }], reads: [heat] } } }",
    );
    assert_spells(
        Node::action("play $(move)").required_param("move").param("windup", 10),
        "{ action: 'play $(move)', params: [move, { windup: 10 }] }",
    );
    assert_spells(
        Node::subtree("strike").with("move", "slash"),
        "{ subtree: strike, with: { move: slash } }",
    );
}

#[test]
fn an_invariant_takes_a_name_and_a_bound() {
    let brief =
        Invariant::new(Condition::in_state("a")).name("brief").longer_than(90).allow_unproven();
    let built = Template::new("a").never(brief).never(Condition::tag("t")).budget(500_000);
    let text = "{ initial: a, never: [{ in: a, name: brief, longer_than: 90, allow: [unproven] }, { tag: t }], budget: 500000 }";
    assert_spells(built, text);
}
