//! Interval arithmetic, which shows that a divisor is not 0, and when a condition on `ticks` can hold.

use crate::tree::{Bounds, Comparison, Expression, Kind, Operator, Source};

impl Bounds {
    pub(crate) fn of_operation(kind: &Kind) -> Self {
        match kind {
            Kind::Not(it) => Self(1 - it.bounds.1, 1 - it.bounds.0),
            Kind::And(both) => both[0].bounds.corners(both[1].bounds, i64::min),
            Kind::Or(both) => both[0].bounds.corners(both[1].bounds, i64::max),
            Kind::Compare(_, both) if both[0].ty == fsm_core::Type::Float => Self::BOOL,
            Kind::Compare(comparison, both) => both[0].bounds.compare(*comparison, both[1].bounds),
            Kind::Negate(it) => Self(it.bounds.1.saturating_neg(), it.bounds.0.saturating_neg()),
            Kind::Abs(it) => it.bounds.abs(),
            Kind::Random(both) => Self(both[0].bounds.0, both[0].bounds.1.max(both[1].bounds.1)),
            Kind::Arithmetic(Operator::Remainder, both) => both[0].bounds.remainder(both[1].bounds),
            Kind::Arithmetic(operator, both) => {
                both[0].bounds.corners(both[1].bounds, |a, b| operator.on_ints(a, b))
            }
            _ => Self::ANY,
        }
    }

    /// For an operation that only rises or only falls with each operand.
    fn corners(self, other: Self, operation: impl Fn(i64, i64) -> i64) -> Self {
        let corners = [(self.0, other.0), (self.0, other.1), (self.1, other.0), (self.1, other.1)];
        let values = corners.map(|(a, b)| operation(a, b));
        values
            .into_iter()
            .fold(Self(i64::MAX, i64::MIN), |all, it| Self(all.0.min(it), all.1.max(it)))
    }

    fn abs(self) -> Self {
        let (a, b) = (self.0.saturating_abs(), self.1.saturating_abs());
        Self(if self.contains(0) { 0 } else { a.min(b) }, a.max(b))
    }

    /// It has the sign of the dividend, and is smaller than either.
    fn remainder(self, divisor: Self) -> Self {
        let most =
            divisor.0.unsigned_abs().max(divisor.1.unsigned_abs()).saturating_sub(1).cast_signed();
        Self(self.0.clamp(-most, 0), self.1.clamp(0, most))
    }

    fn compare(self, comparison: Comparison, other: Self) -> Self {
        let holds = |a: i64, b: i64| i64::from(comparison.holds(a, b));
        let may_be_equal = self.0 <= other.1 && other.0 <= self.1;
        let Self(least, most) = self.corners(other, holds);
        if may_be_equal {
            Self(least.min(holds(0, 0)), most.max(holds(0, 0)))
        } else {
            Self(least, most)
        }
    }
}

impl Expression {
    /// The first and the last value of `ticks` at which a condition may come to `answer`. Nothing, if there is none.
    #[must_use]
    pub fn window(&self, answer: bool) -> Option<Bounds> {
        let is_ticks = |it: &Self| it.kind == Kind::Read(Source::Ticks);
        let Bounds(first, last) = match (&self.kind, self.operands()) {
            (Kind::Not(inner), _) => inner.window(!answer)?,
            (Kind::And(_) | Kind::Or(_), [a, b]) => {
                let needs_both = matches!(self.kind, Kind::And(_)) == answer;
                match (a.window(answer), b.window(answer)) {
                    (Some(a), Some(b)) if needs_both => Bounds(a.0.max(b.0), a.1.min(b.1)),
                    (Some(a), Some(b)) => Bounds(a.0.min(b.0), a.1.max(b.1)),
                    (a, b) => a.or(b).filter(|_| !needs_both)?,
                }
            }
            (Kind::Compare(comparison, _), [a, b]) if is_ticks(a) || is_ticks(b) => {
                let (Bounds(low, high), side) =
                    if is_ticks(a) { (b.bounds, 1) } else { (a.bounds, -1) };
                let [below, at, above] =
                    [-side, 0, side].map(|it| comparison.holds(it, 0) == answer);
                let first = if below { 0 } else { low.saturating_add((!at).into()) };
                Bounds(
                    first.max(0),
                    if above { i64::MAX } else { high.saturating_sub((!at).into()) },
                )
            }
            _ => Bounds(0, i64::MAX),
        };
        (first <= last).then_some(Bounds(first, last))
    }
}
