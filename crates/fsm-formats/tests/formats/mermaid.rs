//! State diagrams as people draw them.

use fsm_formats::files;
use fsm_template::{Rule, Value};

use crate::support::{normalized, template};

fn read(body: &str) -> Value {
    template("a.mmd", &format!("stateDiagram-v2\n{body}"))
}

/// The transition of a label from `A` to `B`, without its target.
fn label(text: &str) -> String {
    read(&format!("A --> B : {text}")).list("states")[0].list("transitions")[0]
        .to_string()
        .replace(r#", to: "B""#, "")
}

#[test]
fn a_label_is_a_trigger_a_guard_and_actions() {
    for (text, wanted) in [
        ("player detected", "{on: 'player detected'}"),
        ("hit [near and not (a || !b)] / say ow; raise hurt; hp -= 1", "{on: hit,
            when: {all: [near, {not: {any: [a, {not: b}]}}]}, action: ['say ow', {raise: hurt}, {set: 'hp -= 1'}]}"),
        ("go[command execute if entity @e[type=pig]]/tp @s ~ ~1 ~", "{on: go,
            when: {command: 'execute if entity @e[type=pig]'}, action: 'tp @s ~ ~1 ~'}"),
        ("After 100 ticks", "{after: 100}"),
        ("every 500ms;", "{every: {seconds: 0.5}}"),
        ("30s", "{after: {seconds: 30.0}}"),
        ("after lunch", "{on: 'after lunch'}"),
        ("\"after 5\"", "{on: 'after 5'}"),
        ("done", "{on: done}"),
        ("health #60;= 0", "{when: {if: 'health <= 0'}}"),
        ("if player is near", "{when: 'player is near'}"),
        ("[in B and canSee()] / say \"a; b\"", "{when: {all: [{in: B}, 'canSee()']}, action: 'say \"a; b\"'}"),
        ("go %% a comment", "{on: go}"),
        ("hit if armed / hp--; say 100%% done", "{on: hit, when: armed, action: [{set: 'hp -= 1'}, 'say 100%% done']}"),
        ("hp/top < 0.5", "{when: {if: 'hp/top < 0.5'}}"),
    ] {
        assert_eq!(label(text), normalized(wanted), "{text}");
    }
}

#[test]
fn a_drawing_has_nesting_regions_choices_and_ends() {
    let template = read(
        r#"direction LR
        classDef bad fill:#f00
        [*] --> Alive
        state "Up and about" as Alive {
            [*] --> Walk
            Walk --> [*] : arrive
            --
            state Arms { Rest --> Swing:::bad : attack }
        }
        note right of Alive
            Never --> Read : this
        end note
        state check <<choice>>
        Alive --> check : hit
        Alive --> [*]
        check --> Alive : else
        check --> Dead : if hp < 1
        Dead : Reads input/output
        Dead : onEntry / say bye
        Dead --> [*]"#,
    );
    let wanted = "{initial: 'Up and about', states: [
        {name: 'Up and about', transitions: [{on: hit, to: check}, {condition: done, to: end}], parallel: true, states: [
            {name: 'Up and about.1', initial: Walk, states: [
                {name: Walk, transitions: [{on: arrive, to: 'Up and about.1.end'}]},
                {name: 'Up and about.1.end', final: true}]},
            {name: Arms, initial: Rest, states: [{name: Rest, transitions: [{on: attack, to: Swing}]}, {name: Swing}]}]},
        {name: check, transitions: [{condition: always, when: {if: 'hp < 1'}, to: Dead}, {condition: always, to: 'Up and about'}]},
        {name: Dead, on_enter: 'say bye', final: true},
        {name: end, final: true}], reads: [hp]}";
    assert_eq!(template.to_string(), normalized(wanted));
}

#[test]
fn what_cannot_be_understood_is_an_error_at_its_line() {
    for (body, message) in [
        ("A -> B : go", "cannot be understood"),
        ("A --> B --> C", "cannot be understood"),
        ("Patrol Area --> B : go", "cannot be understood"),
        ("A --> B", "nothing says when"),
        ("A --> B : go [near", "never closed"),
        ("A --> B : after 3 turns", "is no delay"),
        ("A --> B : timeout 10s", "does not read as"),
        ("A --> B : else", "nothing says when"),
        ("A --> B : go; B --> A : back", "cannot be understood"),
        ("A --> B[H] : go", "is no id"),
        ("state P { [*] --> C }\nstate Q { C }", "moves it there"),
        ("state A {", "never closed"),
        ("}", "closes nothing"),
        ("--", "need a state around them"),
        ("state j <<join>>", "join"),
        ("note left of A", "never ended"),
        ("%% FSM Z { tags: busy }", "no state has the id `Z`"),
    ] {
        let text = format!("stateDiagram-v2\n[*] --> A\n{body}\nB --> A : back");
        let problem = files::parse("a.mmd", text.as_bytes()).unwrap_err();
        let place = problem.location().unwrap().to_string();
        assert!(
            problem.message.contains(message) && place.starts_with("a.mmd:3:"),
            "{body}: {problem}"
        );
    }
}

#[test]
fn a_page_has_a_template_for_each_of_its_state_diagrams() {
    let page = "[![badge](x)](y)\r\n```mermaid\r\ngraph TD\r\nA --> B\r\n```\r\n\
        ```{mermaid}\r\n---\r\ntitle: One\r\n---\r\nstateDiagram\r\n  A --> A : a\r\n```\r\nSome --> prose\r\n\
        ~~~mermaid\r\n%% fsm: { tick_rate: 64 }\r\nstateDiagram-v2\r\n  B --> B : after 2s\r\n~~~\r\n";
    let contents = files::parse("README.md", page.as_bytes()).unwrap();
    assert_eq!(contents.templates().len(), 2);
    let second = contents.template(Some(&"any:id diagram2".parse().unwrap())).unwrap();
    assert_eq!(second.get("tick_rate").unwrap().as_integer(), Some(64));
}

#[test]
fn the_manuals_drawing_has_no_problem() {
    let page =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/mermaid.md")).unwrap();
    let template = files::parse("mermaid.md", &page).unwrap().template(None).unwrap();
    assert_eq!(fsm_prove::validate(&template).to_string(), "");
}

#[test]
fn nesting_has_a_limit() {
    let chain: Vec<_> =
        (0..3000).rev().map(|it| format!("state s{it} {{ s{} }}", it + 1)).collect();
    let guard = format!("A --> A : [{}x]", "not ".repeat(5000));
    for body in [chain.join("\n"), guard] {
        let problem =
            files::parse("a.mmd", format!("stateDiagram\n{body}").as_bytes()).unwrap_err();
        assert_eq!(problem.rule, Rule::TooLarge, "{problem}");
    }
}
