//! Whatever a random expression comes to lies within its bounds, so no divisor is ever 0.

use fastrand::Rng;
use fsm_core::Type;
use fsm_expression::{Bounds, Expression, Kind, Mistake, Operator, Source, Sources, parse};

const NAMES: [&str; 3] = ["a", "b", "c"];
const EDGES: [i64; 6] = [i64::MIN, i64::MIN + 1, -(1 << 32), 1 << 32, i64::MAX - 1, i64::MAX];

struct Sample {
    values: [i64; NAMES.len()],
    generator: u64,
}

impl Sources for Sample {
    fn read(&mut self, source: Source) -> u64 {
        let Source::Variable(index) = source else { panic!("there are only variables") };
        self.values[index].cast_unsigned()
    }

    fn random(&mut self, low: i64, high: i64) -> i64 {
        fsm_core::random(&mut self.generator, low, high)
    }
}

#[test]
fn every_value_lies_within_the_bounds() {
    let mut divisions = 0;
    for seed in 0..8000 {
        let rng = &mut Rng::with_seed(seed);
        let ranges = NAMES.map(|_| range(rng));
        let (text, ty) =
            if rng.bool() { (int(rng, 3), Type::Int) } else { (bool(rng, 2), Type::Bool) };
        let mut scope = |name: &str, _| {
            let index = NAMES.iter().position(|&it| it == name)?;
            Some(Expression::read(Source::Variable(index), Type::Int, ranges[index]))
        };
        match parse(&text, ty, &mut scope) {
            Ok(parsed) => {
                divisions += usize::from(parsed.expression.mentions(is_division));
                for _ in 0..10 {
                    let values = ranges.map(|range| within(rng, range));
                    let sample = &mut Sample { values, generator: rng.u64(..) };
                    assert!(
                        is_sound(&parsed.expression, sample),
                        "{text} at {values:?} of {ranges:?}"
                    );
                }
            }
            Err(error) => assert_eq!(error.mistake, Mistake::DivisionByZero, "{text}"),
        }
    }
    assert!(divisions > 1000, "only {divisions} expressions divide");
}

fn is_division(kind: &Kind) -> bool {
    matches!(kind, Kind::Arithmetic(Operator::Divide | Operator::Remainder, _))
}

fn is_sound(expression: &Expression, sample: &mut Sample) -> bool {
    let (value, operands) = (expression.evaluate(sample).cast_signed(), expression.operands());
    let divides_by_zero = is_division(&expression.kind) && operands[1].evaluate(sample) == 0;
    (expression.ty == Type::Float || expression.bounds.contains(value) && !divides_by_zero)
        && operands.iter().all(|operand| is_sound(operand, sample))
}

fn number(rng: &mut Rng) -> i64 {
    if rng.u8(..5) == 0 { EDGES[rng.usize(..EDGES.len())] } else { rng.i64(-6..=6) }
}

fn range(rng: &mut Rng) -> Bounds {
    let (a, b) = (number(rng), number(rng));
    Bounds(a.min(b), a.max(b))
}

/// Mostly an end, or a number near 0.
fn within(rng: &mut Rng, Bounds(low, high): Bounds) -> i64 {
    [low, high, number(rng).clamp(low, high), rng.i64(low..=high)][rng.usize(..4)]
}

fn pick(rng: &mut Rng, words: &[&'static str]) -> &'static str {
    words[rng.usize(..words.len())]
}

fn int(rng: &mut Rng, depth: u8) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        return if rng.u8(..3) == 0 { number(rng).to_string() } else { pick(rng, &NAMES).into() };
    };
    let (a, b) = (int(rng, depth), int(rng, depth));
    match rng.u8(..12) {
        0..5 => format!("({a} {} {b})", pick(rng, &["+", "-", "*", "/", "%"])),
        5..8 => format!("{}({a}, {b})", pick(rng, &["min", "max", "random"])),
        8 | 9 => format!("{}({a})", pick(rng, &["-", "abs"])),
        10 => format!("{}({a} * 0.5)", pick(rng, &["floor", "round"])),
        _ => a,
    }
}

fn bool(rng: &mut Rng, depth: u8) -> String {
    let comparison = pick(rng, &["<", "<=", "==", "!=", ">=", ">"]);
    match rng.u8(..if depth == 0 { 2 } else { 6 }) {
        0 => format!("({} {comparison} {})", int(rng, 1), int(rng, 0)),
        1 => format!("({} {comparison} {})", int(rng, 0), pick(rng, &["0.5", "a", "b"])),
        2 => format!("!{}", bool(rng, depth - 1)),
        _ => format!(
            "({} {} {})",
            bool(rng, depth - 1),
            pick(rng, &["&&", "||", "==", "!="]),
            bool(rng, depth - 1)
        ),
    }
}
