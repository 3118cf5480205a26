//! From text to an expression, by precedence climbing.

use std::ops::Range;

use fsm_core::{Number, Type};

use crate::error::{Error, Mistake};
use crate::token::{is_in_name, tokens};
use crate::tree::{Comparison, Expression, Kind, Operator, Source};
use crate::typing::{Built, Operand, Typer};

/// The most names, numbers and symbols in one expression.
pub const MAX_TOKENS: usize = 512;

/// The most operations and parentheses that lie inside each other.
pub const MAX_DEPTH: usize = 48;

/// Gives the meaning of a name, which stands at these bytes of the text.
pub type Scope<'a> = &'a mut dyn FnMut(&str, Range<usize>) -> Option<Expression>;

/// An expression that has no errors.
#[derive(Debug)]
pub struct Parsed {
    /// For an assignment, the new value.
    pub expression: Expression,
    /// The variable that an assignment sets.
    pub target: Option<usize>,
    /// The bytes of each quotient of ints that meets a float.
    pub truncations: Vec<Range<usize>>,
}

/// Whether an expression could use this word as a name of its own.
#[must_use]
pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
        && word.chars().all(is_in_name)
        && !["true", "false"].contains(&word)
}

/// Reads an expression whose value has this type, or can be given it.
///
/// # Errors
///
/// The first mistake in it.
pub fn parse(text: &str, ty: Type, scope: Scope<'_>) -> Result<Parsed, Error> {
    let mut parser = Parser::new(text, scope)?;
    let operand = parser.binary(0)?;
    parser.finish(operand, ty, None)
}

/// Reads a variable, then `=`, `+=`, `-=` or `*=`, and then an expression.
///
/// # Errors
///
/// The first mistake in it.
pub fn parse_assignment(text: &str, scope: Scope<'_>) -> Result<Parsed, Error> {
    let mut parser = Parser::new(text, scope)?;
    let first = parser.peek();
    let target = parser.primary()?;
    // `floor` of an int is that int, but it is no place.
    let is_bare = target.range.len() == first.len();
    let (&Expression { kind: Kind::Read(Source::Variable(variable)), ty, .. }, true) =
        (&target.expression, is_bare)
    else {
        let message =
            format!("`{}` is no variable, so it cannot be set", &text[target.range.clone()]);
        return Err(Error::new(Mistake::Invalid, &target.range, message)
            .with_help("only what `vars` declares can"));
    };
    let operator = match parser.peek() {
        "=" => None,
        "+=" => Some(Operator::Add),
        "-=" => Some(Operator::Subtract),
        "*=" => Some(Operator::Multiply),
        _ => return Err(parser.expected("`=`, `+=`, `-=` or `*=`")),
    };
    parser.advance();
    let (name, mut value) = (&text[target.range.clone()], parser.binary(0)?);
    if (ty, value.expression.ty) == (Type::Int, Type::Float) && parser.peek().is_empty() {
        let message = format!("`{name}` is an int, and this is a float");
        return Err(Error::new(Mistake::TypeMismatch, &value.range, message).with_help(
            "give the variable a start such as `0.0`, or assign `round(…)` or `floor(…)` of its new value",
        ));
    }
    if let Some(operator) = operator {
        let range = value.range.clone();
        value = Operand { range, ..parser.typer.arithmetic(operator, target, value)? };
    }
    parser.finish(value, ty, Some(variable))
}

#[derive(Clone, Copy)]
enum Infix {
    Or,
    And,
    Compare(Comparison),
    Arithmetic(Operator),
}

const COMPARISON: u8 = 3;

/// An operator, after its precedence.
fn infix(symbol: &str) -> Option<(u8, Infix)> {
    Some(match symbol {
        "||" => (1, Infix::Or),
        "&&" => (2, Infix::And),
        "<" => (COMPARISON, Infix::Compare(Comparison::Less)),
        "<=" => (COMPARISON, Infix::Compare(Comparison::LessOrEqual)),
        "==" => (COMPARISON, Infix::Compare(Comparison::Equal)),
        "!=" => (COMPARISON, Infix::Compare(Comparison::NotEqual)),
        ">=" => (COMPARISON, Infix::Compare(Comparison::GreaterOrEqual)),
        ">" => (COMPARISON, Infix::Compare(Comparison::Greater)),
        "+" => (4, Infix::Arithmetic(Operator::Add)),
        "-" => (4, Infix::Arithmetic(Operator::Subtract)),
        "*" => (5, Infix::Arithmetic(Operator::Multiply)),
        "/" => (5, Infix::Arithmetic(Operator::Divide)),
        "%" => (5, Infix::Arithmetic(Operator::Remainder)),
        _ => return None,
    })
}

struct Parser<'a, 's> {
    text: &'a str,
    /// The next one is last.
    tokens: Vec<Range<usize>>,
    scope: Scope<'s>,
    typer: Typer,
    nesting: usize,
}

impl<'a, 's> Parser<'a, 's> {
    fn new(text: &'a str, scope: Scope<'s>) -> Result<Self, Error> {
        let mut tokens: Vec<_> = tokens(text).take(MAX_TOKENS + 1).collect();
        if let Some(surplus) = tokens.get(MAX_TOKENS) {
            let message =
                format!("this expression has more than {MAX_TOKENS} names, numbers and symbols");
            return Err(Error::new(Mistake::TooLarge, surplus, message));
        }
        tokens.reverse();
        Ok(Self { text, tokens, scope, typer: Typer::default(), nesting: 0 })
    }

    fn finish(
        mut self,
        operand: Operand,
        ty: Type,
        target: Option<usize>,
    ) -> Result<Parsed, Error> {
        let help = match self.peek() {
            "" => {
                let Operand { expression, .. } = self.typer.convert(operand, ty)?;
                return Ok(Parsed { expression, target, truncations: self.typer.truncations });
            }
            "=" => Some("to compare, write `==`"),
            "and" | "or" | "&" | "|" => Some("conditions are joined with `&&` and `||`"),
            ";" | "," => Some("for several actions, write a list of them"),
            _ => None,
        };
        Err(Error { help, ..self.expected("an operator") })
    }

    /// It is empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.last().map_or("", |token| &self.text[token.clone()])
    }

    fn advance(&mut self) -> Range<usize> {
        self.tokens.pop().unwrap_or_default()
    }

    fn expected(&self, what: &str) -> Error {
        let Some(token) = self.tokens.last() else {
            let last = tokens(self.text).last().unwrap_or_default();
            return Error::new(
                Mistake::Invalid,
                &last,
                format!("the expression ends where {what} should follow"),
            );
        };
        Error::new(
            Mistake::Invalid,
            token,
            format!("expected {what}, but this is `{}`", self.peek()),
        )
    }

    fn require(&mut self, symbol: &str) -> Result<Range<usize>, Error> {
        if self.peek() == symbol {
            Ok(self.advance())
        } else {
            Err(self.expected(&format!("`{symbol}`")))
        }
    }

    /// Operands, and the operators between them that bind more tightly than `outer`.
    fn binary(&mut self, outer: u8) -> Built {
        let mut left = self.unary()?;
        while let Some((precedence, operator)) = infix(self.peek()).filter(|it| it.0 > outer) {
            self.advance();
            let right = self.binary(precedence)?;
            if precedence == COMPARISON && infix(self.peek()).is_some_and(|it| it.0 == COMPARISON) {
                let error =
                    Error::new(Mistake::Invalid, &self.advance(), "comparisons cannot be chained");
                return Err(error.with_help("write `a < b && b < c`"));
            }
            left = match operator {
                Infix::Or => self.typer.uniform(Kind::Or, Type::Bool, left, right),
                Infix::And => self.typer.uniform(Kind::And, Type::Bool, left, right),
                Infix::Compare(comparison) => self.typer.compare(comparison, left, right),
                Infix::Arithmetic(operator) => self.typer.arithmetic(operator, left, right),
            }?;
            require_shallow(left.depth, &left.range)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Built {
        self.nesting += 1;
        let (symbol, first) = (self.peek(), self.tokens.last().cloned().unwrap_or_default());
        require_shallow(self.nesting, &first)?;
        let operand = if ["!", "-"].contains(&symbol) {
            self.advance();
            let operand = match symbol {
                "-" if self.peek().starts_with(|first: char| first.is_ascii_digit()) => {
                    self.number("-")
                }
                "-" => Typer::sign(Kind::Negate, self.unary()?),
                _ => self.unary().and_then(|operand| self.typer.not(operand)),
            }?;
            Operand { range: first.start..operand.range.end, ..operand }
        } else {
            self.primary()?
        };
        self.nesting -= 1;
        require_shallow(operand.depth, &operand.range)?;
        Ok(operand)
    }

    fn primary(&mut self) -> Built {
        match self.peek() {
            "(" => {
                let (open, inner, close) = (self.advance(), self.binary(0)?, self.require(")")?);
                Ok(Operand { range: open.start..close.end, ..inner })
            }
            word @ ("true" | "false") => Ok(Operand::leaf(
                Expression::constant(Number::Bool(word == "true")),
                self.advance(),
            )),
            word if word.starts_with(|first: char| first.is_ascii_digit()) => self.number(""),
            word if is_name(word) => {
                let range = self.advance();
                if self.peek() == "(" {
                    return self.call(word, range);
                }
                let unknown = || {
                    Error::new(
                        Mistake::UnknownName,
                        &range,
                        format!("nothing here is named `{word}`"),
                    )
                };
                Ok(Operand::leaf((self.scope)(word, range.clone()).ok_or_else(unknown)?, range))
            }
            _ => Err(self.expected("a name or a number")),
        }
    }

    fn number(&mut self, sign: &str) -> Built {
        let (written, range) = (self.peek(), self.advance());
        let digits = format!("{sign}{}", written.replace('_', ""));
        let invalid =
            |problem| Error::new(Mistake::Invalid, &range, format!("`{sign}{written}` {problem}"));
        let float: f64 = digits.parse().map_err(|_| invalid("is no number"))?;
        let value = if digits.contains(['.', 'e', 'E']) {
            float.is_finite().then_some(Number::Float(float))
        } else {
            digits.parse().ok().map(Number::Int)
        };
        let value = value.ok_or_else(|| invalid("does not fit in 64 bits"))?;
        Ok(Operand::leaf(Expression::constant(value), range))
    }

    fn call(&mut self, name: &str, range: Range<usize>) -> Built {
        self.advance();
        let operand = match name {
            "abs" => Typer::sign(Kind::Abs, self.binary(0)?),
            "floor" => Typer::whole(Kind::Floor, self.binary(0)?),
            "round" => Typer::whole(Kind::Round, self.binary(0)?),
            "min" | "max" | "random" => {
                let (a, _, b) = (self.binary(0)?, self.require(",")?, self.binary(0)?);
                match name {
                    "min" => self.typer.arithmetic(Operator::Min, a, b),
                    "max" => self.typer.arithmetic(Operator::Max, a, b),
                    _ => self.typer.uniform(Kind::Random, Type::Int, a, b),
                }
            }
            _ => {
                let error = Error::new(
                    Mistake::UnknownFunction,
                    &range,
                    format!("there is no function `{name}`"),
                );
                Err(error.with_help("there are `min`, `max`, `abs`, `floor`, `round` and `random`"))
            }
        }?;
        Ok(Operand { range: range.start..self.require(")")?.end, ..operand })
    }
}

fn require_shallow(depth: usize, range: &Range<usize>) -> Result<(), Error> {
    let message = || format!("this expression is more than {MAX_DEPTH} operations deep");
    if depth > MAX_DEPTH { Err(Error::new(Mistake::TooLarge, range, message())) } else { Ok(()) }
}
