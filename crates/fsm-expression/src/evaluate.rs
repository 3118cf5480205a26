//! Working out a value. Each is held in 64 bits, as [`Number::bits`](fsm_core::Number::bits) gives them.

use fsm_core::{Type, floor, round};

use crate::tree::{Comparison, Expression, Kind, Operator, Source};

/// Where an expression gets what it does not hold itself.
pub trait Sources {
    /// The bits of a name's value.
    fn read(&mut self, source: Source) -> u64;

    /// As [`random`](fsm_core::random).
    fn random(&mut self, low: i64, high: i64) -> i64;
}

/// For an expression that draws nothing.
pub(crate) struct Given<'a>(pub(crate) &'a dyn Fn(Source) -> u64);

impl Sources for Given<'_> {
    fn read(&mut self, source: Source) -> u64 {
        self.0(source)
    }

    fn random(&mut self, low: i64, _: i64) -> i64 {
        low
    }
}

impl Expression {
    /// The bits of its value.
    // Most operands are names or constants, which then cost no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn evaluate(&self, sources: &mut impl Sources) -> u64 {
        match self.kind {
            Kind::Constant(value) => value.bits(),
            Kind::Read(source) => sources.read(source),
            _ => self.operate(sources),
        }
    }

    /// Whether a condition that draws nothing holds, given the bits of what it reads.
    pub fn holds_for(&self, read: &dyn Fn(Source) -> u64) -> bool {
        self.evaluate(&mut Given(read)) != 0
    }

    #[inline(never)]
    fn operate(&self, sources: &mut impl Sources) -> u64 {
        let (int, float) = (u64::cast_signed, f64::from_bits);
        let is_float = |it: &Self| it.ty == Type::Float;
        match &self.kind {
            Kind::Compare(comparison, both) => {
                let (a, b) = (both[0].evaluate(sources), both[1].evaluate(sources));
                u64::from(if is_float(&both[0]) {
                    comparison.holds(float(a), float(b))
                } else {
                    comparison.holds(int(a), int(b))
                })
            }
            Kind::Arithmetic(operator, both) => {
                let (a, b) = (both[0].evaluate(sources), both[1].evaluate(sources));
                if is_float(self) {
                    operator.on_floats(float(a), float(b)).to_bits()
                } else {
                    operator.on_ints(int(a), int(b)).cast_unsigned()
                }
            }
            Kind::And(both) => {
                u64::from(both[0].evaluate(sources) != 0 && both[1].evaluate(sources) != 0)
            }
            Kind::Or(both) => {
                u64::from(both[0].evaluate(sources) != 0 || both[1].evaluate(sources) != 0)
            }
            Kind::Random(both) => {
                let (low, high) = (both[0].evaluate(sources), both[1].evaluate(sources));
                sources.random(int(low), int(high)).cast_unsigned()
            }
            Kind::Not(it) => u64::from(it.evaluate(sources) == 0),
            Kind::Negate(it) if is_float(it) => (-float(it.evaluate(sources))).to_bits(),
            Kind::Negate(it) => int(it.evaluate(sources)).saturating_neg().cast_unsigned(),
            Kind::Abs(it) if is_float(it) => float(it.evaluate(sources)).abs().to_bits(),
            Kind::Abs(it) => int(it.evaluate(sources)).saturating_abs().cast_unsigned(),
            Kind::Floor(it) => floor(float(it.evaluate(sources))).cast_unsigned(),
            Kind::Round(it) => round(float(it.evaluate(sources))).cast_unsigned(),
            Kind::ToFloat(it) => fsm_core::to_float(int(it.evaluate(sources))).to_bits(),
            Kind::Constant(_) | Kind::Read(_) => self.evaluate(sources),
        }
    }
}

impl Operator {
    #[inline]
    pub(crate) fn on_ints(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.saturating_add(b),
            Self::Subtract => a.saturating_sub(b),
            Self::Multiply => a.saturating_mul(b),
            Self::Divide => fsm_core::divide(a, b),
            Self::Remainder => fsm_core::remainder(a, b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
        }
    }

    #[inline]
    fn on_floats(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a % b,
            Self::Min => fsm_core::min(a, b),
            Self::Max => fsm_core::max(a, b),
        }
    }
}

impl Comparison {
    #[inline]
    pub(crate) fn holds<T: PartialOrd + Copy>(self, a: T, b: T) -> bool {
        match self {
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Equal => a == b,
            Self::NotEqual => a != b,
            Self::GreaterOrEqual => a >= b,
            Self::Greater => a > b,
        }
    }
}
