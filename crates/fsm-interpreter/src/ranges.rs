//! The conditions that the ranges of variables, or of `ticks`, settle.

use fsm_core::{Number, Type, to_float};
use fsm_expression::{Bounds, Comparison, Expression, Kind, Source};
use fsm_template::ast::Variable;

/// What a condition says whatever it reads, if it has only one answer.
#[must_use]
pub fn settled(condition: &Expression, variables: &[Variable]) -> Option<bool> {
    let each = |both: &[Expression; 2]| both.each_ref().map(|it| settled(it, variables));
    let joined = |both, decisive: bool| match each(both) {
        answers if answers.contains(&Some(decisive)) => Some(decisive),
        [first, second] => first.and(second),
    };
    match (&condition.kind, condition.bounds) {
        (_, Bounds(least, most)) if least == most => Some(least != 0),
        _ if condition.window(true).is_none() => Some(false),
        (Kind::Not(inner), _) => settled(inner, variables).map(|it| !it),
        (Kind::And(both), _) => joined(both, false),
        (Kind::Or(both), _) => joined(both, true),
        (Kind::Compare(comparison, both), _) if both[0].ty == Type::Float => {
            compare(*comparison, range(&both[0], variables)?, range(&both[1], variables)?)
        }
        _ => None,
    }
}

/// The least and the greatest value of a float. Arithmetic has none, since it may give NaN.
fn range(float: &Expression, variables: &[Variable]) -> Option<[f64; 2]> {
    match &float.kind {
        &Kind::Constant(Number::Float(value)) => Some([value; 2]),
        Kind::ToFloat(int) => Some([int.bounds.0, int.bounds.1].map(to_float)),
        &Kind::Read(Source::Variable(index)) => match variables[index].range? {
            (Number::Float(low), Number::Float(high)) => Some([low, high]),
            _ => None,
        },
        _ => None,
    }
}

fn compare(comparison: Comparison, left: [f64; 2], right: [f64; 2]) -> Option<bool> {
    let (is_below, is_above) = (left[1] < right[0], left[0] > right[1]);
    let (is_at_most, is_at_least) = (left[1] <= right[0], left[0] >= right[1]);
    let (is_same, is_apart) = (is_at_most && is_at_least, is_below || is_above);
    let (holds, fails) = match comparison {
        Comparison::Less => (is_below, is_at_least),
        Comparison::LessOrEqual => (is_at_most, is_above),
        Comparison::Equal => (is_same, is_apart),
        Comparison::NotEqual => (is_apart, is_same),
        Comparison::GreaterOrEqual => (is_at_least, is_below),
        Comparison::Greater => (is_above, is_at_most),
    };
    (holds || fails).then_some(holds)
}
