//! Variables, payloads and expressions.

use fsm_core::{Number, Operand, StateId, Type};
use fsm_expression::{Expression, Source};

use super::{Condition, Hook, HookBody, HookId, Name, Template, Transition};

/// A variable of the template or of a state.
#[derive(Debug)]
pub struct Variable {
    /// Its name.
    pub name: Name,
    /// The state that declares it.
    pub owner: StateId,
    /// Its first value, which also tells its type.
    pub start: Number,
    /// Its least and its greatest value.
    pub range: Option<(Number, Number)>,
}

/// A field of a signal that expressions can read.
#[derive(Clone, Debug)]
pub struct PayloadField {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: Type,
}

/// An expression where it was written.
#[derive(Debug)]
pub struct Formula {
    /// As written.
    pub text: String,
    /// Its variables are indexes into [`Template::variables`], and its inputs are hooks.
    pub expression: Expression,
    /// For a `set`, the variable that gets the value.
    pub target: Option<usize>,
}

impl Formula {
    /// Whether it reads and sets nothing but variables that are `known`, which goes by their indexes.
    #[must_use]
    pub fn is_exact(&self, known: &[bool]) -> bool {
        let is_known = |variable: usize| known.get(variable) == Some(&true);
        let mut is_exact = self.expression.is_closed() && !self.expression.reads_ticks();
        self.expression.for_each_variable(&mut |variable| is_exact &= is_known(variable));
        is_exact && self.target.is_none_or(is_known)
    }
}

impl Template {
    /// The expression that a hook is, if it is one.
    #[must_use]
    pub fn formula(&self, HookId(hook): HookId) -> Option<&Formula> {
        self.formula_of(&self.hooks[hook])
    }

    /// The same, given the hook itself.
    #[must_use]
    pub fn formula_of(&self, hook: &Hook) -> Option<&Formula> {
        if let HookBody::Expression(index) = hook.body { Some(&self.formulas[index]) } else { None }
    }

    /// Whether any part of a condition is an expression.
    #[must_use]
    pub fn has_formula(&self, condition: &Condition) -> bool {
        let mut found = false;
        condition.for_each_hook(&mut |hook| found |= self.formula(hook).is_some());
        found
    }

    /// Whether a hook is an expression that reads `ticks`.
    #[must_use]
    pub fn reads_ticks(&self, hook: HookId) -> bool {
        self.formula(hook).is_some_and(|it| it.expression.reads_ticks())
    }

    /// The place in `reads` of the input that a hook reads for an expression.
    #[must_use]
    pub fn input_of(&self, HookId(hook): HookId) -> usize {
        let is_meant =
            |it: &Name| matches!(&self.hooks[hook].body, HookBody::Text(text) if *text == it.text);
        self.inputs.iter().position(is_meant).unwrap_or_default()
    }

    /// What a [`Note`](fsm_core::Note) calls something that an expression reads.
    #[must_use]
    pub fn operand(&self, source: Source) -> Operand {
        match source {
            Source::Variable(index) => Operand::Variable(index),
            Source::Field(place) => Operand::Field(place),
            Source::Input(hook) => Operand::Input(self.input_of(HookId(hook))),
            Source::Ticks => Operand::Ticks,
        }
    }

    /// The least value of `ticks` that a transition's conditions may let pass. Nothing, if one lets none.
    #[must_use]
    pub fn first_tick(&self, transition: &Transition) -> Option<u64> {
        let mut parts = transition.conditions().flat_map(|condition| match condition {
            Condition::All(parts) => parts,
            _ => std::slice::from_ref(condition),
        });
        parts.try_fold(0, |first: u64, part| match *part {
            Condition::Hook(hook) if let Some(formula) = self.formula(hook) => {
                Some(first.max(formula.expression.window(true)?.0.cast_unsigned()))
            }
            _ => Some(first),
        })
    }

    /// The fields that a signal is declared to have.
    #[must_use]
    pub fn payload(&self, signal: fsm_core::SignalId) -> &[PayloadField] {
        self.payloads.get(signal.index()).map_or(&[], Vec::as_slice)
    }

    /// The variables that a state declares, each after its index.
    pub fn variables_of(&self, owner: StateId) -> impl Iterator<Item = (usize, &Variable)> + Clone {
        let first = self.variables.partition_point(|it| it.owner < owner);
        (first..).zip(&self.variables[first..]).take_while(move |(_, it)| it.owner == owner)
    }
}
