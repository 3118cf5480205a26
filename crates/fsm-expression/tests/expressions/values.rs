//! What expressions come to.

use fsm_core::{Number, Type};
use fsm_expression::Kind;

use crate::world::{World, parse, parse_assignment};

#[track_caller]
fn assert_values<T: Into<Number> + Copy>(cases: &[(&str, T)]) {
    for &(text, expected) in cases {
        let expected = expected.into();
        let parsed = parse(text, expected.ty()).unwrap_or_else(|error| panic!("{text}: {error:?}"));
        assert_eq!(World::default().value(&parsed.expression), expected, "{text}");
    }
}

fn world_after(text: &str, ty: Type) -> World {
    let mut world = World::default();
    world.value(&parse(text, ty).unwrap().expression);
    world
}

/// Each expression is Rust as well, so the compiler says what it should come to.
macro_rules! as_in_rust {
    ($($expression:expr),* $(,)?) => {
        assert_values(&[$((stringify!($expression), $expression)),*])
    };
}

#[test]
#[expect(
    clippy::nonminimal_bool,
    clippy::overly_complex_bool_expr,
    reason = "they show precedence"
)]
fn precedence_and_grouping_are_rusts() {
    let (seven, size, half, yes, no) = (7_i64, 3_i64, 0.5_f64, true, false);
    as_in_rust!(1 + seven * 2, (1 + seven) * 2, seven - size - 1, seven - (size - 1), -seven + 1);
    as_in_rust!(
        100 / size / 2,
        seven * 5 % size,
        seven % size * 5,
        seven + 8 / size,
        2 - -seven,
        1_000 * size
    );
    as_in_rust!(
        half - 1.0 - 2.0,
        1.0 / half * 4.0,
        -half * 1e2,
        2.5E-1 + half,
        1. + half,
        7.5 % -2.0
    );
    as_in_rust!(yes || yes && no, no && yes || yes, !yes && no, !(yes && no), !no == yes);
    as_in_rust!(seven - 1 > size * 2, seven < 8 && size >= 3, no || seven != 7, (size <= 3) == yes);
}

#[test]
fn spaces_are_optional() {
    assert_values(&[("seven-1", 6), ("\tmin( seven,limit )\n*2 ", 14), ("- 3", -3)]);
    assert_values(&[("seven>-1&&!no", true), ("1e1-1==9", true)]);
}

#[test]
fn an_int_becomes_a_float_beside_one_and_no_sooner() {
    assert_values(&[
        ("seven", 7.0),
        ("seven / 2.0", 3.5),
        ("seven / 2 * 1.0", 3.0),
        ("max(half, 2)", 2.0),
    ]);
    assert_values(&[("seven == 7.0", true), ("half < 1", true), ("most > most - 1", true)]);
}

#[test]
fn ints_saturate() {
    let high = [
        "most + 1",
        "most * 2",
        "0 - least",
        "-least",
        "abs(least)",
        "least / -1",
        "least * least",
    ];
    assert_values(&high.map(|text| (text, i64::MAX)));
    let low = [
        "least - 1",
        "least + least",
        "most * -2",
        "-9223372036854775808",
        "-9223372036854775807 - 5",
    ];
    assert_values(&low.map(|text| (text, i64::MIN)));
    assert_values(&[("most + 1 - 1", i64::MAX - 1), ("least % -1", 0)]);
}

#[test]
fn ints_divide_towards_zero() {
    assert_values(&[("seven / 2", 3), ("-seven / 2", -3), ("seven / -2", -3)]);
    assert_values(&[("seven % 2", 1), ("-seven % 2", -1), ("seven % -2", 1)]);
}

#[test]
fn floor_and_round_give_ints() {
    assert_values(&[
        ("floor(half)", 0),
        ("floor(-half)", -1),
        ("floor(-2.0)", -2),
        ("floor(nan)", 0),
    ]);
    assert_values(&[
        ("round(half)", 1),
        ("round(-half)", -1),
        ("round(2.5)", 3),
        ("round(nan)", 0),
    ]);
    assert_values(&[("round(0.49999999999999994)", 0), ("round(most - 1)", i64::MAX - 1)]);
    assert_values(&[("round(1e300)", i64::MAX), ("floor(-1 / 0.0)", i64::MIN)]);
}

#[test]
fn floats_behave_as_in_rust() {
    assert_values(&[
        ("half / 0", f64::INFINITY),
        ("min(nan, half)", 0.5),
        ("max(half, nan)", 0.5),
        ("abs(-half)", 0.5),
    ]);
    assert_values(&[
        ("nan == nan", false),
        ("nan != nan", true),
        ("nan < 1 || nan >= 1", false),
        ("-0.0 == 0.0", true),
    ]);
}

#[test]
fn each_random_is_one_draw_from_left_to_right() {
    let draws = |text| world_after(text, Type::Int).draws;
    assert_eq!(draws("random(1, 6) - random(size, seven)"), [(1, 6), (3, 7)]);
    assert_eq!(draws("random(random(0, 1), random(2, 3))"), [(0, 1), (2, 3), (1, 3)]);
    assert_eq!(draws("0 * random(4, 4) + random(5, 2)"), [(4, 4), (5, 2)]);
}

#[test]
fn an_operand_that_cannot_matter_to_a_condition_is_not_read() {
    let readings = |text| world_after(text, Type::Bool).readings;
    assert_eq!(
        ["no && größe > 1", "yes || größe > 1", "yes && größe > größe"].map(readings),
        [0, 0, 2]
    );
}

#[test]
fn an_operation_on_constants_is_a_constant() {
    let kind = parse("max(limit * 2, 3) + round(0.5)", Type::Int).unwrap().expression.kind;
    assert_eq!(kind, Kind::Constant(Number::Int(21)));
}

#[test]
fn an_assignment_gives_its_variable_and_the_new_value() {
    for (text, target, value) in [
        ("seven = 1", 2, Number::Int(1)),
        ("seven += ammo", 2, Number::Int(9)),
        ("seven -= 1 - 3", 2, Number::Int(9)),
        ("seven *= 1 + 1", 2, Number::Int(14)),
        ("half=-seven", 7, Number::Float(-7.0)),
        ("half += 1", 7, Number::Float(1.5)),
        ("no = seven == 7", 1, Number::Bool(true)),
    ] {
        let parsed = parse_assignment(text).unwrap();
        let actual = (parsed.target, World::default().value(&parsed.expression));
        assert_eq!(actual, (Some(target), value), "{text}");
    }
}

#[test]
fn a_quotient_of_ints_that_meets_a_float_is_noted() {
    let noted = |text: &'static str| -> Vec<_> {
        let parsed = parse(text, Type::Bool).or_else(|_| parse_assignment(text)).unwrap();
        parsed.truncations.into_iter().map(|range| &text[range]).collect()
    };
    assert_eq!(noted("ammo / size < 0.3"), ["ammo / size"]);
    assert_eq!(noted("half > 1 - ammo / size"), ["ammo / size"]);
    assert_eq!(noted("half = 1 / 2"), ["1 / 2"]);
    assert_eq!(noted("ammo / 2 + size / 2 < 0.3"), ["ammo / 2"]);
    for text in
        ["ammo / size < 1", "ammo / half < 0.3", "ammo % size < 0.3", "floor(ammo / size) < 0.3"]
    {
        assert!(noted(text).is_empty(), "{text}");
    }
}

#[test]
fn ticks_has_thresholds_only_where_it_is_compared_as_it_stands() {
    let thresholds = |text| {
        let expression = parse(text, Type::Bool).unwrap().expression;
        let value = |it| World::default().value(it).as_int().unwrap();
        expression.thresholds().map(|all| all.into_iter().map(value).collect::<Vec<_>>())
    };
    assert_eq!(thresholds("ticks >= 12 && !(seven * 2 < ticks)"), Some(vec![12, 14]));
    assert_eq!(thresholds("seven > 1"), Some(vec![]));
    for text in ["ticks % 2 == 0", "ticks > ticks - 1", "ticks > half", "ticks > 1 || -ticks < 3"] {
        assert_eq!(thresholds(text), None, "{text}");
    }
}
