//! An expression whose names are resolved and whose types are checked.

use fsm_core::{Number, Type};

/// An expression. The operands of each operation have one type.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    /// What it does.
    pub kind: Kind,
    /// The type of its value.
    pub ty: Type,
    /// What an int or a bool can come to.
    pub bounds: Bounds,
}

/// What an [`Expression`] does.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the manual describes each")]
pub enum Kind {
    /// A literal, a parameter, or an operation on nothing but those.
    Constant(Number),
    Read(Source),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    Abs(Box<Expression>),
    Floor(Box<Expression>),
    Round(Box<Expression>),
    /// An int that meets a float.
    ToFloat(Box<Expression>),
    Arithmetic(Operator, Box<[Expression; 2]>),
    Compare(Comparison, Box<[Expression; 2]>),
    And(Box<[Expression; 2]>),
    Or(Box<[Expression; 2]>),
    Random(Box<[Expression; 2]>),
}

/// What a name stands for, in the numbers of whoever gave the [`Scope`](crate::Scope).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A variable.
    Variable(usize),
    /// A field of the signal that is being handled.
    Field(usize),
    /// An input, which the host supplies on each reading.
    Input(usize),
    /// The ticks since the state was entered.
    Ticks,
}

/// An operation from two numbers to one of their type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are Rust's")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

/// An operation from two values to a bool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are Rust's")]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

/// The least and the greatest value of an int, or of a bool as 0 or 1. They say nothing of a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds(pub i64, pub i64);

impl Bounds {
    /// Any int.
    pub const ANY: Self = Self(i64::MIN, i64::MAX);
    /// Either bool.
    pub const BOOL: Self = Self(0, 1);

    fn of(value: Number) -> Self {
        match value {
            Number::Bool(value) => Self(value.into(), value.into()),
            Number::Int(value) => Self(value, value),
            Number::Float(_) => Self::ANY,
        }
    }

    /// Whether a value lies within them.
    #[must_use]
    pub fn contains(self, value: i64) -> bool {
        (self.0..=self.1).contains(&value)
    }
}

impl Expression {
    /// A literal or a parameter.
    #[must_use]
    pub fn constant(value: Number) -> Self {
        Self { kind: Kind::Constant(value), ty: value.ty(), bounds: Bounds::of(value) }
    }

    /// A reading. An int's is within `bounds`.
    #[must_use]
    pub fn read(source: Source, ty: Type, bounds: Bounds) -> Self {
        Self {
            kind: Kind::Read(source),
            ty,
            bounds: if ty == Type::Bool { Bounds::BOOL } else { bounds },
        }
    }

    /// Its operands, in the order they are evaluated.
    #[must_use]
    pub fn operands(&self) -> &[Self] {
        match &self.kind {
            Kind::Constant(_) | Kind::Read(_) => &[],
            Kind::Not(it)
            | Kind::Negate(it)
            | Kind::Abs(it)
            | Kind::Floor(it)
            | Kind::Round(it)
            | Kind::ToFloat(it) => std::slice::from_ref(it),
            Kind::Arithmetic(_, both)
            | Kind::Compare(_, both)
            | Kind::And(both)
            | Kind::Or(both)
            | Kind::Random(both) => &both[..],
        }
    }

    /// Whether it, or any part of it, is of a kind that `test` accepts.
    pub fn mentions(&self, test: fn(&Kind) -> bool) -> bool {
        test(&self.kind) || self.operands().iter().any(|part| part.mentions(test))
    }

    /// Tells of each variable that it reads.
    pub fn for_each_variable(&self, tell: &mut dyn FnMut(usize)) {
        if let Kind::Read(Source::Variable(variable)) = self.kind {
            tell(variable);
        }
        for part in self.operands() {
            part.for_each_variable(tell);
        }
    }

    /// Whether it draws from the machine's generator.
    #[must_use]
    pub fn draws(&self) -> bool {
        self.mentions(|kind| matches!(kind, Kind::Random(_)))
    }

    /// Whether it reads `ticks`.
    #[must_use]
    pub fn reads_ticks(&self) -> bool {
        self.mentions(|kind| matches!(kind, Kind::Read(Source::Ticks)))
    }

    /// Whether it depends on nothing but variables and `ticks`.
    #[must_use]
    pub fn is_closed(&self) -> bool {
        !self.mentions(|kind| {
            matches!(kind, Kind::Random(_) | Kind::Read(Source::Field(_) | Source::Input(_)))
        })
    }

    /// What `ticks` is compared with, if that is all that is done with it. The value can then only change on the tick
    /// that is equal to one of these, or on the next.
    #[must_use]
    pub fn thresholds(&self) -> Option<Vec<&Self>> {
        let is_ticks = |it: &Self| it.kind == Kind::Read(Source::Ticks);
        match (&self.kind, self.operands()) {
            (Kind::Compare(..), [ticks, other] | [other, ticks])
                if is_ticks(ticks) && !other.reads_ticks() =>
            {
                Some(vec![other])
            }
            _ if is_ticks(self) => None,
            (_, operands) => {
                Some(operands.iter().map(Self::thresholds).collect::<Option<Vec<_>>>()?.concat())
            }
        }
    }
}
