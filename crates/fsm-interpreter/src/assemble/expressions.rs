//! Assembling expressions. The commonest forms get instructions of their own.

use fsm_core::{CellKind, Number, StateId, Type};
use fsm_expression::{Comparison, Expression, Kind, Operator, Source};
use fsm_template::ast::{Formula, HookId};

use super::{Assembler, narrow};
use crate::abstraction::Tracking;
use crate::code::{Addition, Instruction, Label, Linked};

/// An int variable and a constant.
fn variable_and_constant(both: &[Expression; 2]) -> Option<(usize, i64)> {
    match (&both[0].kind, &both[1].kind) {
        (&Kind::Read(Source::Variable(variable)), &Kind::Constant(Number::Int(constant))) => {
            Some((variable, constant))
        }
        _ => None,
    }
}

/// The operands of a `+` or a `-`, and between them whether it is a `-`.
fn sum(expression: &Expression) -> Option<(&Expression, bool, &Expression)> {
    match &expression.kind {
        Kind::Arithmetic(operator @ (Operator::Add | Operator::Subtract), both) => {
            Some((&both[0], *operator == Operator::Subtract, &both[1]))
        }
        _ => None,
    }
}

impl<'a> Assembler<'a> {
    pub(super) fn link_variables(&mut self) {
        let bases = self.code.bases;
        let variables = self.chart.shape().variables.iter();
        self.code.variables = variables.map(|it| bases.at(it.ty().cell_kind(), it.cell)).collect();
        self.code.random = bases.at(CellKind::Word, self.chart.sizes().random.unwrap_or_default());
    }

    /// The expression that a hook is, and the word of its state's clock.
    pub(super) fn formula(&self, hook: HookId) -> Option<(&'a Formula, u32)> {
        let template = self.chart.template();
        let clock = self.code.clock_of(self.chart.shape(), template.hooks[hook.0].state);
        Some((template.formula(hook)?, clock))
    }

    pub(super) fn link(&mut self, expression: &Expression, clock: u32) -> u32 {
        self.code.formulas.push(Linked { expression: expression.clone(), clock });
        narrow(self.code.formulas.len() - 1)
    }

    pub(super) fn holds(
        &mut self,
        (expression, state): (&Expression, StateId),
        clock: u32,
        then: Label,
        otherwise: Label,
    ) -> Label {
        if let Some(label) = self.abstract_atom((expression, state), clock, then, otherwise) {
            return label;
        }
        let instruction = match &expression.kind {
            Kind::Not(inner) => return self.holds((inner, state), clock, otherwise, then),
            Kind::And(both) => {
                let second = self.holds((&both[1], state), clock, then, otherwise);
                return self.holds((&both[0], state), clock, second, otherwise);
            }
            Kind::Or(both) => {
                let second = self.holds((&both[1], state), clock, then, otherwise);
                return self.holds((&both[0], state), clock, then, second);
            }
            &Kind::Read(Source::Variable(variable)) => {
                Instruction::IsSet { cell: self.code.variables[variable] }
            }
            Kind::Compare(comparison, both)
                if let Some((variable, constant)) = variable_and_constant(both) =>
            {
                let (low, high, is_inside) = match comparison {
                    Comparison::LessOrEqual | Comparison::Greater => {
                        (i64::MIN, constant, *comparison == Comparison::LessOrEqual)
                    }
                    Comparison::GreaterOrEqual | Comparison::Less => {
                        (constant, i64::MAX, *comparison == Comparison::GreaterOrEqual)
                    }
                    Comparison::Equal | Comparison::NotEqual => {
                        (constant, constant, *comparison == Comparison::Equal)
                    }
                };
                let (inside, outside) =
                    if is_inside { (then, otherwise) } else { (otherwise, then) };
                return self.branch(
                    Instruction::IsBetween {
                        cell: self.code.variables[variable],
                        low: low.cast_unsigned(),
                        span: high.abs_diff(low),
                    },
                    inside,
                    outside,
                );
            }
            _ => Instruction::Holds(self.link(expression, clock)),
        };
        self.branch(instruction, then, otherwise)
    }

    pub(super) fn assignment(&mut self, hook: HookId) -> Option<Instruction> {
        let (Formula { expression, target, .. }, clock) = self.formula(hook)?;
        let target = (*target)?;
        let Some(addition) = self.addition(target, expression) else {
            return Some(Instruction::Assign {
                variable: narrow(target),
                formula: self.link(expression, clock),
            });
        };
        self.code.additions.push(addition);
        Some(Instruction::Add(narrow(self.code.additions.len() - 1)))
    }

    fn addition(&self, target: usize, expression: &Expression) -> Option<Addition> {
        use Kind::{Constant, Read};
        let (old, is_subtracted, amount) =
            sum(expression).filter(|_| expression.ty == Type::Int)?;
        let (constant, other, is_other_subtracted) = match (&amount.kind, sum(amount)) {
            (&Constant(Number::Int(constant)), _) => (constant, None, false),
            (&Read(Source::Variable(other)), _) => (0, Some(other), false),
            (_, Some((left, is_subtracted, right))) => match (&left.kind, &right.kind) {
                (&Constant(Number::Int(constant)), &Read(Source::Variable(other))) => {
                    (constant, Some(other), is_subtracted)
                }
                (&Read(Source::Variable(other)), &Constant(Number::Int(constant))) => (
                    if is_subtracted { constant.checked_neg()? } else { constant },
                    Some(other),
                    false,
                ),
                _ => return None,
            },
            _ => return None,
        };
        let (cell, range) =
            (self.code.variables[target], self.chart.shape().variables[target].range);
        let range = range
            .and_then(|(low, high)| low.as_int().zip(high.as_int()))
            .unwrap_or((i64::MIN, i64::MAX));
        let other = other.map_or(u32::MAX, |other| self.code.variables[other]);
        (old.kind == Read(Source::Variable(target))).then_some(Addition {
            cell,
            range,
            is_subtracted,
            constant,
            other,
            is_other_subtracted,
        })
    }

    pub(super) fn measure(&mut self, cell: u32, hook: HookId, next: Label) -> Label {
        let is_known = |(formula, _): &(&Formula, u32)| {
            self.abstraction().is_none_or(|it| {
                it.is_concrete || Tracking::knows(it.variables, &formula.expression)
            })
        };
        let Some((formula, clock)) = self.formula(hook).filter(is_known) else {
            return self.step(Instruction::Store { cell, value: u64::MAX }, next);
        };
        let (formula, is_in_seconds) =
            (self.link(&formula.expression, clock), self.chart.template().hooks[hook.0].in_seconds);
        self.step(Instruction::Measure { cell, formula, is_in_seconds }, next)
    }

    pub(super) fn watch(&mut self, hook: HookId, next: Label) -> Label {
        let Some((formula, clock)) = self.formula(hook) else { return next };
        if let Some(label) = self.abstract_watch(hook, clock, next) {
            return label;
        }
        formula.expression.thresholds().into_iter().flatten().fold(next, |next, threshold| {
            let threshold = self.link(threshold, clock);
            self.step(Instruction::Watch(threshold), next)
        })
    }
}
