//! Assembling expressions. The commonest forms get instructions of their own.

use fsm_core::{CellKind, Number, Type};
use fsm_expression::{Comparison, Expression, Kind, Operator, Source};

use super::assemble::{Assembler, Purpose, narrow};
use super::code::{Instruction, Label, Linked, Slot};
use crate::ast::{Formula, HookId};

/// An int variable and a constant.
fn variable_and_constant(both: &[Expression; 2]) -> Option<(usize, i64)> {
    match (&both[0].kind, &both[1].kind) {
        (&Kind::Read(Source::Variable(variable)), &Kind::Constant(Number::Int(constant))) => {
            Some((variable, constant))
        }
        _ => None,
    }
}

impl<'a> Assembler<'a> {
    pub(super) fn link_variables(&mut self) {
        let bases = self.code.bases;
        let slots = self.chart.shape().variables.iter().map(|variable| {
            let range = variable.range.and_then(|(low, high)| low.as_int().zip(high.as_int()));
            let (low, high) = range.unwrap_or((i64::MIN, i64::MAX));
            Slot { word: bases.at(variable.ty().cell_kind(), variable.cell), low, high }
        });
        self.code.variables = slots.collect();
        self.code.random = bases.at(CellKind::Word, self.chart.sizes().random.unwrap_or_default());
    }

    /// The expression that a hook is and the word of its state's clock, if the interpreter is to evaluate it.
    pub(super) fn formula(&self, hook: HookId) -> Option<(&'a Formula, u32)> {
        let template = self.chart.template();
        let formula = template.formula(hook).filter(|_| self.purpose != Purpose::Prover)?;
        Some((formula, self.code.clock_of(self.chart.shape(), template.hooks[hook.0].state)))
    }

    fn link(&mut self, expression: &Expression, clock: u32) -> u32 {
        self.code.formulas.push(Linked { expression: expression.clone(), clock });
        narrow(self.code.formulas.len() - 1)
    }

    pub(super) fn holds(
        &mut self,
        expression: &Expression,
        clock: u32,
        then: Label,
        otherwise: Label,
    ) -> Label {
        let instruction = match &expression.kind {
            Kind::Not(inner) => return self.holds(inner, clock, otherwise, then),
            Kind::And(both) => {
                let second = self.holds(&both[1], clock, then, otherwise);
                return self.holds(&both[0], clock, second, otherwise);
            }
            Kind::Or(both) => {
                let second = self.holds(&both[1], clock, then, otherwise);
                return self.holds(&both[0], clock, then, second);
            }
            &Kind::Read(Source::Variable(variable)) => {
                Instruction::IsSet { cell: self.code.variables[variable].word }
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
                    Instruction::IsBetween { cell: self.code.variables[variable].word, low, high },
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
        let variable = narrow(target);
        Some(match &expression.kind {
            Kind::Arithmetic(operator @ (Operator::Add | Operator::Subtract), both)
                if expression.ty == Type::Int && both[0].kind == Kind::Read(Source::Variable(target)) =>
            {
                let is_subtracted = *operator == Operator::Subtract;
                Instruction::Add { variable, amount: self.link(&both[1], clock), is_subtracted }
            }
            _ => Instruction::Assign { variable, formula: self.link(expression, clock) },
        })
    }

    pub(super) fn measure(&mut self, cell: u32, hook: HookId, next: Label) -> Label {
        let Some((formula, clock)) = self.formula(hook) else { return next };
        let (formula, is_in_seconds) =
            (self.link(&formula.expression, clock), self.chart.template().hooks[hook.0].in_seconds);
        self.step(Instruction::Measure { cell, formula, is_in_seconds }, next)
    }

    pub(super) fn watch(&mut self, hook: HookId, next: Label) -> Label {
        let Some((formula, clock)) = self.formula(hook) else { return next };
        formula.expression.thresholds().into_iter().flatten().fold(next, |next, threshold| {
            let threshold = self.link(threshold, clock);
            self.step(Instruction::Watch(threshold), next)
        })
    }
}
