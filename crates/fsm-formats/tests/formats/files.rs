//! Reading every format, as people save it.

use fsm_formats::files;
use fsm_formats::files::{Contents, ReadError};
use fsm_prove::validate;
use fsm_template::{Diagnostic, Rule};

use crate::support::folder_of;

const LAMP: &str = r#"{initial: "off", states: [{name: "off", final: 1b}]}"#;

fn commands(text: &str) -> Contents {
    files::parse("a.mcfunction", text.as_bytes()).unwrap()
}

fn at(contents: &Contents, uses: &str) -> String {
    contents.value(Some(&uses.parse().unwrap())).unwrap().to_string()
}

fn place(diagnostic: &Diagnostic) -> String {
    diagnostic.location().unwrap().to_string()
}

fn pack(functions: &[(&str, &str)]) -> Result<Contents, ReadError> {
    let setup = [
        ("pack.mcmeta", "{}"),
        ("data/minecraft/tags/function/load.json", r##"{"values": ["#p:setup"]}"##),
        ("data/p/tags/functions/setup.json", r##"{"values": ["p:f0", "#load"]}"##),
    ];
    let mut all = setup.map(|(path, text)| (path.to_owned(), text)).to_vec();
    all.extend(
        functions.iter().map(|&(name, text)| (format!("data/p/function/{name}.mcfunction"), text)),
    );
    let root = folder_of(&all);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", root.path().join("data/p/function/up")).unwrap();
    files::read(root.path())
}

#[test]
fn data_commands_run_in_order() {
    let contents = commands(
        "data merge storage p:s {a: {list: [2], gone: 1}}
        data modify storage p:s a.list prepend value 1
        data modify storage p:s b set from storage p:s a
        data modify storage p:s b.list insert 1 from storage p:s a.list[]
        data remove storage p:s b.gone
        return 0
        data remove storage p:s b",
    );
    assert_eq!(at(&contents, "p:s b"), "{list: [1, 1, 2, 2]}");
}

#[test]
fn a_large_compound_keeps_its_keys_apart() {
    let mut lines: Vec<_> =
        (0..99).map(|n| format!("data modify storage s k{n} set value {n}")).collect();
    lines.push("data remove storage s k3\ndata modify storage s k70 set value 0".into());
    let contents = commands(&lines.join("\n"));
    assert_eq!(
        ["s k2", "s k4", "s k70", "s k98"].map(|it| at(&contents, it)),
        ["2", "4", "0", "98"]
    );
}

#[test]
fn places_map_back_through_continued_lines() {
    let contents =
        commands("data modify storage s t set value {\\\r\n  states: [{name: 'é'}], initial: no}");
    let problems = validate(&contents.template(None).unwrap());
    let unknown = problems.iter().find(|problem| problem.rule == Rule::UnknownInitial);
    assert_eq!(place(unknown.unwrap()), "a.mcfunction:2:35");
}

#[test]
fn lines_that_cannot_be_evaluated_are_named() {
    let lost = commands("data modify storage s t set value { \\\n  initial: a,\n}");
    let error = lost.template(None).unwrap_err();
    assert!(error.to_string().contains("backslash") && place(&error) == "a.mcfunction:2:13");

    let only = commands("say hi\n$data modify storage s t set value $(t)");
    let error = only.template(Some(&"s t".parse().unwrap())).unwrap_err();
    assert!(error.message.contains("macro") && place(&error) == "a.mcfunction:2:2");

    let set = format!("data modify storage s t set value {LAMP}");
    let edited = commands(&format!("{set}\nexecute as @p run data remove storage s t.states[0]"));
    assert_eq!(edited.diagnostics()[0].rule, Rule::SkippedCommand);
    assert!(
        commands(&format!("{set}\n$data remove storage s other.$(k)")).diagnostics().is_empty()
    );
}

#[test]
fn doubling_storage_is_refused() {
    let start = format!("data modify storage s a set value [\"{}\"]\n", "x".repeat(9999));
    let text = start + &"data modify storage s a append from storage s a[]\n".repeat(100);
    assert_eq!(files::parse("a.mcfunction", text.as_bytes()).unwrap_err().rule, Rule::TooLarge);
}

#[test]
fn other_functions_add_templates_but_change_none() {
    let set = |key| format!("data modify storage p:s {key} set value {LAMP}\nfunction p:f0");
    let uninstall = "data remove storage p:s a";
    let contents = pack(&[("f0", &set("a")), ("later", &set("b")), ("off", uninstall)]).unwrap();
    assert_eq!(at(&contents, "p:s"), format!("{{a: {LAMP}, b: {LAMP}}}"));
    assert_eq!(contents.functions().tag("#load").unwrap(), ["p:f0"]);
    assert!(contents.template(None).unwrap_err().to_string().ends_with("`p:s a`, `p:s b`"));
}

#[test]
fn a_diamond_of_calls_does_not_blow_up() {
    let calls = |n: usize| (format!("f{n}"), format!("function p:f{}\n", n + 1).repeat(2));
    let mut all: Vec<_> = (0..60).map(calls).collect();
    all.push(("f60".into(), format!("data modify storage p:s a set value {LAMP}")));
    let all: Vec<_> = all.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_eq!(at(&pack(&all).unwrap(), "p:s a"), LAMP);
}

#[cfg(feature = "json")]
#[test]
fn json_is_read_with_or_without_its_extension() {
    let text = r#"{"$schema": "x", "initial": "off", "allow": null,
        "states": [{"name": "off", "final": true}]}"#;
    for name in ["a.JSON", "a"] {
        let lamp = files::parse(name, text.as_bytes()).unwrap().template(None).unwrap();
        assert_eq!(lamp.to_string(), LAMP);
    }
    assert_eq!(place(&files::parse("a.json", b"[1,\n null]").unwrap_err()), "a.json:2:2");
}

#[test]
fn any_serde_format_gives_a_value() {
    let text = r#"{"initial":"off","states":[{"name":"off","final":true}]}"#;
    let lamp: fsm_template::Value = serde_json::from_str(text).unwrap();
    assert_eq!(lamp.to_string(), LAMP);
    assert_eq!(serde_json::to_string(&lamp).unwrap(), text.replace("true", "1"));
}

#[cfg(feature = "csv")]
#[test]
fn a_table_is_read_as_excel_saves_it() {
    let sheet = b"\xEF\xBB\xBF\"Lamp, v2\";;\r\n;;\r\nTo;FROM;Event;Action;Notes\r\n; a ;on_enter;\"say \"\"\xC3\xA9\"\"\";x\r\n[*];a\r\n";
    let lamp = files::parse("a", sheet).unwrap().template(None).unwrap();
    let wanted = r#"{initial: "a", states: [{name: "a", on_enter: 'say "é"', final: 1b}]}"#;
    assert_eq!(lamp.to_string(), wanted);
}

#[cfg(feature = "csv")]
#[test]
fn a_doubtful_cell_is_refused_at_its_place() {
    for (row, column) in [("a,\"1,000\",b", 3), ("a,1,\"b\nb,2,a", 5), ("a,1,b,c", 7), (",1,b", 2)]
    {
        let error = files::parse("a.csv", format!("from,after,to\n\n{row}\n").as_bytes());
        assert_eq!(place(&error.unwrap_err()), format!("a.csv:3:{column}"));
    }
}

#[cfg(feature = "csv")]
#[test]
fn a_place_in_a_table_covers_whole_characters() {
    let marked = |table: &str| {
        let span = files::parse("a.csv", table.as_bytes()).unwrap_err().span;
        span.source().unwrap().contents().unwrap().get(span.range()).map(str::to_owned)
    };
    assert_eq!(marked("from,to\na,\u{a0}\"b").as_deref(), Some("\u{a0}"));
    assert_eq!(marked("\u{feff}\u{feff}é,from,to,TO").as_deref(), Some("TO"));
}

#[test]
fn json_refuses_an_argument_whose_types_are_part_of_a_command() {
    let to_json = |item: &str| {
        let text = format!(
            "{{ params: {{ item: {item} }}, states: [{{ name: a, on_enter: 'give $(item)' }}] }}"
        );
        fsm_formats::export::to_json(&fsm_template::snbt::parse("test", text).unwrap())
    };
    assert_eq!(to_json("{ count: 3b }").unwrap_err().span.range(), 27..29);
    assert!(["{ count: 3, id: x }", "'{ count: 3b }'"].map(to_json).iter().all(Result::is_ok));
}

#[test]
fn a_code_fence_around_a_file_is_passed_over() {
    let json = r#"{"initial": "off", "states": [{"name": "off", "final": true}]}"#;
    for name in ["a.snbt", "a.txt"].into_iter().chain(cfg!(feature = "json").then_some("a.json")) {
        let contents = files::parse(name, format!("\n```json\n{json}\n```\n").as_bytes()).unwrap();
        assert_eq!(contents.template(None).unwrap().to_string(), LAMP);
    }
}

#[test]
fn of_two_tags_that_are_equally_near_the_same_one_is_always_suggested() {
    let root = folder_of(&[
        ("pack.mcmeta", "{}"),
        ("data/p/function/f.mcfunction", "say hello"),
        ("data/p/tags/function/all.json", r##"{"values": ["#p:wave_c"]}"##),
        ("data/p/tags/function/wave_b.json", r#"{"values": []}"#),
        ("data/p/tags/function/wave_a.json", r#"{"values": []}"#),
    ]);
    for _ in 0..32 {
        let said = files::read(root.path()).unwrap().diagnostics().to_string();
        assert!(said.contains("`#p:wave_a`"), "{said}");
    }
}
