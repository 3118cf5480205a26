//! What a template with behaviors is told while that feature is off.

#![cfg(not(feature = "extras"))]

use fsm_runtime::template::{snbt, validate};

#[test]
fn each_key_asks_for_the_feature_and_nothing_else_is_reported() {
    let text = include_str!("../crates/fsm-diagram/tests/diagram/soldier.snbt");
    let found = validate(&snbt::parse("test", text).unwrap());
    assert_eq!(found.len(), 5, "{found}");
    assert!(found.iter().all(|it| it.message.ends_with("needs the feature `behavior`")), "{found}");
}
