//! The names that the tests' expressions see, and their values.

use fsm_core::{Number, Type};
use fsm_expression::{Bounds, Error, Expression, Parsed, Source, Sources};

/// Each variable with its value and its range.
const VARIABLES: [(&str, Number, Bounds); 9] = [
    ("yes", Number::Bool(true), Bounds::BOOL),
    ("no", Number::Bool(false), Bounds::BOOL),
    ("seven", Number::Int(7), Bounds::ANY),
    ("ammo", Number::Int(2), Bounds(0, 6)),
    ("size", Number::Int(3), Bounds(1, 4)),
    ("most", Number::Int(i64::MAX), Bounds::ANY),
    ("least", Number::Int(i64::MIN), Bounds::ANY),
    ("half", Number::Float(0.5), Bounds::ANY),
    ("nan", Number::Float(f64::NAN), Bounds::ANY),
];

pub(crate) fn meaning(name: &str) -> Option<Expression> {
    Some(match name {
        "limit" => Expression::constant(Number::Int(10)),
        "ticks" => Expression::read(Source::Ticks, Type::Int, Bounds(0, i64::MAX)),
        "damage" => Expression::read(Source::Field(0), Type::Int, Bounds::ANY),
        "größe" => Expression::read(Source::Input(0), Type::Float, Bounds::ANY),
        _ => {
            let index = VARIABLES.iter().position(|it| it.0 == name)?;
            Expression::read(Source::Variable(index), VARIABLES[index].1.ty(), VARIABLES[index].2)
        }
    })
}

pub(crate) fn parse(text: &str, ty: Type) -> Result<Parsed, Error> {
    fsm_expression::parse(text, ty, &mut |name, _| meaning(name))
}

pub(crate) fn parse_assignment(text: &str) -> Result<Parsed, Error> {
    fsm_expression::parse_assignment(text, &mut |name, _| meaning(name))
}

/// Notes each draw, and answers with its high end.
#[derive(Default)]
pub(crate) struct World {
    pub(crate) draws: Vec<(i64, i64)>,
    pub(crate) readings: usize,
}

impl World {
    pub(crate) fn value(&mut self, expression: &Expression) -> Number {
        Number::from_bits(expression.ty, expression.evaluate(self))
    }
}

impl Sources for World {
    fn read(&mut self, source: Source) -> u64 {
        match source {
            Source::Variable(index) => VARIABLES[index].1.bits(),
            Source::Field(_) | Source::Ticks => 5,
            Source::Input(_) => {
                self.readings += 1;
                1.5_f64.to_bits()
            }
        }
    }

    fn random(&mut self, low: i64, high: i64) -> i64 {
        self.draws.push((low, high));
        high
    }
}
