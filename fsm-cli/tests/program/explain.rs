//! `fsm explain`.

use fsm_formats::export;
use fsm_runtime::{Bindings, LoadedTemplate};
use fsm_template::{Diagnostics, Rule, Value, snbt};

use crate::sandbox::Sandbox;

fn parse(text: &str) -> Value {
    snbt::parse("example", text).unwrap()
}

/// The rules that an example breaks, when it is used as its lesson says.
fn broken_by(example: &str, lesson: Rule) -> Vec<String> {
    let is_function = example.contains("data modify");
    let file = if is_function { "example.mcfunction" } else { "example.snbt" };
    let check = |text: &str, flags: &[&str]| {
        let arguments = [&["check", file, "--format", "json"], flags].concat();
        let found = Sandbox::with(file, text).fsm(&arguments, "").json();
        found.iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
    };
    let ids = |found: Option<Diagnostics>| {
        found.into_iter().flatten().map(|it| it.rule.to_string()).collect()
    };
    match lesson {
        Rule::TooLarge => check(
            &example.replace("[×600", &"[".repeat(600)).replace("]×600", &"]".repeat(600)),
            &[],
        ),
        Rule::UnknownTemplate => check(example, &["--uses", "pack:fsm lamp"]),
        Rule::UnboundCommand => {
            let mut bindings = Bindings::<()>::new();
            bindings.command("ring", |_| ());
            ids(LoadedTemplate::new(&parse(example), &bindings).err())
        }
        Rule::CannotExport => ids(export::to_bookshelf(&parse(example)).err()),
        _ => check(example, &[]),
    }
}

/// The broken and the fixed example of a lesson.
fn examples(rule: Rule) -> [String; 2] {
    let lesson = Sandbox::empty().fsm(&["explain", rule.id()], "").stdout;
    let (_, examples) =
        lesson.split_once("Broken:").unwrap_or_else(|| panic!("{rule} has no lesson"));
    let (broken, rest) = examples.split_once("Fixed:").unwrap();
    [broken, rest.split("To silence").next().unwrap()].map(str::to_owned)
}

#[test]
fn the_manual_shows_each_broken_example() {
    let manual = include_str!("../../../docs/rules.md");
    for &rule in Rule::ALL {
        let section = manual.split("### ").find(|it| it.lines().next() == Some(rule.id()));
        let [broken, _] = examples(rule);
        assert!(section.is_some_and(|it| it.contains(broken.trim())), "{rule}:{broken}");
    }
}

#[test]
fn each_broken_example_breaks_just_its_rule_and_each_fixed_one_none() {
    for &rule in Rule::ALL {
        let [broken, fixed] = examples(rule);
        // `fsm-macros` tests the rules that are its own.
        if !matches!(rule, Rule::DuplicateIdent | Rule::UnusedBinding) {
            assert_eq!(broken_by(&broken, rule), [rule.id()]);
        }
        assert_eq!(broken_by(&fixed, rule), [""; 0], "{rule}");
    }
}

#[test]
fn without_a_rule_it_lists_them() {
    let listing = Sandbox::empty().fsm(&["explain"], "").stdout;
    let ids: Vec<_> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(ids, Rule::ALL.iter().map(|rule| rule.id()).collect::<Vec<_>>());
    assert!(listing.contains("  policy   No top-level state is final.\n"));
}

#[test]
fn an_unknown_rule_gets_a_suggestion() {
    let explain = |id| Sandbox::empty().fsm(&["explain", id], "");
    let typo = explain("dead_end");
    assert_eq!(typo.code, 2);
    assert_eq!(typo.stderr, "error: there is no rule `dead_end`; did you mean `dead-end`?\n");
    assert!(explain("shadowed").stderr.ends_with("did you mean `shadowed-transition`?\n"));
    assert!(explain("zzz").stderr.ends_with("`fsm explain` lists them\n"));
}
