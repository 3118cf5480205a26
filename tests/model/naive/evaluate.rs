//! Expressions and assignments. Types are looked at only when values meet.

use super::Model;
use crate::chart::Value::{Bool, Float, Int};
use crate::chart::{DAMAGE, Expression, INPUT, Id, Value};
use crate::recorder::Recorder;

impl Model<'_> {
    pub(super) fn evaluate(&mut self, id: Id, expression: &Expression, host: &Recorder) -> Value {
        match expression {
            Expression::Literal(value) => *value,
            Expression::Name(name) => self.look_up(id, name, host),
            Expression::Prefix(operator, operand) => {
                unary(operator, self.evaluate(id, operand, host))
            }
            Expression::Infix(operator, both) => {
                match (*operator, self.evaluate(id, &both[0], host)) {
                    ("&&", known @ Bool(false)) | ("||", known @ Bool(true)) => known,
                    ("&&" | "||", _) => self.evaluate(id, &both[1], host),
                    (_, first) => binary(operator, first, self.evaluate(id, &both[1], host)),
                }
            }
            Expression::Call(function, arguments) => {
                let values: Vec<_> =
                    arguments.iter().map(|it| self.evaluate(id, it, host)).collect();
                match (*function, &values[..]) {
                    ("random", &[Int(low), Int(high)]) => Int(self.random(low, high)),
                    (_, &[only]) => unary(function, only),
                    _ => binary(function, values[0], values[1]),
                }
            }
        }
    }

    fn look_up(&self, id: Id, name: &str, host: &Recorder) -> Value {
        let parameter = self.chart.parameters.iter().find(|it| it.0 == name);
        match name {
            "ticks" => Int(self.ages[id].cast_signed()),
            INPUT => Float(host.read()),
            DAMAGE => Int(self.damage),
            _ => parameter.map_or_else(|| self.values[name], |it| it.1),
        }
    }

    fn random(&mut self, low: i64, high: i64) -> i64 {
        let count = (i128::from(high) - i128::from(low) + 1).max(1).cast_unsigned();
        let offset = (u128::from(self.next_bits()) * count) >> 64;
        (i128::from(low) + offset.cast_signed()).try_into().unwrap()
    }

    pub(super) fn assign(&mut self, name: &str, operator: &str, value: Value) {
        let variable = self.chart.variables().find(|it| it.name == name).unwrap();
        let old = self.values[name];
        let new = if operator.is_empty() { value } else { binary(operator, old, value) };
        let new = if matches!(old, Float(_)) { Float(float(new)) } else { new };
        let new = match (new, variable.range) {
            (Float(it), _) if it.is_nan() => old,
            (Float(it), Some((Float(low), Float(high)))) => Float(it.clamp(low, high)),
            (Int(it), Some((Int(low), Int(high)))) => Int(it.clamp(low, high)),
            _ => new,
        };
        self.values.insert(&variable.name, new);
    }
}

#[expect(clippy::cast_possible_truncation, reason = "the language converts as `as` does")]
fn unary(operator: &str, value: Value) -> Value {
    match (operator, value) {
        ("!", Bool(it)) => Bool(!it),
        ("-", Int(it)) => saturated(-i128::from(it)),
        ("-", Float(it)) => Float(-it),
        ("abs", Int(it)) => saturated(i128::from(it).abs()),
        ("abs", Float(it)) => Float(it.abs()),
        ("floor", Float(it)) => Int(it.floor() as i64),
        ("round", Float(it)) => Int(it.round() as i64),
        _ => panic!("`{operator}` does not take {value}"),
    }
}

fn binary(operator: &str, a: Value, b: Value) -> Value {
    match (a, b) {
        (Bool(a), Bool(b)) => compare(operator, a, b),
        (Int(a), Int(b)) => on_ints(operator, a.into(), b.into()),
        _ => on_floats(operator, float(a), float(b)),
    }
}

fn on_ints(operator: &str, a: i128, b: i128) -> Value {
    saturated(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "min" => a.min(b),
        "max" => a.max(b),
        _ => return compare(operator, a, b),
    })
}

fn on_floats(operator: &str, a: f64, b: f64) -> Value {
    Float(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        // Rust may give either of two zeros, and the engines give the first.
        "min" | "max" if a == 0.0 && b == 0.0 => a,
        "min" => a.min(b),
        "max" => a.max(b),
        _ => return compare(operator, a, b),
    })
}

fn compare<T: PartialOrd + Copy>(operator: &str, a: T, b: T) -> Value {
    Bool(match operator {
        "<" => a < b,
        "<=" => a <= b,
        "==" => a == b,
        "!=" => a != b,
        ">=" => a >= b,
        ">" => a > b,
        _ => panic!("`{operator}` is no comparison"),
    })
}

fn saturated(exact: i128) -> Value {
    Int(exact.try_into().unwrap_or(if exact < 0 { i64::MIN } else { i64::MAX }))
}

#[expect(clippy::cast_precision_loss, reason = "the language converts as `as` does")]
fn float(value: Value) -> f64 {
    match value {
        Int(it) => it as f64,
        Float(it) => it,
        Bool(_) => panic!("a bool is no number"),
    }
}
