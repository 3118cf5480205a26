//! Templates from text, and what is found in them.

use fastrand::Rng;
use fsm_runtime::template::prove::{Budget, validate_within};
use fsm_runtime::template::{Diagnostic, Diagnostics, Rule, Value, snbt};

pub(crate) fn parse(text: &str) -> Value {
    snbt::parse("chart", text).unwrap()
}

pub(crate) fn check(text: &str) -> Diagnostics {
    check_within(text, Budget::default().steps())
}

pub(crate) fn check_within(text: &str, steps: u64) -> Diagnostics {
    validate_within(&parse(text), Budget::new(steps))
}

pub(crate) fn rules(found: &Diagnostics) -> Vec<Rule> {
    found.iter().map(|it| it.rule).collect()
}

/// The script of the one problem that a template has.
#[track_caller]
pub(crate) fn script_of_only(rule: Rule, text: &str) -> Vec<String> {
    only(rule, text).trace.unwrap().script().unwrap()
}

#[track_caller]
pub(crate) fn only(rule: Rule, text: &str) -> Diagnostic {
    let found = check(text);
    assert_eq!(rules(&found), [rule], "{found}");
    found[0].clone()
}

#[track_caller]
pub(crate) fn assert_clean(text: &str) {
    let found = check(text);
    assert!(found.is_empty(), "{found}");
}

/// The items of a list.
pub(crate) fn each(count: usize, item: impl FnMut(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}
