//! Building operations from their operands, if the types allow it.

use std::ops::Range;

use fsm_core::{Number, Type};

use crate::error::{Error, Mistake};
use crate::evaluate::Given;
use crate::tree::{Bounds, Comparison, Expression, Kind, Operator};

/// An expression, and what is known of how it was written.
pub(crate) struct Operand {
    pub(crate) expression: Expression,
    pub(crate) range: Range<usize>,
    pub(crate) depth: usize,
    /// The place of a quotient of ints that its value comes from.
    pub(crate) quotient: Option<Range<usize>>,
}

pub(crate) type Built = Result<Operand, Error>;

/// Builds operations, and notes each quotient of ints that meets a float.
#[derive(Default)]
pub(crate) struct Typer {
    pub(crate) truncations: Vec<Range<usize>>,
}

impl Operand {
    pub(crate) fn leaf(expression: Expression, range: Range<usize>) -> Self {
        Self { expression, range, depth: 1, quotient: None }
    }

    pub(crate) fn mismatch(&self, expected: &str) -> Error {
        let found = self.expression.ty.with_article();
        let error = Error::new(
            Mistake::TypeMismatch,
            &self.range,
            format!("this is {found}, where {expected} is needed"),
        );
        match (self.expression.ty, expected) {
            (Type::Float, "an int") => error.with_help("use `round(…)` or `floor(…)`"),
            (_, "a bool") => error.with_help("compare it, as in `… > 0`"),
            _ => error,
        }
    }

    fn number(self) -> Built {
        if self.expression.ty == Type::Bool { Err(self.mismatch("a number")) } else { Ok(self) }
    }

    fn wrap(self, kind: fn(Box<Expression>) -> Kind, ty: Type) -> Self {
        Self {
            expression: operation(kind(Box::new(self.expression)), ty),
            depth: self.depth + 1,
            ..self
        }
    }

    fn join(self, other: Self, kind: impl FnOnce(Box<[Expression; 2]>) -> Kind, ty: Type) -> Self {
        Self {
            expression: operation(kind(Box::new([self.expression, other.expression])), ty),
            range: self.range.start..other.range.end,
            depth: self.depth.max(other.depth) + 1,
            quotient: self.quotient.or(other.quotient).filter(|_| ty == Type::Int),
        }
    }
}

/// One on nothing but constants is a constant.
fn operation(kind: Kind, ty: Type) -> Expression {
    let bounds = if ty == Type::Float { Bounds::ANY } else { Bounds::of_operation(&kind) };
    let expression = Expression { kind, ty, bounds };
    let is_constant = |it: &Expression| matches!(it.kind, Kind::Constant(_));
    if expression.operands().iter().all(is_constant) && !expression.draws() {
        let bits = expression.evaluate(&mut Given(&|_| 0));
        return Expression::constant(Number::from_bits(ty, bits));
    }
    expression
}

impl Typer {
    /// Only an int becomes a float.
    pub(crate) fn convert(&mut self, mut operand: Operand, ty: Type) -> Built {
        match (operand.expression.ty, ty) {
            (found, _) if found == ty => Ok(operand),
            (Type::Int, Type::Float) => {
                self.truncations.extend(operand.quotient.take());
                Ok(operand.wrap(Kind::ToFloat, ty))
            }
            _ => Err(operand.mismatch(ty.with_article())),
        }
    }

    fn numbers(&mut self, a: Operand, b: Operand) -> Result<(Operand, Operand), Error> {
        let (a, b) = (a.number()?, b.number()?);
        let ty = if a.expression.ty == Type::Float { Type::Float } else { b.expression.ty };
        Ok((self.convert(a, ty)?, self.convert(b, ty)?))
    }

    pub(crate) fn not(&mut self, operand: Operand) -> Built {
        Ok(self.convert(operand, Type::Bool)?.wrap(Kind::Not, Type::Bool))
    }

    /// An operation that keeps the type of its number.
    pub(crate) fn sign(kind: fn(Box<Expression>) -> Kind, operand: Operand) -> Built {
        let ty = operand.expression.ty;
        Ok(operand.number()?.wrap(kind, ty))
    }

    /// An operation that makes an int of a float. A quotient of ints has lost its fraction by then.
    pub(crate) fn whole(kind: fn(Box<Expression>) -> Kind, operand: Operand) -> Built {
        let operand = Operand { quotient: None, ..operand.number()? };
        Ok(if operand.expression.ty == Type::Int { operand } else { operand.wrap(kind, Type::Int) })
    }

    pub(crate) fn arithmetic(&mut self, operator: Operator, a: Operand, b: Operand) -> Built {
        let (a, b) = self.numbers(a, b)?;
        let (ty, divisor) = (a.expression.ty, b.expression.bounds);
        if ty == Type::Int
            && matches!(operator, Operator::Divide | Operator::Remainder)
            && divisor.contains(0)
        {
            let error = Error::new(Mistake::DivisionByZero, &b.range, "this divisor can be 0");
            return Err(
                error.with_help("give the variable a `range` without 0, or write `max(…, 1)`")
            );
        }
        let mut joined = a.join(b, |both| Kind::Arithmetic(operator, both), ty);
        if ty == Type::Int && operator == Operator::Divide {
            joined.quotient = Some(joined.range.clone());
        }
        Ok(joined)
    }

    pub(crate) fn compare(&mut self, comparison: Comparison, a: Operand, b: Operand) -> Built {
        let (a, b) = if a.expression.ty == Type::Bool
            && matches!(comparison, Comparison::Equal | Comparison::NotEqual)
        {
            (a, self.convert(b, Type::Bool)?)
        } else {
            self.numbers(a, b)?
        };
        Ok(a.join(b, |both| Kind::Compare(comparison, both), Type::Bool))
    }

    /// An operation whose operands and value all have one type.
    pub(crate) fn uniform(
        &mut self,
        kind: fn(Box<[Expression; 2]>) -> Kind,
        ty: Type,
        a: Operand,
        b: Operand,
    ) -> Built {
        Ok(self.convert(a, ty)?.join(self.convert(b, ty)?, kind, ty))
    }
}
