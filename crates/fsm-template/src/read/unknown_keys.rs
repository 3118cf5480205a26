//! What becomes of keys that mean nothing.

use std::collections::HashMap;
use std::ptr;

use fsm_value::{Compound, Diagnostic};

/// Which unknown keys are errors. The others are warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keys {
    /// All, as in `fsm!`.
    Known,
    /// Those that are nearly a known one, since a Bookshelf template may have keys of its own.
    #[default]
    Open,
    /// None, as in the templates that a save holds, which have run as they are.
    Any,
}

/// The `unknown-key` warnings, held back until it is known whether each explains an error.
#[derive(Default)]
pub(super) struct UnknownKeys {
    pub(super) warnings: Vec<Option<Diagnostic>>,
    /// Indexes `warnings` by a compound's identity and the key that was probably meant in it.
    pub(super) by_intent: HashMap<(*const Compound, &'static str), usize>,
}

impl UnknownKeys {
    pub(super) fn into_warnings(self) -> impl Iterator<Item = Diagnostic> {
        self.warnings.into_iter().flatten()
    }

    /// Moves a problem to a misspelling of one of `keys`, if there is one, whose warning it then replaces.
    pub(super) fn explain(
        &mut self,
        fields: &Compound,
        keys: &[&'static str],
        mut problem: Diagnostic,
    ) -> Diagnostic {
        if let Some(typo) = keys.iter().find_map(|key| self.take(fields, key)) {
            (problem.span, problem.help) = (typo.span, typo.help);
        }
        problem
    }

    fn take(&mut self, fields: &Compound, meant: &'static str) -> Option<Diagnostic> {
        let index = self.by_intent.remove(&(ptr::from_ref(fields), meant))?;
        self.warnings[index].take()
    }
}
