//! `fsm inspect`, through the requests that its page makes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{GUNNER, LAMP, Running, Sandbox};

struct Served {
    _program: Running,
    url: String,
}

impl Served {
    fn new(sandbox: &Sandbox, arguments: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["inspect"], arguments].concat(), "");
        let mut program = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(program.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Self { _program: Running(program), url }
    }

    /// A refusal is its reason.
    fn call(&self, request: &Value) -> Value {
        let (host, path) =
            self.url.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        let (body, mut reply) = (request.to_string(), String::new());
        let mut stream = TcpStream::connect(host).unwrap();
        let head =
            format!("POST /{path}api HTTP/1.0\r\nHost: {host}\r\nContent-Length: {}", body.len());
        write!(stream, "{head}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (_, answer) = reply.split_once("\r\n\r\n").unwrap();
        serde_json::from_str(answer).unwrap_or_else(|_| answer.into())
    }
}

#[test]
fn a_script_is_played_with_each_tick_dated() {
    let sandbox = Sandbox::with("lamp.snbt", LAMP);
    let served = Served::new(&sandbox, &["lamp.snbt"]);
    let play =
        |script| served.call(&json!({ "call": "play", "of": { "text": LAMP }, "script": script }));
    let played = play(json!(["tick 2", "emit flip", "tick 4"]));
    assert_eq!(played["commands"], json!([[2, "say lit"]]));
    let guard = &played["machine"]["ways"][0]["tests"][0];
    assert_eq!((&guard["line"]["verdict"], &guard["tick"]), (&json!("failed"), &json!(6)));
    assert!(play(json!(["tick 4000000000"])).as_str().unwrap().contains("at most"));
    assert!(play(json!(["jump"])).is_string());
}

#[test]
fn uses_picks_the_template_that_is_edited() {
    let text = format!("{{ one: {LAMP}, two: {LAMP} }}");
    let sandbox = Sandbox::with("both.snbt", &text);
    assert!(sandbox.fsm(&["inspect", "both.snbt"], "").stderr.contains("pick one with `--uses`"));
    let edit = json!({ "kind": "rename", "path": ["states", 2], "name": "dead" });
    let served = Served::new(&sandbox, &["both.snbt", "--uses", "a:b two"]);
    let edited = served.call(&json!({ "call": "edit", "name": "", "text": text, "edit": edit }));
    assert_eq!(edited, format!("{{ one: {LAMP}, two: {} }}", LAMP.replace("out", "dead")));
}

#[test]
fn an_address_that_is_not_in_the_file_is_refused() {
    let sandbox = Sandbox::with("one.snbt", format!("{{ lamp: {LAMP} }}"));
    assert_eq!(Served::new(&sandbox, &["one.snbt", "--uses", "a:b lump"]).url, "");
    let refused = sandbox.fsm(&["inspect", "one.snbt", "--uses", "a:b lump"], "");
    assert!(refused.code == 1 && refused.stderr.contains("lamp"), "{}", refused.stderr);
}

#[test]
fn a_function_file_opens_read_only() {
    let line = format!("data modify storage a:b lamp set value {}", LAMP.replace('\n', "\\\n"));
    let sandbox = Sandbox::with("load.mcfunction", line);
    let served = Served::new(&sandbox, &["load.mcfunction"]);
    let reason = "only SNBT and JSON files can be edited";
    assert_eq!(served.call(&json!({ "call": "open" }))["locked"], reason);
    assert_eq!(
        served.call(&json!({ "call": "save", "name": "", "text": "", "version": "" })),
        reason
    );
}

#[test]
fn a_broken_file_opens_only_if_it_can_be_mended_there() {
    let sandbox = Sandbox::with("a.snbt", "{ initial:").and("a.nbt", [10, 0]);
    assert_eq!(
        Served::new(&sandbox, &["a.snbt"]).call(&json!({ "call": "open" }))["text"],
        "{ initial:"
    );
    assert_eq!(sandbox.fsm(&["inspect", "a.nbt"], "").code, 1);
    assert_eq!(sandbox.fsm(&["inspect", "missing.snbt"], "").code, 2);
}

#[test]
fn a_refusal_that_nobody_reads_keeps_its_exit_status() {
    assert_eq!(Sandbox::with("a.nbt", [10, 0]).unheard(&["inspect", "a.nbt"], ""), Some(1));
}

#[test]
fn variables_and_kept_signals_are_shown() {
    let sandbox = Sandbox::with("gunner.snbt", GUNNER);
    let served = Served::new(&sandbox, &["gunner.snbt"]);
    let script = ["emit fire", "emit fire"];
    let played =
        served.call(&json!({ "call": "play", "of": { "text": GUNNER }, "script": script }));
    let variables = played["machine"]["variables"].as_array().unwrap();
    assert_eq!(variables[0], json!({ "state": 0, "name": "ammo", "ty": "int", "value": "5" }));
    assert_eq!(
        variables.last().unwrap(),
        &json!({ "state": 2, "name": "recoil", "ty": "int", "value": "2" })
    );
    assert_eq!(played["machine"]["kept"], json!(["fire, 6 ticks left"]));
}

#[test]
fn a_mistake_in_an_expression_is_pinned_to_its_state() {
    let sandbox = Sandbox::with("gunner.snbt", GUNNER);
    let text = GUNNER.replace("ticks > 9", "tick > 9");
    let chart =
        Served::new(&sandbox, &["gunner.snbt"]).call(&json!({ "call": "chart", "text": text }));
    let problem = &chart["problems"][0];
    assert_eq!((&problem["rule"], &problem["states"]), (&json!("unknown-name"), &json!([5])));
}

#[test]
fn edits_tell_expressions_and_declarations_from_names() {
    let text = "{ initial: int, signals: { go: { to: int } }, states: [
                  { name: int, transitions: [{ after: 1, to: int }] }] }";
    let sandbox = Sandbox::with("t.snbt", text);
    let served = Served::new(&sandbox, &["t.snbt"]);
    let edit =
        |edit| served.call(&json!({ "call": "edit", "name": "", "text": text, "edit": edit }));
    let renamed = text.replace(": int", ": b").replacen("to: b", "to: int", 1);
    assert_eq!(edit(json!({ "kind": "rename", "path": ["states", 0], "name": "b" })), renamed);
    for (value, written) in [("2 * n", "after: \"2 * n\""), ("20", "after: 20")] {
        let set = json!({ "kind": "set", "path": ["states", 0, "transitions", 0, "after"], "value": value });
        assert_eq!(edit(set), text.replace("after: 1", written));
    }
}
