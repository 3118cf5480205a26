//! Each mistake is told with its kind and its place.

use fsm_core::Type;
use fsm_expression::{Error, Mistake, Parsed, is_name};

use crate::world::{parse, parse_assignment};

/// In each case, `«` and `»` mark the place.
#[track_caller]
fn assert_refused(read: impl Fn(&str) -> Result<Parsed, Error>, mistake: Mistake, cases: &[&str]) {
    for &case in cases {
        let mut text = case.replace(['«', '»'], "");
        let error = read(&text).expect_err(case);
        text.insert(error.range.end, '»');
        text.insert(error.range.start, '«');
        assert_eq!((error.mistake, &*text), (mistake, case), "{}", error.message);
    }
}

fn condition(text: &str) -> Result<Parsed, Error> {
    parse(text, Type::Bool)
}

fn int(text: &str) -> Result<Parsed, Error> {
    parse(text, Type::Int)
}

#[test]
fn bad_syntax_is_invalid() {
    let unfinished = ["«»", "1 «+»", "(1 + «2»", "min(1«,»", "«-»"];
    let misplaced = ["1 «2»", "1 + «*» 2", "(«)»", "1«)»", "«+»1", "«.»5", "1 «§» 2", "größe «€»"];
    let calls = ["min(1«)»", "abs(1«,» 2)", "max(1, 2«,» 3)", "round(«)»"];
    let numbers = ["«3s»", "«1.2.3»", "«0x10»", "«1e»", "«1e999»", "«9223372036854775808»"];
    assert_refused(
        int,
        Mistake::Invalid,
        &[&unfinished[..], &misplaced, &calls, &numbers].concat(),
    );
    assert_refused(
        condition,
        Mistake::Invalid,
        &["1 < seven «<» 9", "yes == no «!=» yes", "ammo «=» 0", "yes «and» no", "yes «&» no"],
    );
}

#[test]
fn a_malformed_number_is_not_called_too_large() {
    assert_eq!(int("3s").unwrap_err().message, "`3s` is no number");
    assert_eq!(int("1e999").unwrap_err().message, "`1e999` does not fit in 64 bits");
    assert_eq!(
        int("-9223372036854775809").unwrap_err().message,
        "`-9223372036854775809` does not fit in 64 bits"
    );
}

#[test]
fn unknown_names_and_functions_are_told_apart() {
    assert_refused(condition, Mistake::UnknownName, &["größe > «amo»", "«Yes»", "«min» > 1"]);
    assert_refused(int, Mistake::UnknownFunction, &["1 + «sqrt»(4)", "«seven»(1)"]);
}

#[test]
fn nothing_but_an_int_converts() {
    assert_refused(
        condition,
        Mistake::TypeMismatch,
        &[
            "«ammo»",
            "«ammo + 1»",
            "!«ammo»",
            "yes && «(half)»",
            "«1» || no",
            "yes == «1»",
            "1 == «yes»",
            "«yes» < no",
            "!«ammo» > 0",
        ],
    );
    assert_refused(
        int,
        Mistake::TypeMismatch,
        &[
            "«half»",
            "«2.0»",
            "«seven * 1.0»",
            "«abs(half)»",
            "1 + «yes»",
            "-«yes»",
            "floor(«no»)",
            "random(0, «half»)",
            "min(«yes», 1)",
        ],
    );
    assert_refused(
        parse_assignment,
        Mistake::TypeMismatch,
        &["ammo = «half»", "ammo *= «0.5»", "yes = «1»", "«yes» += 1", "half = «no»"],
    );
}

#[test]
fn only_a_variable_can_be_set() {
    let targets = [
        "«limit» = 1",
        "«ticks» = 0",
        "«damage» -= 1",
        "«größe» = 1",
        "«3» = 1",
        "«floor(ammo)» = 1",
        "«(ammo)» = 1",
    ];
    assert_refused(parse_assignment, Mistake::Invalid, &targets);
    let forms = [
        "«»",
        "«ammo»",
        "ammo «=»",
        "ammo «==» 1",
        "ammo «/=» 2",
        "ammo = 1«;» size = 2",
        "ammo = size «=» 2",
    ];
    assert_refused(parse_assignment, Mistake::Invalid, &forms);
}

#[test]
fn a_divisor_of_ints_must_exclude_zero() {
    let refused = [
        "1 / «0»",
        "1 % «ammo»",
        "1 / «seven»",
        "1 / «ticks»",
        "1 / «damage»",
        "1 / «(size - 1)»",
        "1 / «(limit - 10)»",
        "1 / «(size / 2)»",
        "1 / «(size % 2)»",
        "1 / «random(0, 3)»",
        "1 / «min(seven, 1)»",
        "1 / «abs(size - 2)»",
        "1 / «round(half)»",
    ];
    assert_refused(int, Mistake::DivisionByZero, &refused);
    assert_refused(condition, Mistake::DivisionByZero, &["ammo != 0 && 6 / «ammo» > 1"]);

    let divisors = [
        "size",
        "-size",
        "limit",
        "ammo + 1",
        "ammo - 7",
        "ticks + 1",
        "max(seven, 1)",
        "min(seven, -1)",
        "abs(seven) + 1",
        "size * size",
        "8 / size",
        "ammo % 3 + 1",
        "random(1, seven)",
        "round(2.5)",
    ];
    for divisor in divisors {
        assert_eq!(int(&format!("seven / ({divisor})")).err(), None, "{divisor}");
    }
}

#[test]
fn a_name_is_a_word_that_is_no_literal() {
    assert_eq!(["hp", "_x1", "größe"].map(is_name), [true; 3]);
    assert_eq!(["", "1st", "max-hp", "a b", "true", "false"].map(is_name), [false; 6]);
}
