//! Conditions that compare one name with a constant. A few values stand for all that such a name can have.

use fsm_core::{Number, Type, floor, to_float};

use crate::tree::{Comparison, Expression, Kind, Source};

/// A comparison of a name with a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    /// What it reads.
    pub source: Source,
    /// The type of that.
    pub ty: Type,
    /// With the name on its left.
    pub comparison: Comparison,
    /// On its right.
    pub constant: Number,
}

impl Probe {
    /// Whether it holds for a value.
    #[must_use]
    pub fn holds(self, value: Number) -> bool {
        let float = |it| match it {
            Number::Float(it) => it,
            other => to_float(other.bits().cast_signed()),
        };
        match (value, self.constant) {
            (Number::Float(_), _) | (_, Number::Float(_)) => {
                self.comparison.holds(float(value), float(self.constant))
            }
            (a, b) => self.comparison.holds(a.bits().cast_signed(), b.bits().cast_signed()),
        }
    }

    /// The values of the name's type that are nearest to the constant, on both sides.
    #[must_use]
    pub fn neighbours(self) -> [Number; 3] {
        let around = |it: i64| [it.saturating_sub(1), it, it.saturating_add(1)].map(Number::Int);
        match (self.ty, self.constant) {
            (Type::Int, Number::Float(it)) => around(floor(it)),
            (_, Number::Float(it)) => [it.next_down(), it, it.next_up()].map(Number::Float),
            (_, Number::Int(it)) => around(it),
            (_, Number::Bool(_)) => [false, true, true].map(Number::Bool),
        }
    }
}

impl Expression {
    /// The same condition, if it is one of those. A bool on its own counts.
    #[must_use]
    pub fn as_probe(&self) -> Option<Probe> {
        let name = |it: &Self| match &it.kind {
            &Kind::Read(source) => Some((source, it.ty)),
            Kind::ToFloat(int) if let Kind::Read(source) = int.kind => Some((source, Type::Int)),
            _ => None,
        };
        let ((source, ty), comparison, constant) = match (&self.kind, self.operands()) {
            (Kind::Read(_), _) if self.ty == Type::Bool => {
                (name(self)?, Comparison::Equal, true.into())
            }
            (&Kind::Compare(comparison, _), [left, right]) => match (&left.kind, &right.kind) {
                (_, &Kind::Constant(constant)) => (name(left)?, comparison, constant),
                (&Kind::Constant(constant), _) => (name(right)?, comparison.flipped(), constant),
                _ => return None,
            },
            _ => return None,
        };
        Some(Probe { source, ty, comparison, constant })
    }

    /// Tells of each part of a condition that is not made of others by `!`, `&&` or `||`.
    pub fn for_each_atom<'a>(&'a self, tell: &mut dyn FnMut(&'a Self)) {
        match self.kind {
            Kind::Not(_) | Kind::And(_) | Kind::Or(_) => {
                self.operands().iter().for_each(|part| part.for_each_atom(tell));
            }
            _ => tell(self),
        }
    }
}

impl Comparison {
    fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::GreaterOrEqual => Self::LessOrEqual,
            Self::Greater => Self::Less,
            Self::Equal | Self::NotEqual => self,
        }
    }
}
