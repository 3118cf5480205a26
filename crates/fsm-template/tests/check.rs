//! What `check` reports of templates that are unusual, rather than broken.

use fsm_template::{Diagnostics, Dialect, check, snbt};

fn messages(text: &str) -> Vec<String> {
    let mut found = Diagnostics::default();
    check(&snbt::parse("test.snbt", text).unwrap(), Dialect::default(), &mut found);
    found.into_iter().map(|it| it.message).collect()
}

#[test]
fn an_argument_may_spell_the_name_of_a_parameter_in_pieces() {
    for guard in ["hp > $(limit)", "$(limit) < hp"] {
        let text = format!(
            r#"{{ endless: true, initial: a, vars: {{ hp: 0 }},
                params: {{ kind: "boss", health_of_boss: 5 }},
                parts: {{ wary: {{ params: {{ limit: 0 }}, transitions: [{{ if: "{guard}", to: "$(kind)" }}] }} }},
                states: [
                    {{ name: a, use: wary, with: {{ limit: "health_of_$(kind)" }} }},
                    {{ name: boss, final: true }},
                ] }}"#
        );
        assert_eq!(messages(&text), [""; 0]);
    }
}

#[test]
fn parameters_that_one_text_names_plainly_are_reported_in_one_order() {
    let text = r#"{ initial: s, params: { who: "x", what: "y" },
        states: [{ name: s, final: true, on_enter: "give who what" }] }"#;
    let expected = ["what", "who"]
        .map(|name| format!("this is the word `{name}`, and nothing uses the parameter"));
    for _ in 0..32 {
        assert_eq!(messages(text), expected);
    }
}

#[test]
fn an_unknown_key_beside_the_seconds_of_an_expiry_is_reported() {
    let text = "{ initial: a, tick_rate: 20, states: [
        { name: a, defer: { signal: go, for: { seconds: 1, ticks: 5 } }, transitions: [{ after: 1, to: b }] },
        { name: b, transitions: [{ on: go, to: c }] },
        { name: c, final: true },
    ] }";
    assert_eq!(messages(text), ["a delay has no key `ticks`"]);
}
