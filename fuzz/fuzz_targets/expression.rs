//! Expressions and assignments. Each line is read as every type, and worked out if it has no mistake.

#![no_main]

use std::ops::Range;

use fsm_core::{Number, Type};
use fsm_expression::{Bounds, Expression, Source, Sources, parse, parse_assignment};

/// Each name with its meaning, its range and some values within that.
const NAMES: [(&str, Source, Bounds, [Number; 3]); 7] = [
    (
        "armed",
        Source::Variable(0),
        Bounds::BOOL,
        [Number::Bool(false), Number::Bool(true), Number::Bool(true)],
    ),
    ("ammo", Source::Variable(1), Bounds(0, 6), ints([0, 6, 1])),
    ("size", Source::Variable(2), Bounds(-4, -1), ints([-1, -4, -2])),
    ("level", Source::Variable(3), Bounds::ANY, floats([0.5, -0.0, f64::INFINITY])),
    ("damage", Source::Field(0), Bounds::ANY, ints([i64::MIN, -1, i64::MAX])),
    ("health", Source::Input(0), Bounds::ANY, floats([f64::NAN, -2.5, 1e300])),
    ("ticks", Source::Ticks, Bounds(0, i64::MAX), ints([0, i64::MAX, 7])),
];

libfuzzer_sys::fuzz_target!(|text: &str| text.lines().for_each(read));

fn read(text: &str) {
    let as_types = Type::ALL.map(|ty| parse(text, ty, &mut meaning));
    for outcome in as_types.into_iter().chain([parse_assignment(text, &mut meaning)]) {
        let places = match outcome {
            Ok(parsed) => {
                (0..3).for_each(|sample| assert_within_bounds(&parsed.expression, sample));
                parsed.truncations
            }
            Err(error) => vec![error.range],
        };
        for place in places {
            assert!(text.get(place.clone()).is_some(), "{place:?} is no part of {text:?}");
        }
    }
}

fn meaning(name: &str, _: Range<usize>) -> Option<Expression> {
    let &(_, source, bounds, values) = NAMES.iter().find(|it| it.0 == name)?;
    Some(Expression::read(source, values[0].ty(), bounds))
}

fn assert_within_bounds(expression: &Expression, sample: usize) {
    let value = expression.evaluate(&mut Sample(sample)).cast_signed();
    assert!(
        expression.ty == Type::Float || expression.bounds.contains(value),
        "{expression:?} came to {value}"
    );
    expression.operands().iter().for_each(|operand| assert_within_bounds(operand, sample));
}

/// Which of its values each name has.
struct Sample(usize);

impl Sources for Sample {
    fn read(&mut self, source: Source) -> u64 {
        NAMES.iter().find(|it| it.1 == source).expect("it has a name").3[self.0].bits()
    }

    fn random(&mut self, low: i64, high: i64) -> i64 {
        fsm_core::random(&mut (self.0 as u64), low, high)
    }
}

const fn ints([a, b, c]: [i64; 3]) -> [Number; 3] {
    [Number::Int(a), Number::Int(b), Number::Int(c)]
}

const fn floats([a, b, c]: [f64; 3]) -> [Number; 3] {
    [Number::Float(a), Number::Float(b), Number::Float(c)]
}
