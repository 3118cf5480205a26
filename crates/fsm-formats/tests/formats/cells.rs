//! What the text in a table's cells means.

use fsm_formats::{export, files};
use fsm_template::{Value, snbt};

use crate::support::{normalized, template};

const HEADER: &str = "from,event,guard,after,to,action,set";
/// Last, since a row may use a variable that is declared below it.
const VARIABLES: &str = "[*],,,,,,ammo = 6; loaded = true";

fn table(rows: &str) -> String {
    format!("{HEADER}\n{rows}\n{VARIABLES}\n")
}

fn cell(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

fn first_state(rows: &str) -> Value {
    template("a.csv", &table(rows)).list("states")[0].clone()
}

fn transition(row: &str) -> Value {
    first_state(row).list("transitions")[0].clone()
}

fn guard(text: &str) -> Value {
    transition(&format!("a,,{},,a", cell(text))).get("when").unwrap().clone()
}

fn action(text: &str) -> Value {
    transition(&format!("a,go,,,a,{}", cell(text))).get("action").unwrap().clone()
}

#[test]
fn a_guard_reads_as_in_a_diagram() {
    for (text, wanted) in [
        ("ammo > 0", "{if: 'ammo > 0'}"),
        ("loaded", "{if: loaded}"),
        ("not armed", "{not: armed}"),
        ("not\u{a0}armed", "{not: armed}"),
        ("!loaded", "{if: '!loaded'}"),
        ("[near AND ammo > 0]", "{all: [near, {if: 'ammo > 0'}]}"),
        ("if demo:wet or\nnot in a", "{any: ['demo:wet', {not: {in: a}}]}"),
        ("not near(5)", "{not: 'near(5)'}"),
        ("chance 0.5", "{chance: 0.5}"),
        ("command execute if entity @p", "{command: 'execute if entity @p'}"),
        ("\"ammo > 0\"", "'ammo > 0'"),
    ] {
        assert_eq!(guard(text).to_string(), normalized(wanted), "{text}");
    }
}

#[test]
fn an_event_reads_as_in_a_diagram() {
    for (cells, wanted) in [
        ("after 20,", "{after: 20, to: a}"),
        ("every 2s,", "{every: {seconds: 2.0}, to: a}"),
        ("go [x],", "{on: go, when: x, to: a}"),
        ("go<br>[x],y", "{on: go, when: {all: [x, y]}, to: a}"),
        ("go / say hi,", "{on: go, action: 'say hi', to: a}"),
        ("ammo == 0,", "{when: {if: 'ammo == 0'}, to: a}"),
        ("always,x", "{condition: always, when: x, to: a}"),
        ("\"\"\"after 20\"\"\",", "{on: 'after 20', to: a}"),
    ] {
        assert_eq!(transition(&format!("a,{cells},,a")).to_string(), normalized(wanted), "{cells}");
    }
    let timed = template("a.csv", &table("a,after 2s,,,a"));
    assert_eq!(timed.get("tick_rate").unwrap().as_integer(), Some(20));
    assert_eq!(
        first_state("a,go,else,,a\na,go,x,,b").to_string(),
        normalized("{name: a, transitions: [{on: go, when: x, to: b}, {on: go, to: a}]}")
    );
}

#[test]
fn a_table_with_entry_has_the_hooks_of_uml() {
    assert_eq!(
        first_state("a,Entry,,,,say in\na,do / hum\na,exit,,,,say out").to_string(),
        normalized("{name: a, on_enter: 'say in', on_tick: hum, on_exit: 'say out'}")
    );
}

#[test]
fn a_word_that_may_be_a_hook_is_a_signal_with_a_warning() {
    for (rows, signal, warnings) in [
        ("a,exit,,,,say out", "exit", 1),
        ("a,on_pause,,,,say wait", "on_pause", 1),
        ("a,exit,,,,say no\nb,exit,,,a", "exit", 0),
        ("a,\"\"\"exit\"\"\",,,,say no", "exit", 0),
        ("a,entry,,,a", "entry", 0),
        ("a,pause,,,,say no", "pause", 0),
    ] {
        assert_eq!(transition(rows).get("on").unwrap().as_str(), Some(signal), "{rows}");
        let contents = files::parse("a.csv", table(rows).as_bytes()).unwrap();
        assert_eq!(contents.diagnostics().iter().count(), warnings, "{rows}");
    }
}

#[test]
fn each_line_of_a_cell_is_an_action() {
    for (text, wanted) in [
        ("say a\nsay b", "['say a', 'say b']"),
        ("say a<br>say b <BR /> say c<br/>", "['say a', 'say b', 'say c']"),
        ("say :[\nsay b", "['say :[', 'say b']"),
        ("say a \\\n  b", "'say a b'"),
        ("ammo -= 1; say a\nammo++", "[{set: 'ammo -= 1'}, 'say a', {set: 'ammo += 1'}]"),
    ] {
        assert_eq!(action(text).to_string(), normalized(wanted), "{text}");
    }
    let page = "|from|event|to|set|action|\n|-|-|-|-|-|\n|[*]|&nbsp;||n = 0<br>m = 0||\n\
        |a|`go` [`x`]|a|n = 1<br>m = 2|`say a`<br>`say b`|";
    assert_eq!(
        template("a.md", page).list("states")[0].list("transitions")[0].to_string(),
        normalized(
            "{on: go, when: x, to: a, action: [{set: 'n = 1'}, {set: 'm = 2'}, 'say a', 'say b']}"
        )
    );
}

#[test]
fn text_for_the_game_stays_as_it_is() {
    for text in [
        "demo:is/wet",
        "health below 30",
        "in water",
        "tag busy",
        "command given",
        "near(5)",
        "if block ~ ~-1 ~ stone",
        "score @s a > @s b",
        "execute if score a x < b x run say this and that",
        "{condition: \"random_chance\",\n chance: 0.5}",
        "[{condition: a}, {condition: b}]",
    ] {
        assert_eq!(guard(text).as_str(), Some(text));
    }
    for text in [
        "say a; b",
        "raise alarm",
        "scoreboard players operation @s a -= @s b",
        "tellraw @a {\n\"text\": \"a<br>b\"\n}",
        "/say 1 < 2",
    ] {
        assert_eq!(action(text).as_str(), Some(text));
    }
    for text in ["demo:door/open", "slot[0]", "player seen", "after lunch", "done", "<Esc>", "7"] {
        assert_eq!(transition(&format!("a,{text},,,a")).get("on").unwrap().as_str(), Some(text));
    }
}

#[test]
fn what_is_unclear_is_an_error_at_its_cell() {
    for (row, column, said, help) in [
        ("a,,hp > 0,,a", 4, "no variable `hp`", "a row from `[*]`"),
        ("a,,amo > 0,,a", 4, "no variable `amo`", "`ammo`"),
        ("a,go [hp > 0],,,a", 3, "no variable `hp`", "double quotes"),
        ("a,go,,,a,hp -= 1", 10, "no variable `hp`", "a row from `[*]`"),
        ("a,,ammo ≥ 1,,a", 4, "a sign", "`>=`"),
        ("a,,x<br>y,,a", 4, "several lines", "`and` or `or`"),
        ("a,\"go\nrun\",,,a", 3, "several lines", "a row of its own"),
        ("a<br>b,go,,,a", 1, "several lines", "a row of its own"),
        ("a,go [x,,,a", 3, "never closed", "`signal [guard] / action`"),
        ("a,after 3 turns,,,a", 3, "no delay", "`after 20`"),
        ("a,after 3,,4,a", 12, "remove one", ""),
        ("a,entry [x],,,,say", 3, "a hook's row", ""),
        ("a,,else,,a", 4, "nothing says when", "`always`"),
    ] {
        let problem = files::parse("a.csv", table(row).as_bytes()).unwrap_err();
        assert_eq!(problem.location().unwrap().to_string(), format!("a.csv:2:{column}"), "{row}");
        assert!(problem.message.contains(said), "{problem}");
        assert!(problem.help.as_deref().unwrap_or_default().contains(help), "{problem}");
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    for keys in [
        "on: 'after 20', when: 'not armed', to: a, action: 'hp = 1'",
        "on: 'go [x]', when: loaded, to: a, action: 'say a\\nb<br>c'",
        "on: ' go', when: 'in a', to: a, action: '\"hi\"'",
        "when: {all: [{if: '!loaded'}, {not: {any: ['execute if x', loaded, {in: a}]}}]}, to: a",
        "when: {any: [{chance: 0.5}, {command: 'execute if x'}, {not: {if: loaded}}]}, to: a",
        "on: go, to: a, action: [{set: 'loaded = true'}, x, y, {set: 'loaded = false'}]",
        "on: entry, when: else, action: x, internal: true",
        "on: on_exit, action: x, internal: true",
        "on: onExit, action: x, internal: true",
    ] {
        let text = format!(
            "{{initial: a, endless: true, vars: {{loaded: true}}, states: [{{name: a, transitions: [{{{keys}}}]}}]}}"
        );
        let written = export::to_table(&snbt::parse("a", &text).unwrap()).unwrap();
        assert_eq!(template("a.csv", &written).to_string(), normalized(&text), "{written}");
    }
}
