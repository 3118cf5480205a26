//! The fix that a diagnostic's help names.

use fsm_runtime::template::{Rule, snbt, validate};

#[test]
fn a_reset_of_other_regions_names_the_fix_for_its_place() {
    let fix = |place: &str, transition: &str| {
        let at = |here| {
            if here == place { format!("{{ on: hit, {transition} }}") } else { String::new() }
        };
        let text = format!(
            "{{ initial: out, endless: true, transitions: [{}], states: [
               {{ name: out, transitions: [{{ on: go, to: body }}] }},
               {{ name: body, parallel: true, transitions: [{}], states: [
                 {{ name: legs, initial: walk, transitions: [{}], states: [
                   {{ name: walk, transitions: [{}] }}, {{ name: stun }}] }},
                 {{ name: arms, initial: rest, states: [{{ name: rest, transitions: [{}] }}] }}] }}] }}",
            at("template"), at("body"), at("legs"), at("walk"), at("rest"),
        );
        let found = validate(&snbt::parse("test", text).unwrap());
        let help = found.into_iter().find(|it| it.rule == Rule::ResetsSiblingRegion)?.help?;
        Some(help.split_once(';')?.0.to_owned())
    };
    let moved = "list it on `legs` with `internal: true` to move only that";
    for (place, transition, expected) in [
        ("legs", "to: stun", Some("write `internal: true` to move only `legs`")),
        (
            "legs",
            "to: legs",
            Some(r#"write `to: "walk"` and `internal: true` to move only `legs`"#),
        ),
        ("walk", "to: legs", Some(r#"write `to: "walk"` to restart only `legs`"#)),
        ("rest", "to: stun", Some("`raise` a signal that `legs` listens to")),
        ("body", "to: stun", Some(moved)),
        ("template", "to: stun", Some(moved)),
        ("template", "to: stun, when: { in: out }", None),
        ("template", "to: stun, when: { not: { in: body } }", None),
        ("template", "to: [stun, rest]", None),
        ("legs", "to: stun, internal: true", None),
        ("walk", "to: body", None),
    ] {
        assert_eq!(fix(place, transition).as_deref(), expected, "{transition} on {place}");
    }
}

#[test]
fn the_help_shows_what_to_write() {
    let help = |transition: &str| {
        let text = format!(
            "{{ initial: a, vars: {{ n: 0 }}, signals: {{ hit: {{ damage: int }} }}, states: [{{ name: z, final: true }},
            {{ name: a, transitions: [{{ on: hit, to: z }}, {{ {transition}, to: z }}] }}] }}"
        );
        let first = snbt::parse("test", text).map_or_else(|it| it, |it| validate(&it)[0].clone());
        first.help.unwrap()
    };
    assert_eq!(help("if: n > 0 && n < min(3, 4)"), r#"write `"n > 0 && n < min(3, 4)"`"#);
    assert_eq!(help("on: x, action: { set: n -= 1 }"), r#"write `"n -= 1"`"#);
    assert_eq!(help("after: 3 on: x"), "add the missing comma");
    assert_eq!(help("on: x, set: 'n = 1'"), "write `action: { set: … }`");
    assert_eq!(help("always: true"), "write `condition: always`");
    assert!(help("on: x, action: { set: 'n += 2.5' }").contains("a start such as `0.0`"));
    assert!(help("on: x, action: { raise: hit }").starts_with("`set` a variable"));
}
