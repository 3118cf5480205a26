//! Agreeing with Bookshelf and with the game.

use fsm_formats::files::Contents;
use fsm_formats::{bookshelf, export, files};
use fsm_template::snbt;

use crate::support::folder_of;

const LAMP: &str =
    "data modify storage p:fsm lamp set value {initial: a, states: [{name: a, final: true}]}";

fn folder(contents: &[(&str, &[u8])]) -> Contents {
    files::read(folder_of(contents).path()).unwrap()
}

fn lamp(name: &str) -> Vec<u8> {
    LAMP.replace(": a", &format!(": {name}")).into()
}

fn initial(contents: &Contents) -> String {
    contents.template(None).unwrap().get("initial").unwrap().as_str().unwrap().to_owned()
}

fn said(contents: &Contents) -> Vec<String> {
    let all = contents.diagnostics().iter().cloned().chain(bookshelf::check(contents, None));
    all.map(|it| format!("{}: {}", it.rule, it.message)).collect()
}

fn said_of(text: &str) -> Vec<String> {
    said(&files::parse("a.mcfunction", text.as_bytes()).unwrap())
}

#[test]
fn a_line_that_touches_no_template_fails_nothing() {
    for line in [
        r#"data modify storage p:ui heart set value "\N{BLACK HEART SUIT}""#,
        r#"data merge storage p:fsm {icon: "\N{BLACK HEART SUIT}"}"#,
        "data modify storage p:fsm n set compute default integer {left: 5}",
        "data modify storage p:fsm n teleport sideways",
        "data modify storage p:ui a.b. set value 1",
        "data juggle bossbar p:x",
        "data modify storage bs:data fsm.machines.a set value {initial: x, states: []}",
    ] {
        let contents = files::parse("a.mcfunction", format!("{LAMP}\n{line}").as_bytes()).unwrap();
        assert_eq!((said(&contents), initial(&contents)), (vec![], "a".into()), "{line}");
    }
}

#[test]
fn a_named_character_in_a_template_is_refused_with_its_cause_and_its_fix() {
    let value = r#""say \N{SNOWMAN}""#;
    for line in [
        format!("data modify storage p:fsm lamp.on_cancel set value {value}"),
        format!(
            "data modify storage p:fsm b set value {{on_cancel: {value}, initial: a, states: []}}"
        ),
    ] {
        let contents = files::parse("a.mcfunction", format!("{LAMP}\n{line}").as_bytes()).unwrap();
        let problem = contents.diagnostics().iter().next().unwrap();
        assert!(problem.message.contains("no list of Unicode's names"), "{problem}");
        assert!(problem.help.as_ref().unwrap().contains("the character itself"), "{problem}");
    }
}

#[test]
fn a_broken_line_that_touches_a_template_is_an_error() {
    for lines in [
        "data modify storage p:fsm lamp.on_cancel set value 'a' 'b'",
        "data modfy storage p:fsm lamp.on_cancel set value 'a'",
        "data merge storage p:fsm {lamp: {a b}}",
        "data modify storage p:fsm other set value {initial: a states: []}",
        "data modify storage p:tmp x set value {a b}\ndata modify storage p:fsm lamp.on_cancel set from storage p:tmp x",
        "data modify storage p:fsm other set value {a b}\nfunction #bs.fsm:init {name: a, uses: 'p:fsm other'}",
    ] {
        let said = said_of(&format!("{LAMP}\n{lines}"));
        assert!(
            said.iter().filter(|it| it.starts_with("syntax")).count() == 1,
            "{lines}: {said:?}"
        );
    }
}

#[test]
fn an_author_is_told_what_the_game_would_refuse() {
    let template = "data modify storage p:fsm a set value {initial: 1st, endless: true, states: [{name: '1st', transitions: [ \
        {after: 3, to: '1st'}, {name: go, condition: manual, to: '1st'}, {name: go, condition: manual, to: '1st'}]}]}";
    let kept = [
        "game-differs: the game refuses `1st` without quotes, since it begins as a number does",
        "game-differs: in the game `go` takes this transition, and here the first of that name",
    ];
    assert_eq!(said_of(template), kept);
    let handed = said_of(&format!("{template}\nfunction #bs.fsm:validate {{uses: 'p:fsm a'}}"));
    let more = [
        "game-differs: `#bs.fsm:validate` refuses a template with no final state",
        "game-differs: this template is handed to Bookshelf, which has no `after` here",
    ];
    assert_eq!(handed, [kept[0], more[0], more[1], kept[1]]);
}

#[test]
fn a_predicate_may_be_written_inline() {
    let text = "{initial: a, states: [{name: b, final: true}, {name: a, transitions: [
        {condition: {type: predicate, wait: {condition: 'minecraft:random_chance', chance: 0.5f}}, to: b}]}]}";
    let exported = export::to_bookshelf(&snbt::parse("a", text).unwrap()).unwrap();
    let wait =
        exported.list("states")[1].list("transitions")[0].get("condition").unwrap().get("wait");
    assert_eq!(
        wait.unwrap().as_str(),
        Some(r#"{condition: "minecraft:random_chance", chance: 0.5f}"#)
    );
}

#[test]
fn an_export_has_only_the_winner_of_each_signal_and_no_name_that_would_break_a_macro() {
    let text = "{initial: a, transitions: [{on: hit, to: c}], states: [
        {name: a, transitions: [{on: hit, to: b}]}, {name: b, transitions: [{after: 1, to: c}]}, {name: c, final: true}]}";
    let export = |text: &str| export::to_bookshelf(&snbt::parse("a", text).unwrap());
    let winners = export(text).unwrap().list("states")[0].get("transitions").unwrap().to_string();
    assert_eq!(winners, r#"[{name: "hit", condition: "manual", to: "b"}]"#);
    for (name, other) in [("hit", r#""it's""#), (": b", r#": "a\\b""#)] {
        assert!(
            export(&text.replace(name, other))
                .unwrap_err()
                .to_string()
                .contains("a quote or a backslash")
        );
    }
}

#[test]
fn a_pack_is_read_with_the_overlays_of_its_newest_format() {
    let entries = r#"{"directory": "old", "formats": [48, 56]}, {"directory": "../x", "formats": 61},
        {"directory": "new", "formats": {"min_inclusive": 57, "max_inclusive": 99}},
        {"directory": "next", "min_format": [88, 0], "max_format": 2147483647},
        {"directory": "old", "min_format": [94, 0], "max_format": [94, 0]}"#;
    for (formats, wanted) in [
        (r#""pack_format": 48"#, "old"),
        (r#""pack_format": 48, "supported_formats": [48, 61]"#, "new"),
        (r#""min_format": 48, "max_format": [1000, 0]"#, "next"),
        (r#""min_format": [94, 0], "max_format": [94, 1]"#, "next"),
        (r#""pack_format": 46"#, "base"),
    ] {
        let manifest =
            format!(r#"{{"pack": {{{formats}}}, "overlays": {{"entries": [{entries}]}}}}"#);
        let contents = folder(&[
            ("pack.mcmeta", manifest.as_bytes()),
            ("data/p/function/f.mcfunction", &lamp("base")),
            ("old/data/p/function/f.mcfunction", &lamp("old")),
            ("new/data/p/function/f.mcfunction", &lamp("new")),
            ("next/data/p/function/f.mcfunction", &lamp("next")),
        ]);
        assert_eq!(initial(&contents), wanted);
    }
}

#[test]
fn a_folder_or_a_name_that_the_packs_format_does_not_load_is_reported() {
    for (format, path, wanted) in [
        (48, "functions/f", "in pack format 48, the game does not load a folder `functions`"),
        (41, "function/f", "in pack format 41, the game does not load a folder `function`"),
        (48, "function/Load", "the game does not load a file with this name"),
        (48, "function/my load", "the game does not load a file with this name"),
    ] {
        let manifest = format!(r#"{{"pack": {{"pack_format": {format}}}}}"#);
        let contents = folder(&[
            ("pack.mcmeta", manifest.as_bytes()),
            (&format!("data/p/{path}.mcfunction"), LAMP.as_bytes()),
        ]);
        assert_eq!(
            (said(&contents), initial(&contents)),
            (vec![format!("game-differs: {wanted}")], "a".into())
        );
    }
}

#[test]
fn the_packs_of_a_repository_are_found_at_any_depth() {
    let contents = folder(&[
        ("modules/a/pack.mcmeta", b"{}"),
        ("modules/a/data/a/function/f.mcfunction", LAMP.as_bytes()),
        ("src/packs/b/pack.mcmeta", b"{}"),
        ("src/packs/b/data/b/function/f.mcfunction", LAMP.replace("lamp", "bell").as_bytes()),
        ("art/logo.zip", b"no zip"),
    ]);
    assert_eq!((contents.templates().len(), said(&contents)), (2, vec![]));
}

#[test]
fn what_keeps_a_template_from_being_read_is_reported() {
    let broken = folder(&[
        ("pack.mcmeta", b"{\"overlays\": {"),
        ("data/p/function/f.mcfunction", LAMP.as_bytes()),
    ]);
    assert!(said(&broken)[0].contains("manifest does not parse"));
    let twins = folder(&[
        ("backup/pack.mcmeta", b"{}"),
        ("backup/data/p/function/f.mcfunction", &lamp("old")),
        ("src/pack.mcmeta", b"{}"),
        ("src/data/p/function/f.mcfunction", &lamp("new")),
    ]);
    assert!(said(&twins)[0].contains("replaces its function"));
}

#[cfg(feature = "nbt")]
#[test]
fn a_worlds_packs_load_in_its_own_order_and_then_the_new_ones() {
    for (enabled, disabled, last) in [
        ("'file/c', 'file/b', 'file/a'", "", "a"),
        ("'file/c', 'file/b'", "'file/a'", "b"),
        ("'file/c', 'file/a'", "", "b"),
    ] {
        let level = format!(
            "{{Data: {{DataPacks: {{Enabled: [vanilla, {enabled}], Disabled: [{disabled}]}}}}}}"
        );
        let mut files = vec![(
            "level.dat".to_owned(),
            export::to_nbt(&snbt::parse("level", level).unwrap()).unwrap(),
        )];
        for name in ["a", "b", "c"] {
            files.push((format!("datapacks/{name}/pack.mcmeta"), "{}".into()));
            files.push((format!("datapacks/{name}/data/p/function/f.mcfunction"), lamp(name)));
        }
        let files: Vec<_> = files.iter().map(|(path, bytes)| (path.as_str(), &bytes[..])).collect();
        assert_eq!(initial(&folder(&files)), last);
    }
}
