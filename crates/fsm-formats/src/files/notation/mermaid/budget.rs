//! The limit on what the diagrams of one file come to.

use fsm_template::{Diagnostic, MAX_VALUES, Rule, Span};

/// How many more values a file may come to.
pub(super) struct Budget(usize);

impl Budget {
    pub(super) fn new() -> Self {
        Self(MAX_VALUES)
    }

    pub(super) fn spend(&mut self, values: usize, span: &Span) -> Result<(), Diagnostic> {
        let too_many = || {
            Diagnostic::new(
                Rule::TooLarge,
                span,
                format!("there are more than {MAX_VALUES} values"),
            )
        };
        self.0 = self.0.checked_sub(values).ok_or_else(too_many)?;
        Ok(())
    }
}
