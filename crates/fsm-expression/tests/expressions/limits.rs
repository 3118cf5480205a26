//! However long or deep a text is, reading it ends soon and needs little stack.

use fsm_core::{Number, Type};
use fsm_expression::{MAX_DEPTH, MAX_TOKENS, Mistake};

use crate::world::{World, parse, parse_assignment};

/// What stands before and after `seven` once for each level.
const NESTINGS: [(&str, &str); 7] = [
    ("(", ")"),
    ("-", ""),
    ("abs(", ")"),
    ("min(9, ", ")"),
    ("", " + 1"),
    ("1 * (", ")"),
    ("round(1.0 * ", ")"),
];

fn nested((before, after): (&str, &str), levels: usize) -> String {
    format!("{}seven{}", before.repeat(levels), after.repeat(levels))
}

fn depth(expression: &fsm_expression::Expression) -> usize {
    1 + expression.operands().iter().map(depth).max().unwrap_or(0)
}

#[test]
fn every_kind_of_nesting_works_up_to_a_limit_and_is_then_refused() {
    for nesting in NESTINGS {
        for levels in (0..2 * MAX_DEPTH).chain([MAX_TOKENS, 100_000]) {
            match parse(&nested(nesting, levels), Type::Int) {
                Ok(parsed) => {
                    assert!(levels < MAX_DEPTH && depth(&parsed.expression) <= MAX_DEPTH);
                    assert!(
                        World::default().value(&parsed.expression).as_int().unwrap().abs() >= 7
                    );
                }
                Err(error) => {
                    assert!(levels >= MAX_DEPTH / 3, "{nesting:?} is refused at {levels} levels");
                    assert_eq!(error.mistake, Mistake::TooLarge);
                }
            }
        }
    }
}

#[test]
fn signs_and_calls_around_a_long_sum_count_towards_its_depth() {
    let sum = nested(("", " + 1"), MAX_DEPTH - 1);
    assert!(parse(&sum, Type::Int).is_ok());
    for text in [format!("-({sum})"), format!("abs({sum})"), format!("min({sum}, 1)")] {
        assert_eq!(parse(&text, Type::Int).unwrap_err().mistake, Mistake::TooLarge);
    }
}

#[test]
fn a_shallow_expression_is_limited_by_its_length() {
    // It has 128 names, and 509 tokens.
    let sum = (0..7).fold("size".to_owned(), |half, _| format!("({half} + {half})"));
    let longest = format!("-{sum} + 1");
    let parsed = parse(&longest, Type::Int).unwrap();
    assert_eq!((MAX_TOKENS, World::default().value(&parsed.expression)), (512, Number::Int(-383)));

    let error = parse(&format!("-{longest}"), Type::Int).unwrap_err();
    assert_eq!((error.mistake, error.range), (Mistake::TooLarge, longest.len()..longest.len() + 1));
}

#[test]
fn a_huge_text_is_refused() {
    for piece in ["9", "x", "(", "!", " ", "1e+", "é", "size = "] {
        let text = piece.repeat(50_000);
        assert!(parse(&text, Type::Int).is_err() && parse_assignment(&text).is_err(), "{piece}");
    }
}
