//! What `fsm!` generates for four charts, kept in `snapshots` so that a change to it is read.
//!
//! `FSM_OVERWRITE=1 cargo test -p fsm-macros --all-features` writes them anew.

use std::fs;

/// The expansion of `snapshots/NAME.in`, having checked that `snapshots/NAME.out` holds it.
fn assert_unchanged(name: &str) -> String {
    let path = |extension| format!("{}/snapshots/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
    let input = fs::read_to_string(path("in")).unwrap().parse().unwrap();
    let expansion = prettyplease::unparse(&syn::parse2(crate::compile(input)).unwrap());
    if std::env::var_os("FSM_OVERWRITE").is_some() {
        fs::write(path("out"), &expansion).unwrap();
    }
    assert!(fs::read_to_string(path("out")).unwrap() == expansion, "`{name}` is now:\n{expansion}");
    expansion
}

#[test]
fn a_flat_chart_expands_as_the_manual_shows() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let manual = include_str!("../../../docs/macro.md");
    let shown = manual.split_once("```rust,ignore").unwrap().1.split_once("```").unwrap().0;
    assert!(words(&assert_unchanged("flat")).contains(&words(shown)));
}

#[test]
fn numbers() {
    assert_unchanged("numbers");
}

#[test]
fn regions() {
    assert_unchanged("regions");
}

#[test]
#[cfg(feature = "behavior")]
fn a_tree() {
    assert_unchanged("tree");
}

#[test]
#[cfg(feature = "behavior")]
fn a_subtree_has_as_many_methods_however_often_it_is_used() {
    let methods = |uses| {
        let [leaves, branches] =
            ["Leaf", "Branch"].map(|it| format!("{{ subtree: {it} }},").repeat(uses));
        let input = format!(
            "M for u32 {{ initial: A, endless: true, states: [{{ name: A, behavior: {{ parallel: [{branches}] }} }}],
                subtrees: [
                    {{ name: Leaf, sequence: [{{ wait: 2 }}, {{ action: |cx| **cx += 1, on_interrupt: |cx| **cx = 0 }}] }},
                    {{ name: Branch, selector: [{leaves}] }},
                ] }}"
        );
        let expansion = crate::compile(input.parse().unwrap()).to_string();
        assert!(!expansion.contains("compile_error"), "{expansion}");
        expansion.matches(" fn ").count()
    };
    assert_eq!(methods(2), methods(20));
}
