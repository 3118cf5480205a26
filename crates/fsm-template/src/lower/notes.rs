//! Tests that tell the inspector how they came out.

use fsm_core::Subject;

use super::lowerer::Lowerer;
use crate::ast::Condition;
use crate::ir::Test;

impl Lowerer<'_> {
    /// A condition that is a subject by itself.
    pub(super) fn noted_condition(&self, subject: Subject, condition: &Condition) -> Test {
        self.noted(subject, self.noted_parts(condition))
    }

    pub(super) fn noted(&self, subject: Subject, test: Test) -> Test {
        if self.gives_notes { Test::Noted(subject, Box::new(test)) } else { test }
    }

    pub(super) fn noted_parts(&self, condition: &Condition) -> Test {
        let each = |parts: &[Condition]| parts.iter().map(|it| self.noted_parts(it)).collect();
        match condition {
            _ if !self.gives_notes => self.test(condition),
            Condition::Not(inner) => !self.noted_parts(inner),
            Condition::All(parts) => Test::All(each(parts)),
            Condition::Any(parts) => Test::Any(each(parts)),
            Condition::Chosen(option) => self.noted_choice(option.choice, false),
            _ => self.noted(Subject::Part, self.test(condition)),
        }
    }
}
